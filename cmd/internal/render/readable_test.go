package render_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/queries"
)

func draw(t *testing.T, grid render.Grid, style render.Style) (text string, isVertical bool) {
	t.Helper()
	table, err := render.NewTable(grid, style)
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	if err := table.Write(&b); err != nil {
		t.Fatal(err)
	}
	return b.String(), table.Vertical
}

// similarValues returns texts that share most of their parts, and the location in each, if any.
func similarValues(random *rand.Rand) (values, locations []string) {
	words := []string{"results", "one_html", "a", "b", "漢字", "ns::kernel", "Aaaaaaaaaaaaaaaaaaaa", "…", "~1", "x1", "x2"}
	shapes := []string{"%s/%s/%s/%s", "void %s::%s<%s>(%s)", "%s_%s_%s_%s", "%s in %s(%s,%s)"}
	places := []string{"", "", "mg.f90:601-603", "mg.f90:601-604", "nnp_acsf.F:499"}
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	shape := pick(shapes)
	parts := []any{pick(words), pick(words), pick(words), pick(words)}
	for range 2 + random.IntN(20) {
		parts[random.IntN(len(parts))] = pick(words)
		value := fmt.Sprintf(shape, parts...)
		location := pick(places)
		if location != "" {
			value += fmt.Sprintf(pick([]string{"/%s", " (%s)", " %s libexample.so"}), location)
		}
		values = append(values, value)
		locations = append(locations, location)
	}
	return values, locations
}

func TestShorteningKeepsValuesApartAndLocationsWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	shortened := 0
	for range 1000 {
		values, locations := similarValues(random)
		style := render.Style{Width: 10 + random.IntN(40), NoHeader: true}
		text, isVertical := draw(t, grid("v", values...), style)
		if isVertical {
			continue
		}
		valueOf := map[string]string{}
		for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
			if other, seen := valueOf[line]; seen && other != values[i] {
				t.Fatalf("%q and %q both read %q", other, values[i], line)
			}
			valueOf[line] = values[i]
			if !strings.Contains(line, locations[i]) || runewidth.StringWidth(line) > style.Width {
				t.Fatalf("%q in %d columns reads %q", values[i], style.Width, line)
			}
			if line != values[i] {
				shortened++
			}
		}
	}
	if shortened < 1000 {
		t.Errorf("only %d values were shortened", shortened)
	}
}

func TestReadableTables(t *testing.T) {
	const advice = "Share out the work among all of the threads."
	saved, err := queries.Parse("q", "q.sql", "-- Why?\n-- note ok = no: It failed.\n-- note ok = yes:\nSELECT 1")
	if err != nil {
		t.Fatal(err)
	}
	answer := render.Style{IsAnswer: true}
	for _, c := range []struct {
		name  string
		grid  render.Grid
		style render.Style
		want  string
	}{{
		"the difference shows", grid("r", "results/cp2k/master/one_html", "results/cp2k/patched/one_html"),
		render.Style{Width: 16, NoHeader: true}, "results/…master…\nresults…patched…\n",
	}, {
		"a location outlasts a signature", grid("r", "void ns::kernel(int, double) at mg.f90:601-603"),
		render.Style{Width: 28, NoHeader: true}, "ns::kernel(…) mg.f90:601-603\n",
	}, {
		"what tells rows apart stays", grid("run|k|#n", "r1|a|1234567", "r2|a|7654321"),
		render.Style{Width: 12, Optional: []string{"run", "n"}}, "run  k\n──────\nr1   a\nr2   a\n",
	}, {
		"an answer loses what says nothing", grid("k|none|wall_estimated", "a||false"), answer, "k\n─\na\n",
	}, {
		"plain SQL keeps it", grid("k|no|estimated", "a||false"), render.Style{},
		"k  no  estimated\n────────────────\na      false\n",
	}, {
		"a note for all rows", grid("k|ok", "a|no"), render.Style{Layout: saved.Layout}, "k\n─\na\nIt failed.\n",
	}, {
		"a note for some rows", grid("k|ok", "a|no", "b|yes"), render.Style{Layout: saved.Layout},
		"k\n────\na  *\nb\n* It failed.\n",
	}, {
		"a value without words stays", grid("k|ok", "a|eh"), render.Style{Layout: saved.Layout}, "k  ok\n─────\na  eh\n",
	}, {
		"advice is given once", grid("advice", "One. "+advice, "Two. "+advice), answer,
		"advice\n" + strings.Repeat("─", 53) + "\nOne. [1] " + advice + "\nTwo. See [1].\n",
	}} {
		if got, _ := draw(t, c.grid, c.style); got != c.want {
			t.Errorf("%s: got\n%swant\n%s", c.name, got, c.want)
		}
	}
}
