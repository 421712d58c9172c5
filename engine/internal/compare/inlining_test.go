package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// build is the functions and loops of one side.
type build struct{ functions, loops []item }

// with adds a function of a.c on some lines, with its time outside its loops. Each loop is its first line and its time.
func (b build) with(name string, first, last int64, outside float64, loops ...[2]float64) build {
	f := function("app", name, outside)
	f.file = "a.c"
	f.first = first
	f.last = last
	for _, l := range loops {
		line := int64(l[0])
		b.loops = append(slices.Clip(b.loops), loop(name, strconv.Itoa(len(b.loops)), line, line+5, l[1]))
		f.amount += l[1]
	}
	b.functions = append(slices.Clip(b.functions), f)
	return b
}

// inHeader moves the loops into a file that is not their functions'.
func (b build) inHeader() build {
	for i := range b.loops {
		b.loops[i].file = "vector.h"
	}
	return b
}

func matchBuilds(builds ...build) map[string][]match {
	code := map[string][]side{}
	for _, b := range builds {
		items := map[string][]item{functionKind: slices.Clone(b.functions), loopKind: b.loops}
		for _, kind := range codeKinds {
			code[kind] = append(code[kind], side{repeats: 1, items: items[kind]})
		}
	}
	return matchCode(code)
}

func TestInlining(t *testing.T) {
	var none build
	at := func(line, time float64) [2]float64 { return [2]float64{line, time} }
	for name, c := range map[string]struct {
		old, next build
		want      []string
	}{
		"into a caller that both have": {
			none.with("f", 10, 30, 1, at(20, 8)).with("g", 50, 60, 2), none.with("g", 50, 60, 3, at(20, 8)),
			[]string{"g with f inlined [11] [11]"},
		},
		"into a caller that had no time": {
			none.with("f", 10, 30, 0, at(20, 8)), none.with("g", 10, 60, 0, at(20, 7)),
			[]string{"g with f inlined [8] [7]"},
		},
		"or renamed": {
			none.with("f", 10, 30, 0, at(20, 8)), none.with("g", 10, 30, 0, at(20, 7)),
			[]string{"f + g, inlined or renamed [8] [7]"},
		},
		"into two callers": {
			none.with("f", 10, 30, 0, at(20, 8)).with("g", 50, 60, 1).with("h", 70, 80, 1),
			none.with("g", 10, 60, 1, at(20, 5)).with("h", 10, 80, 1, at(20, 3)),
			[]string{"g + h with f inlined [10] [10]"},
		},
		"at only some of its calls": {
			none.with("f", 10, 30, 0, at(20, 10)).with("g", 50, 60, 1),
			none.with("f", 10, 30, 0, at(20, 2)).with("g", 10, 60, 1, at(20, 8)),
			[]string{"g with f inlined [11] [11]"},
		},
		"a new call, for which the function has lost nothing": {
			none.with("f", 10, 30, 0, at(20, 10)).with("g", 50, 60, 1),
			none.with("f", 10, 30, 0, at(20, 10)).with("g", 10, 60, 1, at(20, 8)),
			[]string{"f [10] [10]", "g [1] [9]"},
		},
		"a copy too small to matter": {
			none.with("f", 10, 30, 0, at(20, 10)).with("g", 50, 60, 9),
			none.with("f", 10, 30, 0, at(20, 9)).with("g", 10, 60, 9, at(20, 0.5)),
			[]string{"f [10] [9]", "g [9] [9.5]"},
		},
		"a loop from a header": {
			none.with("f", 10, 30, 0, at(20, 8)).with("g", 50, 60, 1).inHeader(),
			none.with("g", 50, 60, 1, at(20, 8)).inHeader(),
			[]string{"f [8] []", "g [1] [9]"},
		},
		"a small part of its loops": {
			none.with("f", 10, 40, 0, at(20, 1), at(30, 8)).with("g", 50, 60, 1), none.with("g", 50, 60, 1, at(20, 1)),
			[]string{"f [9] []", "g [1] [2]"},
		},
		"a small helper that two large functions share": {
			none.with("f", 10, 40, 9, at(2, 0.5)).with("g", 50, 60, 9), none.with("f", 10, 40, 9).with("g", 50, 60, 9, at(2, 0.5)),
			[]string{"f [9.5] [9]", "g [9] [9.5]"},
		},
		"an overload on other lines": {
			none.with("f(int)", 10, 30, 8), none.with("f(long)", 40, 60, 7), []string{"f(int) [8] []", "f(long) [] [7]"},
		},
		"two instances of a template": {
			none.with("f<int>()", 10, 30, 0, at(20, 8)), none.with("f<float>()", 10, 30, 0, at(20, 7)),
			[]string{"f<int>() [8] []", "f<float>() [] [7]"},
		},
	} {
		var got, mirrored []string
		for _, m := range matchBuilds(c.old, c.next)[functionKind] {
			got = append(got, fmt.Sprint(m.name, " ", m.times[0], m.times[1]))
		}
		for _, m := range matchBuilds(c.next, c.old)[functionKind] {
			mirrored = append(mirrored, fmt.Sprint(m.name, " ", m.times[1], m.times[0]))
		}
		if diff := cmp.Diff(c.want, got, inAnyOrder) + cmp.Diff(c.want, mirrored, inAnyOrder); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestAFunctionKeepsItsRowWhenItsArgumentsChange(t *testing.T) {
	functions := matchBuilds(build{}.with("f(int)", 10, 30, 8), build{}.with("f(long)", 11, 31, 7))[functionKind]
	if len(functions) != 1 || fmt.Sprint(functions[0].name, functions[0].times) != "f(long)[[8] [7]]" {
		t.Errorf("got %+v", functions)
	}
}

func TestAnInlinedLoopIsOneRowWithinItsHost(t *testing.T) {
	old := build{}.with("f", 10, 30, 0, [2]float64{20, 8})
	next := build{}.with("g", 10, 60, 0, [2]float64{20, 5}).with("h", 10, 80, 0, [2]float64{20, 4})
	loops := matchBuilds(old, next)[loopKind]
	if len(loops) != 1 || fmt.Sprint(loops[0].within, loops[0].times) != "g + h with f inlined[[8] [9]]" {
		t.Errorf("got %+v", loops)
	}
}

func TestLoopsOfUnknownFunctionsShowNoInlining(t *testing.T) {
	named := build{}.with("f", 10, 900, 0, [2]float64{20, 8}, [2]float64{100, 2})
	named.loops[1].last = 800
	unnamed := build{functions: named.functions, loops: slices.Clone(named.loops)}
	for i := range unnamed.loops {
		unnamed.loops[i].name = ""
	}
	matches := matchBuilds(named, unnamed)
	var got []string
	for _, m := range slices.Concat(matches[functionKind], matches[loopKind]) {
		got = append(got, fmt.Sprint(m.label, " in ", m.within, m.times))
	}
	want := []string{"f in [[10] [10]]", "loop 0 at a.c:20-25 in f[[8] [8]]", "loop 1 at a.c:100-105 in f[[2] [2]]"}
	if diff := cmp.Diff(want, got, inAnyOrder); diff != "" {
		t.Error(diff)
	}
}

func TestALoopFindsItsRowAcrossASideThatLacksIt(t *testing.T) {
	both := build{}.with("f", 10, 90, 0, [2]float64{20, 1}, [2]float64{60, 2})
	one := build{}.with("f", 10, 90, 0, [2]float64{20, 3})
	moved := build{}.with("f", 110, 190, 0, [2]float64{120, 1}, [2]float64{160, 2})
	var got []string
	for _, m := range matchBuilds(both, one, moved)[loopKind] {
		got = append(got, fmt.Sprint(m.times))
	}
	if diff := cmp.Diff([]string{"[[1] [3] [1]]", "[[2] [] [2]]"}, got, inAnyOrder); diff != "" {
		t.Error(diff)
	}
}

// randomBuild has few functions and lines, so that many loops overlap and compete.
func randomBuild(random *rand.Rand) (b build) {
	for _, name := range []string{"e", "f", "g", "h"} {
		var loops [][2]float64
		for range random.IntN(6) {
			loops = append(loops, [2]float64{float64(1 + random.IntN(40)), random.Float64()})
		}
		if random.IntN(4) > 0 {
			b = b.with(name, 1, 1+random.Int64N(50), random.Float64(), loops...)
		}
	}
	return b
}

func TestMatchingIsItsOwnMirrorAndLosesNoTime(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		a := randomBuild(random)
		b := randomBuild(random)
		forward := matchBuilds(a, b)
		backward := matchBuilds(b, a)
		among := matchBuilds(b, randomBuild(random), a)
		for kind, items := range map[string][]item{functionKind: a.functions, loopKind: a.loops} {
			var got, mirrored []string
			for _, m := range forward[kind] {
				got = append(got, fmt.Sprintf("%.6f %.6f", m.times[0], m.times[1]))
			}
			for _, m := range backward[kind] {
				mirrored = append(mirrored, fmt.Sprintf("%.6f %.6f", m.times[1], m.times[0]))
			}
			if diff := cmp.Diff(got, mirrored, inAnyOrder); diff != "" {
				t.Fatalf("seed %d, %s:\n%s", seed, kind, diff)
			}
			if lost := timeLost(items, among[kind], 2); math.Abs(lost) > 1e-9 {
				t.Fatalf("seed %d: the %s rows lose %g s", seed, kind, lost)
			}
		}
	}
}

func timeLost(items []item, matches []match, side int) (lost float64) {
	for _, it := range items {
		lost += it.amount
	}
	for _, m := range matches {
		lost -= median(m.times[side]).Float64
	}
	return lost
}
