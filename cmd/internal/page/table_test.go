package page

import (
	"fmt"
	"testing"

	"github.com/perfql/perfql/engine"
)

func TestTableFollowsTheHeader(t *testing.T) {
	db, err := engine.Open(t.Context(), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	b := builder{ctx: t.Context(), db: db}
	const rows = "FROM (VALUES (8, 50, 10, repeat('x', 99)), (2, 20, 30, '')) t(lost_s, wall_pct, other_pct, tip)"
	for header, want := range map[string]string{
		"":                                "wall %: bars 0 20 0, shortened true",
		"-- bar: lost_s\n-- prose: tip\n": "wall %: bars 25 0 0, shortened false",
	} {
		table := newTable(b.query(header + rows))
		if b.err != nil {
			t.Fatal(b.err)
		}
		second := table.Rows[1]
		got := fmt.Sprintf("%s: bars %g %g %g, shortened %t",
			table.Head[1].Text, second[0].Bar, second[1].Bar, second[2].Bar, table.Rows[0][3].Full != "")
		if got != want {
			t.Errorf("with %q: got %s, want %s", header, got, want)
		}
	}
}
