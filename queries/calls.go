package queries

import (
	"slices"

	"github.com/perfql/perfql/internal/sqltext"
)

// Call is a place where SQL calls the macro of a canned query that sees only the latest versions.
type Call struct {
	Query *Query
	// Versions is the first token of the value that the call gives to VersionsParam, or "" if it gives none.
	Versions string
	// End is the offset of the closing parenthesis.
	End int
	// HasArguments is set if anything stands between the parentheses.
	HasArguments bool
}

// opening is a bracket that is not closed yet.
type opening struct {
	Call
	argument int    // the position of the argument being read
	name     string // its first word
	start    string // its first token
	named    bool   // it has the form name := value
	value    string // the first token of that value
}

// read takes the next token of the current argument.
func (o *opening) read(t sqltext.Token) {
	o.HasArguments = true
	switch {
	case o.start == "":
		o.start = t.Text
		o.name = t.Identifier()
	case o.value == "" && slices.Contains([]string{":", "=", ">", ":=", "=>"}, t.Text):
		o.named = true
	case o.value == "":
		o.value = t.Text
	}
}

func (o *opening) endArgument() {
	switch {
	case o.Query == nil:
	case !o.named && o.value != "(" && !slices.Contains([]string{"", "true", "false", "null"}, o.name):
		o.Query = nil // It is a list of columns, as in WITH scaling(a, b) AS.
	case o.named && o.name == VersionsParam:
		o.Versions = o.value
	case !o.named && o.argument == len(o.Query.Params)-1: // Parse declares it last
		o.Versions = o.start
	}
	*o = opening{Call: o.Call, argument: o.argument + 1}
}

// LatestCalls returns the calls in some SQL of macros that see only the latest versions, in the order of their ends.
func LatestCalls(text string) (calls []Call) {
	open := []*opening{{}}
	var previous sqltext.Token
	for t := range sqltext.Code(text) {
		inner := open[len(open)-1]
		switch {
		case (t.Is(")") || t.Is("]") || t.Is("}")) && len(open) > 1:
			inner.endArgument()
			inner.End = t.Offset
			if inner.Query != nil {
				calls = append(calls, inner.Call)
			}
			open = open[:len(open)-1]
		case t.Is(","):
			inner.endArgument()
		case t.Is("("):
			inner.read(t)
			open = append(open, &opening{Call: Call{Query: seeingLatest(previous.Identifier())}})
		case t.Is("[") || t.Is("{"):
			inner.read(t)
			open = append(open, &opening{})
		default:
			inner.read(t)
		}
		previous = t
	}
	return calls
}

// seeingLatest returns the canned query behind a macro, if it sees only the latest versions.
func seeingLatest(macro string) *Query {
	q := ForMacro(macro)
	if q == nil || q.Versions == AllVersions {
		return nil
	}
	return q
}
