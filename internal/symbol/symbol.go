// Package symbol makes the names of functions and modules readable and comparable.
//
// Readable and Short are for people. CodeKey, with ModuleKey and Family of which it is made, is the one
// rule for what counts as the same code in two runs. It is stored as functions.code_key.
package symbol

import (
	"cmp"
	"regexp"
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

var (
	// A clone's suffix is one or more of these words, each with any numbers after it.
	cloneSuffix = regexp.MustCompile(`(\.(_omp_fn|omp_outlined|omp_outlined_debug__|isra|constprop|part|cold|` +
		`lto_priv|llvm|extracted|localalias|specialized|__uniq|DIR\.OMP\.[A-Z.]*[A-Z])(\.\d+|\.split\d*)*)+$`)
	// Intel's classic compilers name a parallel region L_<function>_<line>__par_<kind>…
	intelRegion = regexp.MustCompile(`^L_(.+)_\d+__par_(region|loop|section)\w*$`)
)

// WithoutClone returns the name of the function that the compiler split or
// copied name from: f for "f._omp_fn.0", and "g(int)" for "g(int) [clone .isra.0]".
func WithoutClone(name string) string {
	if i := strings.Index(name, " [clone"); i > 0 {
		return name[:i]
	}
	if strings.HasPrefix(name, "L_") {
		if m := intelRegion.FindStringSubmatch(name); m != nil {
			return Readable(m[1])
		}
	}
	if strings.IndexByte(name, '.') > 0 {
		if at := cloneSuffix.FindStringIndex(name); at != nil && at[0] > 0 {
			return name[:at[0]]
		}
	}
	return name
}
