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

// queryStarts are the keywords with which a query can start.
var queryStarts = []string{
	"select", "from", "values", "table", "pivot", "unpivot", "describe", "desc", "show", "summarize",
}

// IsQuery reports whether a statement can stand in parentheses after FROM.
func IsQuery(statement string) bool {
	inWith := false
	depth := 0
	for t := range Code(statement) {
		switch {
		case !inWith && t.Is("with"):
			// What the statement does is then told by its first keyword outside parentheses.
			inWith = true
		case !inWith:
			return t.Is("(") || t.isAny(queryStarts...)
		case t.Is("("):
			depth++
		case t.Is(")"):
			depth--
		case depth == 0 && t.isAny(queryStarts...):
			return true
		case depth == 0 && t.isAny("insert", "update", "delete", "merge"):
			return false
		}
	}
	return inWith
}

// CopyTargets returns the quoted paths after TO in a COPY statement. Any other statement has none.
func CopyTargets(statement string) []string {
	var paths []string
	var previous Token
	for t := range Code(statement) {
		if previous.Text == "" && !t.Is("copy") {
			return nil
		}
		if previous.Is("to") && (t.Kind == String || t.Kind == Name) {
			paths = append(paths, t.Unquoted())
		}
		// The path may stand in parentheses.
		if !t.Is("(") {
			previous = t
		}
	}
	return paths
}
