package sqltext

import (
	"slices"
	"strings"
)

// Uses says beside what a parameter stands.
type Uses struct {
	// AsText is set if it stands with ||, LIKE or concat, or is cast to text.
	AsText       bool
	InArithmetic bool
	// InOrdering is set if it stands with <, > or BETWEEN.
	InOrdering bool
	// InEquality is set if it stands with =, <>, != or IN.
	InEquality bool
}

// UsesOf returns the uses of the parameter with a name.
func UsesOf(statement, name string) Uses {
	tokens := slices.Collect(Code(statement))
	var uses Uses
	// For each parenthesis that is open, callers has the token before it.
	var callers []Token
	for i, t := range tokens {
		here := position{tokens: tokens, index: i}
		switch {
		case t.Is("("):
			callers = append(callers, here.at(-1))
		case t.Is(")") && len(callers) > 0:
			callers = callers[:len(callers)-1]
		case t.Kind == Param && strings.EqualFold(t.Text[1:], name):
			var caller Token
			if len(callers) > 0 {
				caller = callers[len(callers)-1]
			}
			uses.add(here, caller)
		}
	}
	return uses
}

// add notes the use of a parameter at a position. The caller is the function or keyword whose parentheses it is in.
func (u *Uses) add(p position, caller Token) {
	isCast := p.at(1).Is("as") && p.at(2).isAny(textTypes...) || p.at(1).Is(":") && p.at(3).isAny(textTypes...)
	isListed := caller.Is("in") && p.at(-1).isAny("(", ",")
	switch {
	case p.isBeside("+", "-", "*", "/", "%", "^"):
		u.InArithmetic = true
	case isCast, p.isBesidePair("|", "|"), p.isBeside("like", "ilike", "glob"):
		u.AsText = true
	case p.isBesidePair("<", ">"), p.isBesidePair("!", "="):
		u.InEquality = true
	case p.isBeside("<", ">", "between"), p.isBesidePair("<", "="), p.isBesidePair(">", "="):
		u.InOrdering = true
	case isListed, p.isBeside("="):
		u.InEquality = true
	case caller.isAny("concat", "concat_ws"):
		u.AsText = true
	}
}

// position is one token among those of a statement.
type position struct {
	tokens []Token
	index  int
}

// at returns the token so many places further on. Beyond either end, that is an empty one.
func (p position) at(distance int) Token {
	i := p.index + distance
	if i < 0 || i >= len(p.tokens) {
		return Token{}
	}
	return p.tokens[i]
}

func (p position) isBeside(texts ...string) bool {
	return p.at(-1).isAny(texts...) || p.at(1).isAny(texts...)
}

// isBesidePair reports whether an operator of two characters, which are a token each, is on either side.
func (p position) isBesidePair(first, second string) bool {
	return p.at(-2).Is(first) && p.at(-1).Is(second) || p.at(1).Is(first) && p.at(2).Is(second)
}

var textTypes = []string{"varchar", "text", "string"}
