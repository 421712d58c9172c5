package sqltext

import (
	"regexp"
	"slices"
	"strings"
)

// Unquoted returns what stands between the quotes of a String or a Name. Backslashes stay as they are.
func (t Token) Unquoted() string {
	text := t.Text
	if t.Open || t.Kind != String && t.Kind != Name {
		return text
	}
	if text[0] == '$' {
		tag := strings.IndexByte(text[1:], '$') + 2
		return text[tag : len(text)-tag]
	}
	text = strings.TrimLeft(text, "eE")
	quote := text[:1]
	return strings.ReplaceAll(text[1:len(text)-1], quote+quote, quote)
}

func (t Token) isAny(texts ...string) bool { return slices.ContainsFunc(texts, t.Is) }

// created returns the kind of thing that tokens start to CREATE, in lower case; otherwise "".
func created(tokens []Token) string {
	if len(tokens) == 0 || !tokens[0].Is("create") {
		return ""
	}
	for _, t := range tokens[1:] {
		if !t.isAny("or", "replace", "temp", "temporary", "persistent", "local", "recursive") {
			return t.Identifier()
		}
	}
	return ""
}

// Defines reports whether a statement stores SQL for later ones to run.
func Defines(statement string) bool {
	tokens := slices.Collect(Code(statement))
	if len(tokens) > 0 && tokens[0].Is("prepare") {
		return true
	}
	return slices.Contains([]string{"view", "macro", "function"}, created(tokens))
}

// ListsTables reports whether a statement is SHOW TABLES or SHOW ALL TABLES.
func ListsTables(statement string) bool {
	var words []string
	for t := range Code(statement) {
		if len(words) == 3 {
			break
		}
		words = append(words, strings.ToLower(t.Text))
	}
	start := strings.Join(words, " ")
	return slices.Contains([]string{"show tables", "show tables from", "show all", "show all tables"}, start)
}

// HasSecret reports whether text has CREATE SECRET anywhere, even in a comment or after a stray quote.
func HasSecret(text string) bool {
	if !strings.Contains(strings.ToLower(text), "secret") {
		return false
	}
	for _, at := range regexp.MustCompile(`(?i)\bcreate`).FindAllStringIndex(text, -1) {
		if created(slices.Collect(Code(text[at[0]:]))) == "secret" {
			return true
		}
	}
	return false
}

// Uses says beside what a parameter stands.
type Uses struct {
	AsText       bool // with ||, LIKE or concat, or cast to text
	InArithmetic bool
	InOrdering   bool // with <, > or BETWEEN
	InEquality   bool
}

// UsesOf returns the uses of the parameter with a name.
func UsesOf(statement, name string) Uses {
	const margin = 3 // of empty tokens, so that each has neighbours
	tokens := slices.Concat(make([]Token, margin), slices.Collect(Code(statement)), make([]Token, margin))
	var uses Uses
	var calls []Token // what stands before each parenthesis that is open
	for i, t := range tokens {
		switch {
		case t.Is("("):
			calls = append(calls, tokens[i-1])
		case t.Is(")") && len(calls) > 0:
			calls = calls[:len(calls)-1]
		}
		if t.Kind != Param || !strings.EqualFold(t.Text[1:], name) {
			continue
		}
		before, after := tokens[i-1], tokens[i+1]
		beside := func(texts ...string) bool { return before.isAny(texts...) || after.isAny(texts...) }
		joined := before.Is("|") && tokens[i-2].Is("|") || after.Is("|") && tokens[i+2].Is("|")
		inConcat := len(calls) > 0 && calls[len(calls)-1].isAny("concat", "concat_ws")
		cast := after.Is("as") && tokens[i+2].isAny(textTypes...) || after.Is(":") && tokens[i+3].isAny(textTypes...)
		switch {
		case beside("+", "-", "*", "/", "%", "^"):
			uses.InArithmetic = true
		case joined, cast, beside("like", "ilike", "glob"):
			uses.AsText = true
		case before.Is(">") && tokens[i-2].Is("<"), after.Is("<") && tokens[i+2].Is(">"), after.Is("!"):
			uses.InEquality = true
		case beside("<", ">", "between"), before.Is("=") && tokens[i-2].isAny("<", ">"):
			uses.InOrdering = true
		case beside("="), len(calls) > 0 && calls[len(calls)-1].Is("in") && before.isAny("(", ","):
			uses.InEquality = true
		case inConcat:
			uses.AsText = true
		}
	}
	return uses
}

var textTypes = []string{"varchar", "text", "string"}
