package symbol

import (
	"regexp"
	"strings"
	"sync"
)

// lazily compiles a pattern when it is first needed, to keep start-up short.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// suffixes matches all that compilers put after a function's name, with any numbers after each word.
var suffixes = lazily(`(?:(?:` + strings.Join([]string{
	`\.(?:isra|constprop|part|cold|lto_priv|llvm|localalias|specialized|__uniq)`, // copies and pieces
	`[.$]_(?:omp_fn|omp_cpyfn|loopfn)`,                                           // GCC
	`\.omp_outlined(?:_debug__)?|\.omp\.reduction\.reduction_func`,               // Clang and AOCC
	`\.\.omp_par`,                              // LLVM's flang
	`\.extracted|\.DIR\.OMP\.[A-Z.]*[A-Z]`,     // icx and ifx
	`\$ck_L\d+_\d+[\w$]*|_cray\$mt\$p\d+`,      // Cray
	`\$\$OL\$\$\d+|@OL@\d+`,                    // IBM
	`#omp_(?:region|loop|section|task)_?#?\d*`, // MAQAO's own name for a body
}, "|") + `)(?:[.$]\d+|\.split\d*)*)+$`)

// wrappers are the spellings that put a function's name in the middle of its body's.
var wrappers = []struct {
	prefix  string
	pattern func() *regexp.Regexp
}{
	// Intel's classic compilers.
	{"L_", lazily(`^L_(.+)_\d+__(?:par_(?:region|loop|section|task)|tree_reduce)[\w.]*$`)},
	// Classic flang and NVHPC, on the host and on a device.
	{"__nv_", lazily(`^__nv_(.+?)_` + construct + `F\d+L\d+_\d+_?$`)},
	{"nvkernel_", lazily(`^nvkernel_(.+?)_` + construct + `F\d+L\d+_\d+_?$`)},
	// A target region of Clang, flang, icx or ifx.
	{"__omp_offloading_", lazily(`^__omp_offloading_[0-9a-f]+_[0-9a-f]+_(.+)_l\d+` +
		`(?:_\d+|_debug__|_omp_outlined|_cce\$[\w$]+|\.kd|\.\d+)*$`)},
	// IBM's.
	{"__xl_", lazily(`^__xl_(.+)_l\d+_OL_\d+$`)},
}

const construct = `(?:(?:PARALLEL|TARGET|TEAMS|TASK|TASKLOOP|DISTRIBUTE)_)*`

// WithoutClone returns the name of the function that the compiler split or
// copied name from: f for "f._omp_fn.0", and "g(int)" for "g(int) [clone .isra.0]".
func WithoutClone(name string) string {
	if IsOwnerless(name) {
		return name
	}
	for _, mark := range []string{" [clone", " (."} { // These are GNU's and LLVM's demanglers.
		if i := strings.Index(name, mark); i > 0 && !strings.HasPrefix(name[i:], " (...") {
			name = name[:i]
		}
	}
	for { // A body may be inside another.
		own := unwrapped(withoutSuffix(name))
		if own == name {
			return name
		}
		name = own
	}
}

func withoutSuffix(name string) string {
	if strings.HasSuffix(name, ")") {
		return name
	}
	mark := strings.IndexAny(name, ".$@#")
	if mark < 0 {
		return name
	}
	// The pattern is slow, so it is spared the start of the name. Only Cray's suffix begins before its mark.
	start := max(0, mark-len("_cray"))
	if at := suffixes().FindStringIndex(name[start:]); at != nil && start+at[0] > 0 {
		return name[:start+at[0]]
	}
	return name
}

func unwrapped(name string) string {
	for _, w := range wrappers {
		if !strings.HasPrefix(name, w.prefix) {
			continue
		}
		if m := w.pattern().FindStringSubmatch(name); m != nil {
			return Readable(m[1])
		}
	}
	return name
}

// IsOwnerless reports whether a name is that of an OpenMP body and leaves out its function, as Clang's do for
// tasks, and before version 17 for all bodies. The number in such a name holds only within one build.
func IsOwnerless(name string) bool {
	for _, prefix := range []string{".omp_", ".omp.", "__omp_outlined__"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
