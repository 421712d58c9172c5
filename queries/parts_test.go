package queries

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"
)

func TestNewKindIsOneFile(t *testing.T) {
	folder := fstest.MapFS{
		"q/first.sql":  {Data: []byte("-- what it is,\n-- on two lines.\nSELECT 1 -- a remark\n")},
		"q/second.sql": {Data: []byte("-- another.\nSELECT 2;\n")},
	}
	got, err := withParts(folder, "q", "-- Which?\n"+descriptionsLine+"FROM (\n"+partsLine+")\n", nil)
	want := `-- Which?
-- first: what it is, on two lines.
-- second: another.
FROM (
    SELECT 'first' AS part, * FROM (
        SELECT 1 -- a remark
    )
    UNION ALL BY NAME
    SELECT 'second' AS part, * FROM (
        SELECT 2
    )
)
`
	if err != nil || got != want {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestOnlyCannedQueriesAreFoundByName(t *testing.T) {
	if Canned("opportunities/mpi") != nil || Canned("diff/items") != nil {
		t.Error("a file in a folder counts as a canned query")
	}
}

func TestSQLIsWithin120Columns(t *testing.T) {
	err := fs.WalkDir(canned, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := canned.ReadFile(file)
		for i, line := range strings.Split(string(text), "\n") {
			if utf8.RuneCountInString(line) > 120 {
				t.Errorf("%s:%d is too long", file, i+1)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
