package main

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
)

// wantPage checks that a text is one whole page, with all phrases in it.
func wantPage(t *testing.T, html string, phrases ...string) {
	t.Helper()
	if !strings.HasPrefix(html, "<!DOCTYPE html>") || !strings.HasSuffix(html, "</html>\n") {
		t.Fatalf("this is no page: %.200q", html)
	}
	_, body, _ := strings.Cut(html, "<main>")
	for _, phrase := range phrases {
		if !strings.Contains(body, phrase) {
			t.Errorf("no %q in\n%.3000s", phrase, body)
		}
	}
}

func TestPagesOfComparisons(t *testing.T) {
	dir := threeBuilds(t)
	file := t.TempDir() + "/page.html"

	if got := inProcess(t, "", "diff", dir+"/app-c", dir+"/app-a", "--fail-above", "5", "-o", file); got.status != 3 {
		t.Errorf("a gate that fails gives %+v", got)
	}
	wantPage(t, fixture.Read(t, file), "The gate fails.", "Slower: app-c")
	wantPage(t, perfql(t, "diff", dir+"/app-a", dir+"/app-c", "-f", "html", "--max-rows", "0"), "Faster: app-a", ">setup<")
	wantPage(t, perfql(t, "compare", dir, "-f", "html"), "The best is app-c", "app-a against app-c")

	db := t.TempDir() + "/db"
	perfql(t, "load", "nightly="+dir+"/app-a", "--db", db)
	perfql(t, "diff", "nightly@prev", "nightly@latest", "--db", db, "--fail-above", "5", "-o", file)
	wantPage(t, fixture.Read(t, file), "The gate passes. There is nothing to compare: nightly has only one version")
}

func TestRowsOfAPageAreTheLastResult(t *testing.T) {
	dir := threeBuilds(t)
	out := t.TempDir()
	for _, args := range [][]string{{"diff", dir + "/app-a", dir + "/app-c"}, {"compare", dir}} {
		script := ".once " + out + "/page.html\n." + strings.Join(args, " ") + "\n.export " + out + "/rows.csv\n"
		got := inProcess(t, script)
		wantPage(t, fixture.Read(t, out+"/page.html"), "app-c")
		if rows, want := fixture.Read(t, out+"/rows.csv"), perfql(t, append(args, "-f", "csv")...); rows != want {
			t.Errorf("after %+v the rows are\n%s\nwant\n%s", got, rows, want)
		}
	}
}

func TestPageOfAQuery(t *testing.T) {
	html := perfql(t, "query", `SELECT '<b>' AS "<i>", range AS n, NULL AS nothing FROM range(5001)`, "-f", "html")
	wantPage(t, html, "&lt;b&gt;", "&lt;i&gt;", ">4999<", ">nothing<", "The first 5000 of 5001 rows")

	got := inProcess(t, ".output "+t.TempDir()+"/two.html\nSELECT 1;\nSELECT 2;\n")
	if !strings.Contains(got.stderr, "holds one result") {
		t.Errorf("a second result gives %q", got.stderr)
	}
}

func TestFiguresOfAPageAreThoseOfItsRows(t *testing.T) {
	old := fixture.Real(t, "2026.0/mg/stability-aocc")
	next := fixture.Real(t, "2026.0/mg/stability-g++")
	for command, columns := range map[string][]string{
		"diff":    {"old_s", "new_s", "delta_s"},
		"compare": {"stability-aocc", "stability-g++"},
	} {
		html := perfql(t, command, old, next, "-f", "html", "--max-rows", "0")
		var shown []float64
		for _, match := range regexp.MustCompile(`data-value="([^"]*)"`).FindAllStringSubmatch(html, -1) {
			value, _ := strconv.ParseFloat(match[1], 64)
			shown = append(shown, value)
		}
		var rows []map[string]any
		if err := json.Unmarshal([]byte(perfql(t, command, old, next, "-f", "json")), &rows); err != nil {
			t.Fatal(err)
		}
		// The first row is the run, which diff has in its verdict.
		for _, row := range rows[1:] {
			for _, column := range columns {
				want, isKnown := row[column].(float64)
				isWanted := func(got float64) bool { return math.Abs(got-want) <= 1e-5*math.Abs(want)+1e-9 }
				if isKnown && !slices.ContainsFunc(shown, isWanted) {
					t.Errorf("%s: the page lacks the %s of %v", command, column, row)
				}
			}
		}
	}
}
