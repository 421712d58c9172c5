package chart

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

// draw makes a chart of rows with the columns group, x, y and best.
func draw(spec queries.Chart, lines ...string) (*Chart, error) {
	columns := []engine.Column{
		{Name: "group", Type: "VARCHAR"}, {Name: "x", Type: "VARCHAR"},
		{Name: "y", Type: "DOUBLE"}, {Name: "best", Type: "DOUBLE"},
	}
	var rows []render.Row
	for _, line := range lines {
		var row render.Row
		for value := range strings.FieldsSeq(line) {
			row = append(row, sql.NullString{String: value, Valid: true})
		}
		rows = append(rows, row)
	}
	return New("title", spec, render.GridOf(columns, rows))
}

func TestLinesWithTheirIdeals(t *testing.T) {
	spec := queries.Chart{Kind: "line", X: "x", Y: "y", By: []string{"group"}, Ideal: "best"}
	c, err := draw(spec, "a 2 1 1", "a 16 5 8", "b 4 1 1", "b 16 3 4", "b 32 nan 8")
	if err != nil {
		t.Fatal(err)
	}
	const want = "[2 4 16] [{a [1 NaN 5]} {b [NaN 1 3]} {ideal from 2 [1 NaN 8]} {ideal from 4 [NaN 1 4]}]"
	if got := fmt.Sprint(c.labels, c.series); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestGuessedBarsAsText(t *testing.T) {
	c, err := draw(queries.Chart{By: []string{"group"}}, "g p 4 0", "g q -2 0")
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	const want = "y\np          4 ██████\nq         -2 ███\n"
	if err := c.Text(&got, 20); err != nil || got.String() != want {
		t.Errorf("got\n%s%v", &got, err)
	}
}

func TestImageSaysWhatItLeavesOut(t *testing.T) {
	var rows []string
	for i := range 30 {
		rows = append(rows, fmt.Sprintf("<g%d> 1 %[1]d 0", i))
	}
	for kind, want := range map[string]string{"bar": "5 more are", "line": "22 more are"} {
		c, err := draw(queries.Chart{Kind: kind, X: "x", Y: "y", By: []string{"group"}}, rows...)
		if err != nil {
			t.Fatal(err)
		}
		svg, err := c.Image("svg", 800)
		if err != nil || !strings.Contains(string(svg), ">"+want) || strings.Contains(string(svg), "<g1>") {
			t.Errorf("%s: got %v\n%s", kind, err, svg)
		}
	}
}

func TestNothingToDraw(t *testing.T) {
	for want, y := range map[string]string{"no column z": "z", "nothing to draw": "y"} {
		_, err := draw(queries.Chart{X: "x", Y: y}, "g p inf 0")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
