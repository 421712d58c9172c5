package sqltext_test

import (
	"slices"
	"testing"

	"github.com/perfql/perfql/internal/sqltext"
)

func TestKindsOfStatement(t *testing.T) {
	for _, c := range []struct {
		name    string
		test    func(string) bool
		yes, no []string
	}{
		{
			"IsQuery", sqltext.IsQuery,
			[]string{"/* insert */ SELECT 1", "(FROM t)", "WITH a AS (FROM t) FROM a", "summarize t"},
			[]string{"", "COPY (FROM t) TO 'f'", "WITH a AS (SELECT 1) DELETE FROM t", `"select"`},
		},
		{
			"Defines", sqltext.Defines,
			[]string{"CREATE OR REPLACE TEMP VIEW v AS FROM t", "create macro m() AS 1", "PREPARE p AS FROM t"},
			[]string{"", "CREATE", "CREATE TABLE view AS FROM t", "DROP VIEW v"},
		},
		{
			"ListsTables", sqltext.ListsTables,
			[]string{"SHOW TABLES", "show all", "SHOW TABLES FROM a.b"},
			[]string{"SHOW runs", "FROM tables"},
		},
		{
			"HasSecret", sqltext.HasSecret,
			[]string{"CREATE PERSISTENT SECRET (KEY 'k')", "SELECT '; create /* */ secret s"},
			[]string{"SELECT 1", "CREATE TABLE secret (a INT)"},
		},
	} {
		for _, statement := range slices.Concat(c.yes, c.no) {
			if got := c.test(statement); got != slices.Contains(c.yes, statement) {
				t.Errorf("%s(%q) is %t", c.name, statement, got)
			}
		}
	}
}

func TestCopyTargets(t *testing.T) {
	for statement, want := range map[string][]string{
		"COPY t TO 'it''s' (FORMAT csv)": {"it's"},
		`copy (SELECT 'x') to ("a""b")`:  {`a"b`},
		"COPY t TO $q$a'b$q$":            {"a'b"},
		"COPY t TO E'f'":                 {"f"},
		"COPY t FROM 'f'":                nil,
		"SET a TO 'f'":                   nil,
	} {
		if got := sqltext.CopyTargets(statement); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", statement, got, want)
		}
	}
}

func TestParams(t *testing.T) {
	got := sqltext.Params("SELECT $B,\u00a0$a\u00a0, $b, $1, '$c', d$e, $f$ $g $f$ -- $h")
	if !slices.Equal(got, []string{"b", "a"}) {
		t.Errorf("got %q", got)
	}
}

func TestUsesOf(t *testing.T) {
	for want, statements := range map[sqltext.Uses][]string{
		{}:                   {"$p", "f($p)", "$other + 1", "concat(f($p))", "$p | 1"},
		{InArithmetic: true}: {"$P + 1", "concat(2 * $p)"},
		{AsText: true}:       {"a || $p", "$p || a", "a LIKE $p", "$p::TEXT", "cast($p AS text)", "concat(f(a), $p)"},
		{InOrdering: true}:   {"a < $p", "a >= $p", "a <= $p", "$p <= a", "a BETWEEN $p AND b"},
		{InEquality: true}:   {"a = $p", "a <> $p", "$p <> a", "$p != a", "a IN (1, $p)"},

		{InArithmetic: true, InEquality: true}: {"a = $p OR $p / 2"},
	} {
		for _, statement := range statements {
			if got := sqltext.UsesOf(statement, "p"); got != want {
				t.Errorf("%s: got %+v, want %+v", statement, got, want)
			}
		}
	}
}
