package queries

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// Layout is what a header says about showing the columns of a result. Where it says nothing, the
// header of _defaults.sql holds, so the zero Layout is that of plain SQL. Ask through the methods,
// which know the defaults.
type Layout struct {
	Context ColumnSet // columns that say where a row is from, and are often the same in all rows
	Subject ColumnSet // columns that say what a row is about
	Prose   ColumnSet // columns of sentences
	Bar     ColumnSet // columns of which the first that suits is drawn as a bar
	Once    ColumnSet // columns of advice, which a canned answer does not repeat
	Units   []Unit
	Notes   []Note
}

// Note is what a table says in place of a column's value. With no words, the value is not worth a mention.
type Note struct {
	Column, Value, Words string
}

// Unit is the unit of some columns.
type Unit struct {
	Columns ColumnSet
	Symbol  string
}

// Percent is the unit of a share of a whole.
const Percent = "%"

// ColumnSet is a list of column names. A * in a name matches any text, and a leading ! takes the
// matching columns out of the set again.
type ColumnSet []string

// Has reports whether a column is in the set.
func (s ColumnSet) Has(column string) bool {
	for _, pattern := range slices.Backward(s) {
		pattern, excluded := strings.CutPrefix(pattern, "!")
		// A / is nothing special in the name of a column, as it is to path.Match.
		matches, _ := path.Match(pattern, strings.ReplaceAll(column, "/", " "))
		if matches {
			return !excluded
		}
	}
	return false
}

// or returns the set if a header gave it, even as an empty list, and otherwise the fallback.
func (s ColumnSet) or(fallback ColumnSet) ColumnSet {
	if s == nil {
		return fallback
	}
	return s
}

// IsContext reports whether a column says where a row is from.
func (l Layout) IsContext(column string) bool { return l.Context.or(defaults().Context).Has(column) }

// IsSubject reports whether a column says what a row is about.
func (l Layout) IsSubject(column string) bool { return l.Subject.or(defaults().Subject).Has(column) }

// IsProse reports whether a column holds sentences.
func (l Layout) IsProse(column string) bool { return l.Prose.or(defaults().Prose).Has(column) }

// MayHaveBar reports whether a column may be drawn as a bar.
func (l Layout) MayHaveBar(column string) bool { return l.Bar.or(defaults().Bar).Has(column) }

// IsSaidOnce reports whether a column holds advice that is not to be repeated.
func (l Layout) IsSaidOnce(column string) bool { return l.Once.or(defaults().Once).Has(column) }

// NoteFor returns the words for a column's value. The default notes hold only for a canned query,
// since a user's column of the same name may mean something else.
func (l Layout) NoteFor(column, value string, isCanned bool) (words string, found bool) {
	for _, note := range l.Notes {
		if note.Column == column && note.Value == value {
			return note.Words, true
		}
	}
	if isCanned {
		return defaults().NoteFor(column, value, false)
	}
	return "", false
}

// UnitOf returns the unit of a column, or "" if it has none.
func (l Layout) UnitOf(column string) string {
	for _, unit := range slices.Concat(l.Units, defaults().Units) {
		if unit.Columns.Has(column) {
			return unit.Symbol
		}
	}
	return ""
}

// defaultsName names the one file of this folder that has a header and no SQL.
const defaultsName = "_defaults"

var defaults = sync.OnceValue(func() Layout { return Canned(defaultsName).Layout })

// readDirective reads a line of a header, split at its first space, and reports whether it is about
// the layout. A sentence that only starts like a directive is none, and stays part of the explanation.
func (l *Layout) readDirective(word, rest string) bool {
	if word == "unit" {
		return l.readUnit(rest)
	}
	if word == "note" {
		return l.readNote(rest)
	}
	columns, ok := parseColumnSet(rest)
	if !ok {
		return false
	}
	switch word {
	case "context:":
		l.Context = columns
	case "subject:":
		l.Subject = columns
	case "prose:":
		l.Prose = columns
	case "once:":
		l.Once = columns
	case "bar:":
		l.Bar = columns
	default:
		return false
	}
	return true
}

// readNote reads "NAME = VALUE: words".
func (l *Layout) readNote(text string) bool {
	condition, words, hasColon := strings.Cut(text, ":")
	column, value, hasValue := strings.Cut(condition, " = ")
	if !hasColon || !hasValue || strings.Contains(column, " ") {
		return false
	}
	l.Notes = append(l.Notes, Note{Column: column, Value: value, Words: strings.TrimSpace(words)})
	return true
}

// readUnit reads "NAME, ...: UNIT".
func (l *Layout) readUnit(text string) bool {
	names, symbol, _ := strings.Cut(text, ":")
	columns, ok := parseColumnSet(names)
	if !ok || len(columns) == 0 || len(strings.Fields(symbol)) != 1 {
		return false
	}
	l.Units = append(l.Units, Unit{Columns: columns, Symbol: strings.TrimSpace(symbol)})
	return true
}

// parseColumnSet reads names between commas. No text gives an empty set that is not nil.
func parseColumnSet(text string) (ColumnSet, bool) {
	columns := ColumnSet{}
	if strings.TrimSpace(text) == "" {
		return columns, true
	}
	for name := range strings.SplitSeq(text, ",") {
		words := strings.Fields(name)
		if len(words) != 1 {
			return nil, false
		}
		columns = append(columns, words[0])
	}
	return columns, true
}
