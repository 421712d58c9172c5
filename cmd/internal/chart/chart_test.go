package chart

import (
	"bytes"
	"database/sql"
	"encoding/xml"
	"fmt"
	"image/png"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/lists"
	"github.com/perfql/perfql/queries"
)

// tryChart makes a chart of rows with the columns g, x, y, a and b. A - is NULL, and so is a missing value.
func tryChart(header string, lines ...string) (*Chart, error) {
	words := strings.Fields(header)
	spec, err := queries.ParseChart(words[0], words[1:])
	if err != nil {
		return nil, err
	}
	columns := []engine.Column{
		{Name: "g", Type: "VARCHAR"}, {Name: "x", Type: "VARCHAR"},
		{Name: "y", Type: "DOUBLE"}, {Name: "a", Type: "DOUBLE"}, {Name: "b", Type: "DOUBLE"},
	}
	rows := lists.Map(lines, func(line string) render.Row {
		row := make(render.Row, len(columns))
		for i, value := range strings.Fields(line) {
			if value != "-" {
				row[i] = sql.NullString{String: value, Valid: true}
			}
		}
		return row
	})
	return New("title", spec, render.GridOf(columns, rows))
}

// element is a part of a picture.
type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Text     string     `xml:",chardata"`
	Title    string     `xml:"title"`
	Children []element  `xml:",any"`
}

func (e element) attr(name string) string {
	for _, a := range e.Attrs {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (e element) number(name string) float64 { return number(e.attr(name)) }

func (e element) all(kind string) (found []element) {
	for _, child := range e.Children {
		if child.XMLName.Local == kind {
			found = append(found, child)
		}
		found = append(found, child.all(kind)...)
	}
	return found
}

func (e element) texts() []string {
	return lists.Map(e.all("text"), func(e element) string { return e.Text })
}

// drawn is a chart in all its forms.
type drawn struct {
	svg, inline element
	text        string
}

// draw also checks that every form is well made.
func draw(t *testing.T, header string, lines ...string) (d drawn) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	c, err := tryChart(header, lines...)
	check(err)
	svg, err := c.Image("svg", 1000)
	check(err)
	check(xml.Unmarshal(svg, &d.svg))
	inline, err := c.Inline()
	check(err)
	check(xml.Unmarshal([]byte(inline), &d.inline))
	picture, err := c.Image("png", 1000)
	check(err)
	_, err = png.DecodeConfig(bytes.NewReader(picture))
	check(err)
	var text strings.Builder
	check(c.Text(&text, 80))
	d.text = text.String()
	if all := string(svg) + string(inline) + d.text; strings.Contains(all, "NaN") || strings.Contains(all, "Inf") {
		t.Errorf("a number is not finite:\n%s", all)
	}
	if widest(strings.Split(d.text, "\n"), runewidth.StringWidth) > 80 {
		t.Errorf("the text is too wide:\n%s", d.text)
	}
	return d
}

// says checks that all forms have a note.
func (d drawn) says(t *testing.T, note string) {
	t.Helper()
	inline := lists.Map(d.inline.all("div"), func(e element) string { return e.Text })
	text := strings.ReplaceAll(d.text, "\n", " ")
	if !slices.Contains(d.svg.texts(), note) || !slices.Contains(inline, note) || !strings.Contains(text, note) {
		t.Errorf("want the note %q, got\n%s", note, d.text)
	}
}

func rowsOf(count int, row func(int) string) (rows []string) {
	for i := range count {
		rows = append(rows, row(i))
	}
	return rows
}

func wantNear(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 0.01) {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

func TestLongNamesStayApartAndStayText(t *testing.T) {
	long := func(i int) string {
		return "<script>" + strings.Repeat("x", 150) + strconv.Itoa(i) + strings.Repeat("y", 150)
	}
	rows := rowsOf(9, func(i int) string { return fmt.Sprintf("%s %d %d", long(i/3), i%3+1, i) })
	d := draw(t, "line x=x y=y by=g", rows...)
	shown := map[string]string{}
	for _, e := range d.svg.all("text") {
		if e.Title != "" {
			shown[e.Text] = e.Title
		}
	}
	if len(shown) != 3 || len(d.svg.all("polyline")) != 3 || len(d.inline.all("script")) > 0 {
		t.Errorf("want three lines with labels of their own, got %q", shown)
	}
	for i, e := range d.inline.all("span") {
		if strings.TrimSpace(e.Text) != long(i) || d.svg.all("polyline")[i].Title != long(i) {
			t.Errorf("the name %d is not whole: %s", i, e.Text)
		}
	}
}

func TestPointsAtOnePlace(t *testing.T) {
	d := draw(t, "line x=x y=y label=g ideal=a", "1x1 1 1 1", "2x5 10 4 10", "5x2 10 7 10")
	if got := len(d.svg.all("circle")); got != 3 {
		t.Errorf("%d points for 3 rows", got)
	}
	for _, want := range []string{"2x5", "5x2"} {
		if !slices.Contains(d.svg.texts(), want) || !slices.Contains(d.inline.texts(), want) ||
			!strings.Contains(d.text, "10, "+want) {
			t.Errorf("%s has no label", want)
		}
	}
	dashed := slices.DeleteFunc(d.svg.all("line"), func(e element) bool { return e.attr("stroke-dasharray") == "" })
	if len(dashed) == 0 || dashed[0].Title != "ideal" {
		t.Errorf("the ideal is not dashed: %v", dashed)
	}
}

func TestDistancesAreTrue(t *testing.T) {
	for places, share := range map[string]float64{
		"1 2 8": 1.0 / 7, "1 4 64": 2.0 / 6, "-3 0 1": 0.75, "2024-02-28 2024-03-01 2024-03-09": 0.2, "t2 t10 t11": 0.5,
	} {
		rows := lists.Map(strings.Fields(places), func(x string) string { return "g " + x + " 1" })
		dots := draw(t, "line x=x y=y", rows...).svg.all("circle")
		at := lists.Map(dots, func(e element) float64 { return e.number("cx") })
		wantNear(t, "the middle of "+places, (at[1]-at[0])/(at[2]-at[0]), share)
	}
}

func TestHistory(t *testing.T) {
	for _, nights := range []int{3, 100, 1000} {
		rows := rowsOf(nights, func(i int) string {
			mark := map[bool]string{true: "slower", false: "-"}[i == nights/2]
			date := time.Date(2024, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
			return fmt.Sprintf("%s %s %d %d", mark, date, 100+5*min(i/(nights/2), 1), i)
		})
		d := draw(t, "line x=x y=y order=a mark=g", rows...)
		dates := slices.DeleteFunc(d.svg.all("text"), func(e element) bool { return !strings.HasPrefix(e.Text, "202") })
		for i := 1; i < len(dates); i++ {
			if dates[i].number("x")-dates[i-1].number("x") < float64(7*len(dates[i].Text)) {
				t.Errorf("%s is printed over %s", dates[i].Text, dates[i-1].Text)
			}
		}
		corners := strings.Fields(strings.ReplaceAll(d.svg.all("polyline")[0].attr("points"), ",", " "))
		step := number(corners[1]) - number(corners[len(corners)-1])
		if len(dates) < 3 || len(corners) != 2*nights || step < 100 {
			t.Errorf("%d nights: %d dates, %d points, a step of %g pixels", nights, len(dates), len(corners)/2, step)
		}
		if !slices.Contains(d.svg.texts(), "slower") || !strings.Contains(d.text, "── slower ──\n202") {
			t.Errorf("%d nights: the mark is missing", nights)
		}
	}
}

func TestOrderTakesThePlaceOfDatesThatDoNotRise(t *testing.T) {
	for second, want := range map[string]string{"2024-03-02": "x", "2024-03-01": "a", "2024-02-01": "a", "-": "a"} {
		d := draw(t, "line x=x y=y order=a", "g 2024-03-01 10 1", "g "+second+" 20 2")
		if !strings.HasPrefix(d.text, "y by "+want+"\n") || len(d.svg.all("circle")) != 2 {
			t.Errorf("with %s: got\n%s", second, d.text)
		}
	}
}

func TestSteps(t *testing.T) {
	d := draw(t, "line x=x to=a y=y", "g 0 1 1", "g 1 4 10")
	var x, y [4]float64
	for i, corner := range strings.Fields(d.svg.all("polyline")[0].attr("points")) {
		across, down, _ := strings.Cut(corner, ",")
		x[i] = number(across)
		y[i] = number(down)
	}
	wantNear(t, "the first step's share", (x[1]-x[0])/(x[3]-x[0]), 0.1)
	if x[1] != x[2] || y[0] != y[1] || y[2] != y[3] || y[2] >= y[1] {
		t.Errorf("these are no steps: %v %v", x, y)
	}
}

func TestLimitsKeepTheLargestAndCountTheRest(t *testing.T) {
	rows := append(rowsOf(6000, func(i int) string { return fmt.Sprintf("g%d %d %d", i/100, i%100, i) }), "g0 1 -")
	d := draw(t, "bar x=g y=y by=x", append(rows, "low 1 -7000")...)
	d.says(t, "5977 of 6002 rows left out: 1 without a value of y, 5976 beyond the 25 largest bars.")
	if !strings.Contains(d.text, " 5976 ") || !strings.Contains(d.text, " -7000 ") {
		t.Errorf("the largest bars are missing:\n%s", d.text)
	}
	d = draw(t, "line x=x y=y by=g", rows...)
	d.says(t, "5201 of 6001 rows left out: 1 without a value of y, 5200 beyond the 8 largest lines.")
	if lines := d.svg.all("polyline"); len(lines) != 8 || lines[0].Title != "g52" {
		t.Errorf("the largest lines are missing")
	}
	draw(t, "line x=x y=y each=g", rows[:1000]...).says(t, "200 of 1000 rows left out: in 2 more panels.")

	d = draw(t, "line x=y y=x", rowsOf(3000, func(i int) string { return fmt.Sprint("g ", min(i%1777, 9), " ", i) })...)
	drawn := len(strings.Fields(d.svg.all("polyline")[0].attr("points")))
	d.says(t, fmt.Sprintf("%d of 3000 rows left out: between the highs and lows of a long line.", 3000-drawn))
	if !strings.Contains(d.text, "\n1777 ") {
		t.Error("a dip is lost")
	}
}

func TestALimitKeepsTheBaseline(t *testing.T) {
	rows := append(rowsOf(10, func(i int) string { return fmt.Sprintf("g%d 16 %d 16", i, i+2) }), "base 1 1 1")
	if d := draw(t, "line x=x y=y by=g ideal=a", rows...); !strings.Contains(d.text, "\nbase\n") {
		t.Errorf("got\n%s", d.text)
	}
}

func TestALineWithoutAValueOfItsOwnHasTheSharedName(t *testing.T) {
	d := draw(t, "line x=x y=y by=g,a", "base 1 1 -", "base 2 1 7")
	if !strings.Contains(d.text, "\nbase\n") || !strings.Contains(d.text, "\na 7\n") {
		t.Errorf("got\n%s", d.text)
	}
}

func TestStacks(t *testing.T) {
	for header, rows := range map[string][]string{
		"bar x=x y=y stack=g":            {"a 1 6", "b 1 -2", "unknown 1 1"},
		"line x=x y=y parts=a,b total=y": {"g 1 5 6 -2", "g 2 0 0 0"},
	} {
		d := draw(t, header, rows...)
		parts := slices.DeleteFunc(d.svg.all("rect"), func(e element) bool { return e.Title == "" })
		if got := fmt.Sprint(lists.Map(parts, func(e element) string { return e.Title })); got != "[a 6 b -2 unknown 1]" {
			t.Fatalf("%s: got %s", header, got)
		}
		zero := parts[0].number("x")
		unit := parts[0].number("width") / 6
		wantNear(t, "the start of b", (parts[1].number("x")-zero)/unit, -2)
		wantNear(t, "the length of b", parts[1].number("width")/unit, 2)
		wantNear(t, "the start of the rest", (parts[2].number("x")-zero)/unit, 6)
		if !strings.Contains(d.text, "░│█") || !strings.Contains(d.text, "█ a 6  ░ b -2  · unknown 1") {
			t.Errorf("%s: got\n%s", header, d.text)
		}
	}
	d := draw(t, "bar x=x y=y stack=g", rowsOf(10, func(i int) string { return fmt.Sprintf("p%d x %d", i, i+1) })...)
	if !strings.Contains(d.text, " 55 ") || !strings.Contains(d.text, "p0 + p1 3") {
		t.Errorf("the small parts are lost:\n%s", d.text)
	}
}

func TestGuessedBarsAsText(t *testing.T) {
	// The bars have 65 columns beside the line at zero.
	want := "y\np          4 " + strings.Repeat(" ", 22) + "│" + strings.Repeat("█", 43) + "\n" +
		"q         -2 " + strings.Repeat("█", 22) + "│\n"
	if got := draw(t, "bar", "g p 4", "g q -2").text; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestOddValues(t *testing.T) {
	for _, rows := range [][]string{
		{"g 1 0"}, {"g 0 -5"}, {"- 1 1", "- 1 1"}, {"g 1e300 1e300", "g -1e300 -1e300"}, {"g 1e-320 1e-320", "g 0 0"},
		{"g 2024-01-01 1"}, {"g 0001-01-01 1", "g 9999-01-01 2"}, {"\uffff\x1b 日本 1"},
		{"g 1e17 1", "g 100000000000000016 1"},
	} {
		for _, header := range []string{
			"bar x=x y=y", "bar x=x y=y stack=g", "line x=x y=y by=g ideal=y parts=y", "line x=x y=y to=y",
		} {
			draw(t, header, rows...)
		}
	}
}

func TestNothingToDraw(t *testing.T) {
	for header, want := range map[string]string{
		"bar x=x y=z": "no column z", "bar x=x y=y": "nothing to draw", "bar z=x": "a chart takes",
	} {
		if _, err := tryChart(header, "g p inf"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
