package shell

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/cmd/internal/session"
	"github.com/perfql/perfql/engine"
)

// newShell returns a shell with the table pets, and all that it writes.
func newShell(t *testing.T) (*Shell, *strings.Builder) {
	t.Helper()
	db, err := engine.Open(t.Context(), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	out := &strings.Builder{}
	sh := &Shell{Session: &session.Session{DB: db, Stdout: out, Stderr: out}}
	t.Cleanup(func() { _ = sh.DB.Close() })
	const pets = `CREATE TABLE pets AS SELECT 'o''cat' AS species, 4 AS "order"`
	if err := sh.Script(t.Context(), "", strings.NewReader(pets)); err != nil {
		t.Fatal(err)
	}
	return sh, out
}

func TestDotCommands(t *testing.T) {
	for script, want := range map[string]string{
		".mode csv\n.header off\n.param set :N 6\nSELECT $n\n* 7": "42\n",
		".mode lines\n.nullvalue ?\nSELECT NULL AS a;\n.mode":     "a = ?\nline\n",
		".param a='x y' b=2\n.param unset b\n.param":              "a  x y\n",
		".maxrows 7\n.maxrows\n.q\nnever read":                    "7\n",
		".tables PE*":                                             "pets\n",
		".schema pets":                                            "CREATE TABLE pets (\n    species VARCHAR,\n    \"order\" INTEGER\n);\n",
		".describe pets":                                          "species  varchar\norder    integer\n",
		".help exit":                                              ".quit  Leave; so do .exit and Ctrl-D\n",
		"\n.timer maybe":                                          `f:2: "maybe" is neither on nor off`,
		".diff a":                                                 "f:1: usage: .diff OLD NEW",
		".load 'a b":                                              "f:1: a quote is not closed",
		".chart":                                                  "f:1: there is no result yet",
		".save ../x":                                              `f:1: "../x" is no name for a query; use letters, digits, - and _`,
	} {
		sh, out := newShell(t)
		if err := sh.Script(t.Context(), "f", strings.NewReader(script)); err != nil {
			out.WriteString(err.Error())
		}
		if out.String() != want {
			t.Errorf("%q: got %q, want %q", script, out, want)
		}
	}
}

func TestComplete(t *testing.T) {
	sh, _ := newShell(t)
	// The | is the cursor.
	for line, want := range map[string]string{
		"SELE|":                      "CT ",
		"SELECT 1; FROM pe|":         "ts",
		"SELECT p.s| FROM pets AS p": "pecies",
		"FROM pets WHERE species NOT IN ('a', 'o|": "''cat'",
		"FROM pets WHERE species = '|' AND true":   "o''cat",
		"SELECT levensh|":                          "tein(",
		".mode par|":                               "quet",
		".schema pe|":                              "ts",
		".read shell_t|":                           "est.go",
		".run hotspots to|":                        "p=",
	} {
		before, after, _ := strings.Cut(line, "|")
		if got, _ := sh.complete(t.Context(), before, after); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestHighlightContinuesAString(t *testing.T) {
	want := yellow + "b'" + reset + " " + green + "AS" + reset + " x"
	if got := highlight("SELECT 'a\n", "b' AS x"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPasteHasNoKeys(t *testing.T) {
	k := newKeys(nil)
	k.take([]byte("a" + pasteStart + "b\t\x03"))
	k.take([]byte("c\r\n" + pasteEnd + "\t"))
	if want := "ab" + string(tabStandIn) + "c\r\t"; string(k.ready) != want {
		t.Errorf("got %q, want %q", k.ready, want)
	}
}

func TestHistoryReadsBack(t *testing.T) {
	file := filepath.Join(t.TempDir(), "new", "history")
	want := []string{"SELECT\n1;", `"a"`, "'b'"}
	h := openHistory(file)
	for _, command := range want {
		h.add(command)
		h.add(command)
	}
	if got := openHistory(file).entries; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
