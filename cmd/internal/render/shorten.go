package render

import (
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"github.com/perfql/perfql/internal/symbol"
)

const ellipsis = "…"

// width returns how many columns of a terminal text takes.
func width(text string) int {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return runewidth.StringWidth(text)
		}
	}
	return len(text)
}

// Shorten fits text into so many columns, and marks the cut. A file's name with its lines is the last to go.
func Shorten(text string, room int) string {
	if width(text) <= room {
		return text
	}
	parts := locate(text)
	if parts.locations != "" && parts.leastWidth() <= room {
		return parts.shorten(room)
	}
	return shortenName(text, room)
}

// shortenName fits text without regard to locations. A function keeps
// its own name, and loses its arguments and then its outer scopes. Other text
// keeps both ends, since a path or a location tells most by its last part.
func shortenName(text string, room int) string {
	if width(text) <= room {
		return text
	}
	var forms []string
	if isSignature(text) {
		forms = withoutArguments(text)
		text = symbol.Short(text)
	}
	if strings.Contains(text, "::") && !strings.Contains(text, " ") {
		forms = append(forms, withoutScopes(text)...)
		if name := ownName(text); !isOperator(name) {
			text = ellipsis + name
		}
	}
	for _, form := range forms {
		if width(form) <= room {
			return form
		}
	}
	return cutMiddle(text, room)
}

// withoutArguments returns shorter forms of a function's signature, the most informative first.
func withoutArguments(signature string) []string {
	name := symbol.Short(signature)
	var forms []string
	// Libraries run every kernel through one template, and only its lambda tells the kernels apart.
	if owner := symbol.LambdaOwner(signature); owner != "" {
		lambda := "<" + ellipsis + owner + ">"
		forms = []string{name + lambda, ellipsis + ownName(name) + lambda, ellipsis + lambda}
	}
	return append(forms, name+"(…)", name+ellipsis)
}

// withoutScopes returns a qualified name with ever fewer of its outer scopes. An operator keeps
// its class, without which it says nothing.
func withoutScopes(name string) []string {
	var forms []string
	for {
		_, inner, found := strings.Cut(name, "::")
		if !found {
			return forms
		}
		if !isOperator(inner) {
			forms = append(forms, ellipsis+inner)
		}
		name = inner
	}
}

// ownName returns the last part of a qualified name.
func ownName(name string) string {
	if i := strings.LastIndex(name, "::"); i >= 0 {
		return name[i+len("::"):]
	}
	return name
}

func isOperator(name string) bool { return strings.HasPrefix(name, "operator") }

// cutMiddle keeps both ends of text. It keeps all that follows the last / or :, if there is room.
func cutMiddle(text string, room int) string {
	tailWidth := (room - 1) / 2
	lastPart := text[strings.LastIndexAny(text, "/:")+1:]
	if width(lastPart) < room-3 {
		tailWidth = max(tailWidth, width(lastPart)+1)
	}
	// A cut through a wide character leaves a space in its place, and no tail should start with one.
	tail := strings.TrimLeft(runewidth.TruncateLeft(text, width(text)-tailWidth, ""), " ")
	return runewidth.Truncate(text, room-1-width(tail), "") + ellipsis + tail
}

// isSignature reports whether text is a function's name with its arguments or template parameters.
func isSignature(text string) bool {
	open := strings.IndexAny(strings.ReplaceAll(text, "(anonymous namespace)", "_"), "(<")
	if open <= 0 || text[open-1] == ' ' {
		return false
	}
	isListOrStruct := strings.ContainsAny(text[:1], "[{")
	endsLikeOne := strings.ContainsAny(text[len(text)-1:], ")]>.") || strings.HasSuffix(text, " const")
	return !isListOrStruct && endsLikeOne && symbol.Short(text) != text
}
