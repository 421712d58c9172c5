package queries

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/perfql/perfql/internal/sqltext"
)

// Parse reads the text of a query file. A $name that the header does not
// declare is a required parameter.
func Parse(name, file, text string) (*Query, error) {
	q := &Query{Name: name, File: file, Text: strings.TrimPrefix(text, "\ufeff")}
	plain := strings.Map(plainSpace, plainLineEnds.Replace(q.Text))
	var doc []string
	n := 0
	for line := range strings.Lines(plain) {
		n++
		comment, ok := strings.CutPrefix(strings.TrimSpace(line), "--")
		if !ok && strings.TrimSpace(line) != "" {
			break
		}
		comment = strings.TrimSpace(comment)
		known, err := q.directive(comment)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s:%d: %w", cmp.Or(file, name), n, err)
		case known:
		case q.Question == "":
			q.Question = comment
		default:
			doc = append(doc, comment)
		}
	}
	q.Doc = strings.TrimSpace(strings.Join(doc, "\n"))
	if q.Versions != AllVersions {
		if !slices.Contains(sqltext.Params(plain), VersionsParam) {
			return nil, fmt.Errorf("%s: the header chooses versions, so the SQL must use $%s", cmp.Or(file, name), VersionsParam)
		}
		q.Params = append(q.Params, Param{Name: VersionsParam, Default: "'latest'", Doc: "latest, or all"})
	}
	q.addUndeclared()
	return q, nil
}

var plainLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// plainSpace turns the no-break spaces that come with text from a web page, and their like, into plain ones.
func plainSpace(r rune) rune {
	if unicode.Is(unicode.Zs, r) {
		return ' '
	}
	return r
}

var versionsByName = map[string]Versions{"all": AllVersions, "latest": Latest, "latest per workers": LatestPerWorkers}

// Plain returns SQL as a query without a header. file is where it is from, if anywhere.
func Plain(file, text string) *Query {
	q := &Query{File: file, Text: text}
	q.addUndeclared()
	return q
}

func (q *Query) addUndeclared() {
	for _, used := range sqltext.Params(q.Text) {
		if !slices.ContainsFunc(q.Params, func(p Param) bool { return p.Name == used }) {
			q.Params = append(q.Params, Param{Name: used, Required: true})
		}
	}
}

func (q *Query) directive(line string) (known bool, err error) {
	word, rest, _ := strings.Cut(line, " ")
	subject, text, hasText := strings.Cut(rest, ": ")
	switch word {
	case "param", "param:":
		p, ok := parseParam(rest)
		if ok {
			q.Params = append(q.Params, p)
		}
		return ok, nil
	case "column":
		if hasText {
			q.Columns = append(q.Columns, Column{subject, text})
		}
		return hasText, nil
	case "needs":
		if hasText {
			q.Needs = Need{subject, text}
		}
		return hasText, nil
	case "scope:":
		q.PerReport = rest == "report"
		return q.PerReport, nil
	case "ignores:":
		q.IgnoresCalls = rest == "calls"
		return q.IgnoresCalls, nil
	case "versions:":
		versions, ok := versionsByName[rest]
		if ok {
			q.Versions = versions
		}
		return ok, nil
	case "empty:":
		q.Empty = rest
	case "optional:":
		q.Optional = append(q.Optional, strings.Fields(strings.ReplaceAll(rest, ",", " "))...)
	case "chart":
		if !hasText {
			return false, nil
		}
		q.Chart, err = q.Chart.with(subject, strings.Fields(text))
	default:
		return q.readDirective(word, rest), nil
	}
	return true, err
}

// parseParam reads "NAME = DEFAULT: meaning".
func parseParam(text string) (p Param, ok bool) {
	end := strings.IndexAny(text+" ", " =:")
	p.Name, text = strings.ToLower(strings.TrimPrefix(text[:end], "$")), strings.TrimSpace(text[end:])
	value, hasDefault := strings.CutPrefix(text, "=")
	if !hasDefault {
		p.Required, p.Doc = true, strings.TrimSpace(strings.TrimPrefix(text, ":"))
		return p, p.Name != "" && (text == "" || text[0] == ':')
	}
	value = strings.TrimSpace(value)
	quoted := 0 // a colon in a quoted default does not end it
	for t := range sqltext.Tokens(value) {
		if t.Kind == sqltext.String {
			quoted = len(t.Text)
		}
		break
	}
	rest, doc, _ := strings.Cut(value[quoted:]+" ", ": ")
	p.Default, p.Doc = strings.TrimSpace(value[:quoted]+rest), strings.TrimSpace(doc)
	return p, p.Name != ""
}

// Macro returns the statement that defines a canned query as a table macro.
// A shared definition is such a statement already.
func (q *Query) Macro() string {
	statements, _ := sqltext.Split(q.Text)
	if strings.HasPrefix(q.Name, "_") {
		return statements[0].Text
	}
	var params []string
	for _, p := range q.Params {
		params = append(params, p.Name+" := "+p.Default)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "CREATE OR REPLACE TEMP MACRO %s(%s) AS TABLE ", MacroName(q.Name), strings.Join(params, ", "))
	for t := range sqltext.Tokens(statements[0].Text) {
		if t.Kind == sqltext.Param {
			t.Text = t.Text[1:]
		}
		b.WriteString(t.Text)
	}
	return b.String()
}

// MacroName returns the name of a canned query's macro. ForMacro is its inverse.
func MacroName(query string) string { return strings.ReplaceAll(query, "-", "_") }

// ForMacro returns the canned query or shared definition that defines a macro, or nil.
func ForMacro(macro string) *Query {
	if macro == defaultsName {
		return nil
	}
	if strings.HasPrefix(macro, "_") {
		return Canned(macro)
	}
	return Canned(strings.ReplaceAll(macro, "_", "-"))
}
