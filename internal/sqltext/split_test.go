package sqltext_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/sqltext"
)

var scripts = []struct {
	script   string
	want     []string
	complete bool
}{
	{"a; b;", []string{"a", "b"}, true},
	{"a 'x;''y'; b", []string{"a 'x;''y'", "b"}, false},
	{`a E'\';'; "b;";`, []string{`a E'\';'`, `"b;"`}, true},
	{`a '\'; b;`, []string{`a '\'`, "b"}, true},
	{"a $t$;$$;$t$; $x;", []string{"a $t$;$$;$t$", "$x"}, true},
	{"-- it's;\na /* ; /* ; */ ; */ b; -- end", []string{"a /* ; /* ; */ ; */ b"}, true},
	{";;", nil, true},
	{"a 'open;", []string{"a 'open;"}, false},
}

func TestSplit(t *testing.T) {
	for _, c := range scripts {
		statements, complete := sqltext.Split(c.script)
		var got []string
		for _, s := range statements {
			got = append(got, s.Text)
		}
		if !slices.Equal(got, c.want) || complete != c.complete {
			t.Errorf("%q gives %q, %t", c.script, got, complete)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, c := range scripts {
		f.Add(c.script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		var whole strings.Builder
		for token := range sqltext.Tokens(script) {
			whole.WriteString(token.Text)
		}
		if whole.String() != script {
			t.Errorf("the tokens spell %q", whole.String())
		}
		statements, _ := sqltext.Split(script)
		for _, s := range statements {
			if again, _ := sqltext.Split(s.Text); len(again) != 1 || again[0].Text != s.Text {
				t.Errorf("%q splits again, into %+v", s.Text, again)
			}
		}
		if quoted, _ := sqltext.Split(sqltext.Quote(script) + ";" + sqltext.QuoteName(script)); len(quoted) != 2 {
			t.Errorf("quoted, it splits into %+v", quoted)
		}
	})
}
