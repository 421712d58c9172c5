package symbol_test

import (
	"testing"
	"unicode/utf8"

	"github.com/perfql/perfql/internal/symbol"
)

var shortNames = map[string]string{
	"net/http.(*Client).do":           "net/http.(*Client).do",
	"<unnamed>::a::<unnamed>::f(int)": "a::f",

	"main":                                "main",
	"resid(double*, int) [clone .isra.0]": "resid",
	"ljForce._omp_fn.1":                   "ljForce",
	"void ns::apply<Op<1, 2>, float>(Grid const&) const":   "ns::apply",
	"std::vector<int> Mesh<3>::cells(int (*)(int))":        "Mesh::cells",
	"Vec::operator<<(int)":                                 "Vec::operator<<",
	"Kernel::operator()(int) const":                        "Kernel::operator()",
	"gmx::spread(gmx::ArrayRef<gmx::BasicVector<float>...": "gmx::spread",
	"_ZN3foo3barEv": "foo::bar",
	"_ZNK8picongpu13currentSolver7DepositINS0_8strat...": "picongpu::currentSolver::Deposit",
}

func TestShort(t *testing.T) {
	for printed, want := range shortNames {
		if got := symbol.Short(symbol.Readable(printed)); got != want {
			t.Errorf("%s gives %s, want %s", printed, got, want)
		}
	}
}

func FuzzShort(f *testing.F) {
	for printed := range shortNames {
		f.Add(printed)
	}
	f.Fuzz(func(t *testing.T, printed string) {
		name := symbol.Readable(printed)
		if short := symbol.Short(name); utf8.ValidString(printed) && !utf8.ValidString(name+"."+short) || printed != "" && (name == "" || short == "") {
			t.Errorf("%q gives %q and %q", printed, name, short)
		}
	})
}
