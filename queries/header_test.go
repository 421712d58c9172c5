package queries_test

import (
	"slices"
	"testing"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

func TestHeader(t *testing.T) {
	q, err := queries.Parse("mine", "mine.sql", "-- What is slow?\n--\n-- param least = 0.5: in seconds\n-- chart bar: x=function y=time_s\nFROM loops WHERE time_s > $least AND file = $file")
	if err != nil {
		t.Fatal(err)
	}
	want := []queries.Param{{Name: "least", Default: "0.5", Doc: "in seconds"}, {Name: "file", Required: true}}
	if q.Question != "What is slow?" || !slices.Equal(q.Params, want) || q.Chart.Y != "time_s" {
		t.Errorf("got %+v", q)
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range queries.CannedNames() {
		f.Add(queries.Canned(name).Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		q, err := queries.Parse("q", "q.sql", text)
		if err != nil {
			return
		}
		for _, name := range sqltext.Params(q.Text) {
			if !slices.ContainsFunc(q.Params, func(p queries.Param) bool { return p.Name == name }) {
				t.Errorf("$%s is not among the parameters", name)
			}
		}
	})
}
