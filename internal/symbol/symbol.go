// Package symbol makes the names of functions and modules readable and comparable.
//
// Readable and Short are for people. Identify is the one rule for what counts as the same code in two runs.
// It reads a run's functions together, and its keys are stored as functions.code_key. CodeKey, ModuleKey and
// Family tell what a name shows by itself.
package symbol

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// Readable returns the demangled form of a name, or the name if it is not
// mangled. A mangled name that the report cut short gives the scopes before the cut.
func Readable(name string) string {
	if !strings.HasPrefix(name, "_Z") {
		return name
	}
	whole, cut := strings.CutSuffix(name, "...")
	if !cut {
		// Substitutions can make a short symbol print exponentially long.
		mangled, _, _ := strings.Cut(name, "@") // as in @plt
		if s, err := demangle.ToString(mangled, demangle.MaxLength(16)); err == nil {
			return s + name[len(mangled):]
		}
		// The demangler refuses the suffixes that some compilers give to an outlined body.
		if own := withoutSuffix(name); own != name {
			return Readable(own) + " [clone " + name[len(own):] + "]"
		}
	}
	return cmp.Or(leadingScopes(whole), name)
}

// leadingScopes reads the length-prefixed identifiers at the start of an Itanium symbol.
func leadingScopes(mangled string) string {
	rest := strings.TrimLeft(mangled[2:], "ZL") // These mark a local name and internal linkage.
	nested := strings.HasPrefix(rest, "N")
	rest = strings.TrimLeft(rest, "NKVrRO") // A method's qualifiers follow the N.
	var scopes []string
	if after, ok := strings.CutPrefix(rest, "St"); ok {
		scopes = append(scopes, "std")
		rest = after
	}
	for {
		id := strings.TrimLeft(rest, "0123456789")
		n, err := strconv.Atoi(rest[:len(rest)-len(id)])
		if err != nil || n == 0 {
			break
		}
		if n > len(id) {
			scopes = append(scopes, id+"...")
			break
		}
		scopes = append(scopes, id[:n])
		rest = strings.TrimPrefix(id[n:], "L")
		if !nested {
			break
		}
	}
	return strings.ReplaceAll(strings.Join(scopes, "::"), "_GLOBAL__N_1", anonymous)
}
