package symbol_test

import (
	"testing"

	"github.com/perfql/perfql/internal/symbol"
)

func TestCodeKey(t *testing.T) {
	for _, c := range []struct {
		module, function, otherModule, otherFunction string
		same                                         bool
	}{
		{"a-gcc", "f(int) [clone .isra.0]", "a-clang", "f(int)", true},
		{"a", "resid_._omp_fn.0", "a", "resid", true},
		{"a", "L_resid_120__par_loop0_2_1", "a", "resid", true},
		{"libm-2.28.so", "exp", "libm.so.6", "exp", true},
		{"Unknown module", "Unknown function", "unknown_module", "unknown_function", true},
		{"a", "f(int)", "a", "f(float)", false},
		{"a", "exp", "libm.so.6", "exp", false},
		{"libx.so", "init", "liby.so", "init", false},
	} {
		key := symbol.CodeKey(c.module, c.function)
		other := symbol.CodeKey(c.otherModule, c.otherFunction)
		if (key == other) != c.same {
			t.Errorf("%+v: the keys are %q and %q", c, key, other)
		}
	}
}

func TestLambdaOwner(t *testing.T) {
	for name, want := range map[string]string{
		"void each<ns::step<2>(int (*)(int))::{lambda(int)#1}>(int)": "step",
		"each<main()::{lambda()#1}>()":                               "main",
		"step(int)::{lambda(int)#1}::operator()(int)":                "",
		"each<int>(int)": "",
	} {
		if got := symbol.LambdaOwner(name); got != want {
			t.Errorf("%s gives %q, want %q", name, got, want)
		}
	}
}
