package compare

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var inAnyOrder = cmpopts.SortSlices(strings.Compare)

func function(module, name string, seconds float64) item {
	return item{module: module, name: name, amount: seconds}
}

func loop(function, id string, first, last int64, seconds float64) item {
	return item{
		module: "app", name: function, id: id, amount: seconds,
		file: "a.c", first: first, last: last, location: fmt.Sprintf("a.c:%d-%d", first, last),
	}
}

// codeOf returns sides of one run each, which have items of one kind.
func codeOf(kind string, sides ...[]item) map[string][]side {
	code := map[string][]side{}
	for _, items := range sides {
		for _, other := range codeKinds {
			code[other] = append(code[other], side{repeats: 1})
		}
		code[kind][len(code[kind])-1].items = items
	}
	return code
}

func TestMatching(t *testing.T) {
	for name, c := range map[string]struct {
		kind      string
		old, next []item
		want      []string
	}{
		"clones and outlined parts": {
			functionKind,
			[]item{function("gcc.x", "f", 1), function("gcc.x", "f._omp_fn.0", 4), function("gcc.x", "g_.isra.0", 2)},
			[]item{function("llvm.x", "f", 6), function("llvm.x", "g", 3)},
			[]string{"f [5] [6]", "g [2] [3]"},
		},
		"Fortran's names": {
			functionKind,
			[]item{function("a", "__grid_MOD_resid", 1), function("a", "psinv_", 2)},
			[]item{function("a", "PSINV", 4), function("a", "grid_mp_resid_", 3)},
			[]string{"resid [1] [3]", "PSINV [2] [4]"},
		},
		"overloads": {
			functionKind, []item{function("a", "f(int)", 1)}, []item{function("a", "f(float)", 2)},
			[]string{"f(int) [1] []", "f(float) [] [2]"},
		},
		"a move into a library": {
			functionKind,
			[]item{function("a", "f", 1), function("a", "Unknown function", 3)},
			[]item{function("libf.so", "f", 2), function("libf.so", "unknown_function", 4)},
			[]string{"f [1] [2]", "unknown function in a [3] []", "unknown function in libf.so [] [4]"},
		},
		"one name in two modules": {
			functionKind,
			[]item{function("a", "f", 1), function("libf.so", "f", 2)}, []item{function("libf.so.2", "f", 3)},
			[]string{"f in a [1] []", "f in libf.so.2 [2] [3]"},
		},
		"versions of a library": {
			moduleKind,
			[]item{function("libm-2.28.so", "", 1), function("a", "", 2)},
			[]item{function("b", "", 4), function("libm.so.6", "", 3)},
			[]string{"libm-2.28.so -> libm.so.6 [1] [3]", "a -> b [2] [4]"},
		},
		"a library as a category": {
			categoryKind, []item{function("", "libx.so.1", 1)}, []item{function("", "libx.so.2", 2)},
			[]string{"libx.so.1 -> libx.so.2 [1] [2]"},
		},
		// The first loop now stands where the second stood, and there is a new one.
		"moved lines": {
			loopKind,
			[]item{loop("f", "1", 10, 15, 1), loop("f", "2", 20, 25, 2), loop("f", "3", 40, 42, 3)},
			[]item{loop("f", "6", 20, 25, 4), loop("f", "7", 30, 35, 5), loop("f", "8", 50, 52, 6), loop("f", "9", 70, 79, 7)},
			[]string{
				"f a.c:20-25 (loop 1 -> 6) [1] [4]", "f a.c:30-35 (loop 2 -> 7) [2] [5]",
				"f a.c:50-52 (loop 3 -> 8) [3] [6]", "f a.c:70-79 (loop 9) [] [7]",
			},
		},
		"edits between loops": {
			loopKind,
			[]item{loop("f", "1", 10, 15, 1), loop("f", "2", 20, 22, 2)},
			[]item{loop("f", "1", 10, 15, 3), loop("f", "2", 60, 62, 4)},
			[]string{"f a.c:10-15 (loop 1) [1] [3]", "f a.c:60-62 (loop 2) [2] [4]"},
		},
		"a Fortran routine's only loop": {
			loopKind, []item{loop("__m_MOD_f", "1", 10, 15, 1)}, []item{loop("m_mp_f_", "1", 50, 59, 2)},
			[]string{"f a.c:50-59 (loop 1) [1] [2]"},
		},
		"inlining, and two binary loops of one": {
			loopKind,
			[]item{loop("f", "1", 10, 15, 1), loop("f", "2", 10, 15, 2), loop("f", "3", 30, 39, 5)},
			[]item{loop("main", "4", 11, 15, 4), loop("main", "5", 36, 45, 6)},
			[]string{"main a.c:11-15 (loop 1 -> 4) [3] [4]", "f a.c:30-39 (loop 3) [5] []", "main a.c:36-45 (loop 5) [] [6]"},
		},
		"a statement that two compilers place a few lines apart": {
			loopKind,
			[]item{loop("f", "1", 10, 15, 1), loop("f", "2", 26, 26, 2), loop("f", "3", 50, 50, 7), loop("f", "4", 70, 75, 8)},
			[]item{loop("f", "1", 10, 15, 3), loop("f", "2", 22, 22, 4), loop("f", "4", 70, 75, 9), loop("f", "5", 90, 91, 6)},
			[]string{
				"f a.c:10-15 (loop 1) [1] [3]", "f a.c:22-22 (loop 2) [2] [4]", "f a.c:50-50 (loop 3) [7] []",
				"f a.c:70-75 (loop 4) [8] [9]", "f a.c:90-91 (loop 5) [] [6]",
			},
		},
		"loops without lines": {
			loopKind,
			[]item{loop("f", "1", 0, 0, 1), loop("f", "2", 0, 0, 2)}, []item{loop("f", "2", 0, 0, 3)},
			[]string{"f loop 1 [1] []", "f loop 2 [2] [3]"},
		},
		"regions on one line": {
			regionKind,
			[]item{loop("f", "0x10", 5, 5, 2), loop("f", "0xa", 5, 5, 1)},
			[]item{loop("f", "0x1a", 5, 5, 3), loop("f", "0x20", 5, 5, 4)},
			[]string{"f a.c:5-5 (0xa -> 0x1a) [1] [3]", "f a.c:5-5 (0x10 -> 0x20) [2] [4]"},
		},
	} {
		var got []string
		for _, m := range matchCode(codeOf(c.kind, c.old, c.next))[c.kind] {
			got = append(got, fmt.Sprintf("%s %v %v", m.name, m.times[0], m.times[1]))
		}
		if diff := cmp.Diff(c.want, got, inAnyOrder); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
