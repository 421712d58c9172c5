package chart

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/perfql/perfql/queries"
)

func TestMarks(t *testing.T) {
	spec, err := queries.ParseChart("line", []string{"x=x", "y=y", "by=best", "mark=group"})
	if err != nil {
		t.Fatal(err)
	}
	c, err := draw(spec, "faster 1 10 0", "slower 2 20 0", "other 2 5 1")
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := c.Text(&text, 40); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(text.String(), "── slower ──\n2 ") {
		t.Errorf("the mark is not above its point:\n%s", &text)
	}
	image, err := c.Image("svg", 600)
	got := regexp.MustCompile(">(faster|slower|other)<").FindAllString(string(image), -1)
	if err != nil || strings.Join(got, "") != ">faster<>slower<>other<" {
		t.Errorf("got %v and the labels %v", err, got)
	}
}

func TestOrderTakesThePlaceOfDatesThatDoNotRise(t *testing.T) {
	spec := queries.Chart{Kind: "line", X: "x", Y: "y", Order: "best"}
	for second, want := range map[string]string{
		"03-02": "[03-01 03-02] [10 20]", "03-01": "[1 2] [10 20]", "02-01": "[1 2] [10 20]",
	} {
		c, err := draw(spec, "a 03-01 10 1", "a "+second+" 20 2")
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(c.labels, c.series[0].values); got != want {
			t.Errorf("with %s: got %s, want %s", second, got, want)
		}
	}
}
