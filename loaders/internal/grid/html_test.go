package grid

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/progress"
)

var tableCases = []struct {
	name, rows string
	want       []string
}{
	{"end tags left out", "<tr><th>a<th>b\n<tr><td>1<td>2", []string{"1 a¦b", "2 1¦2"}},
	{"no tr", "<TD>a</TD>", []string{"1 a"}},
	{"colspan", `<tr><td class="x" colspan="2">a<td>b`, []string{"1 a¦¦b"}},
	{"rowspan", `<tr><td rowspan=2>a<td>b<tr><td>c<tr><td>d`, []string{"1 a¦b", "1 ¦c", "1 d"}},
	{"both spans", `<tr><td>a<td rowspan='2' colspan='2'>b<tr><td>c<td>d`, []string{"1 a¦b¦", "1 c¦¦¦d"}},
	{"void spans", `<tr><td colspan="0">a<td colspan="x"><b colspan="3">b</b>`, []string{"1 a¦b"}},
	{"entities and breaks", "<tr><td>a&lt;b&gt;&nbsp;c\nd<br>e<style>x</style>", []string{"1 a<b> c d\ne"}},
	{"markup in a value", `<tr><td onclick="f('<td>')" data-a=">">a`, []string{"1 a"}},
	{"blank row", "<tr><td>a<tr><td> <tr><td>b", []string{"1 a", "1 b gap"}},
	{"nested table", "<tr><td>a<table><tr><td>inner</table><td>b", []string{"1 a¦b"}},
}

func TestHTMLTables(t *testing.T) {
	for _, c := range tableCases {
		t.Run(c.name, func(t *testing.T) {
			page, err := HTML("f", "<table>"+c.rows+"</table>", "")
			if err != nil {
				t.Fatal(err)
			}
			wantRows(t, page.Tables[0], c.want...)
		})
	}
}

const wholePage = `<html><title>hidden</title><script>x = "<td>";</script><p>one</p><p>two</p>` +
	`<table class="c" id="t"><tr style="s" id="r"><td id="c" title="a&lt;b">a...</td>` +
	`<td><span data-tip="7">b...</span></td><td title="no">c [...]</td></tr></table></html>`

func TestHTMLPage(t *testing.T) {
	page, err := HTML("f", wholePage, "data-tip")
	if err != nil {
		t.Fatal(err)
	}
	// The next page overwrites the lexer's buffer, which the first must not refer to.
	_, err = HTML("g", strings.Repeat("z", len(wholePage)), "")
	if err != nil {
		t.Fatal(err)
	}
	cells := []string{"a...", "b...", "c [...]"}
	want := &Page{
		Tables:  []*Grid{{File: "f", Format: "html", ID: "t", Rows: []Row{{Line: 1, ID: "r", Cells: cells}}}},
		Prose:   "one\ntwo",
		Scripts: []string{`x = "<td>";`},
		Hints:   []Hint{{Cell: &cells[0], Title: "a<b"}, {Cell: &cells[1], ID: "7"}},
	}
	if !reflect.DeepEqual(page, want) {
		t.Fatalf("got %+v, want %+v", page, want)
	}
	if page.Hints[1].Cell != &page.Tables[0].Rows[0].Cells[1] {
		t.Error("a hint does not point at its cell")
	}
}

func TestHTMLFaults(t *testing.T) {
	fullRow := "<tr>" + strings.Repeat("<td colspan=1000>", 16)
	for _, c := range []struct{ text, want string }{
		{"<html>\n<table></table>", "f:2: the page is cut short"},
		{"<table><tr><td>1", "f:1: the page is cut short"},
		{"<table><td colspan=1001>", "f:1: a cell spans more"},
		{"<table><td rowspan=99999999999999999999>", "f:1: a cell spans more"},
		{strings.Repeat("<table>", MaxNesting+1), "f:1: tables are nested deeper"},
		{"<table>" + fullRow + "<td colspan=1000><td>", "f:1: a row has more"},
		{"<table><td>" + strings.Repeat("x", MaxCell+1) + "</table>", "f:1: a cell is longer"},
	} {
		_, err := HTML("f", c.text, "")
		wantError(t, err, c.want)
	}
}

func TestIsHTML(t *testing.T) {
	for text, want := range map[string]bool{
		" <!DOCTYPE html>": true, "<div><TABLE>": true, "<html>": true, "<svg>": false, "see <table>": false, "": false,
	} {
		if IsHTML(text) != want {
			t.Errorf("IsHTML(%q) is not %v", text, want)
		}
	}
}

func FuzzSkippingAttributes(f *testing.F) {
	f.Add(wholePage)
	f.Add(`<table><td class="a"style="b" ID="c" class="open`)
	for _, c := range tableCases {
		f.Add("<table>" + c.rows + "</table>")
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, gotErr := readPage("f", text, "data-tip", true, new(progress.Task))
		want, wantErr := readPage("f", text, "data-tip", false, new(progress.Task))
		if !reflect.DeepEqual(got, want) || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
			t.Errorf("skipping gives %+v, %v; the lexer alone gives %+v, %v", got, gotErr, want, wantErr)
		}
	})
}
