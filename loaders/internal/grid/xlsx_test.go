package grid

import (
	"errors"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestWorkbook(t *testing.T) {
	const twoDecimals, percent = 2, 10 // the numbers of built-in formats
	book := excelize.NewFile()
	rounded, errRounded := book.NewStyle(&excelize.Style{NumFmt: twoDecimals})
	inPercent, errPercent := book.NewStyle(&excelize.Style{NumFmt: percent})
	_, errSheet := book.NewSheet("Second")
	err := errors.Join(errRounded, errPercent, errSheet,
		book.SetSheetRow("Sheet1", "A1", &[]any{" a\u00a0b ", 1.23456, 0.07, "Share %"}),
		book.SetCellStyle("Sheet1", "B1", "B1", rounded),
		book.SetCellStyle("Sheet1", "C1", "C1", inPercent),
		book.SetCellValue("Sheet1", "B3", "c"),
		book.SetCellValue("Second", "A1", "d"))
	if err != nil {
		t.Fatal(err)
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	grids, err := Workbook("f", data.Bytes())
	if err != nil || len(grids) != 2 {
		t.Fatalf("got %d sheets, %v", len(grids), err)
	}
	wantRows(t, grids[0], "1 a b¦1.23456¦7%¦Share %", "3 ¦c gap")
	wantRows(t, grids[1], "1 d")

	_, err = Workbook("f", data.Bytes()[:data.Len()/2])
	wantError(t, err, "f: cannot read the workbook")
}
