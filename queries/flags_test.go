package queries_test

import (
	"fmt"
	"testing"

	"github.com/perfql/perfql/internal/sqltext"
)

func TestCompilerFlags(t *testing.T) {
	db := blank(t)
	db.given("runs", "wall_s", "100")
	const all = "SELECT issues FROM compiler_flags()"
	for options, want := range map[string]string{
		"gcc -O3 -march=native":                     "",
		"gcc -O0 -march=native":                     "not optimised: -O0",
		"gcc -O3 -Og -march=native":                 "not optimised: -Og",
		"gcc -O0 -O3 -mcpu=neoverse-v2":             "",
		"gcc -g -march=native":                      "not optimised: no -O flag",
		"gcc -Os -mavx2":                            "little optimised: -Os",
		"ifort -xHost":                              "",
		"gcc -O3":                                   "no target architecture",
		"gcc -O3 -march=x86-64":                     "generic target: -march=x86-64",
		"gcc -O3 -march=x86-64-v4":                  "",
		"gcc -O1 -fno-tree-vectorize":               "little optimised: -O1; no target architecture; not vectorised: -fno-tree-vectorize",
		"gcc -O3 -mavx2 -fno-vectorize -fvectorize": "",
		"GNU C17 11.4.0 -O2 -march=native":          "not vectorised: GCC before 12 needs -O3",
		"GNU C17 12.1.0 -O2 -march=native":          "",
		"clang version 17":                          "",

		"GNU C17 13.2.0 -g -march=native -I/opt/intel/include": "not optimised: no -O flag",
		"GNU Fortran2008 13.2.0 -march=native -fcray-pointer":  "not optimised: no -O flag",
		"/opt/nvidia/bin/gcc intel.c -march=native":            "not optimised: no -O flag",
		"GNU C17 13.2.0 -O -march=native":                      "little optimised: -O",
		"gcc -O3 -mavx2 -Xlinker -O1 -Wl,-O1":                  "",
		"gcc -O3 -mavx256-split-unaligned-load":                "no target architecture",
		"gcc -O3 -march=x86-64 -mavx512f":                      "",
		"gcc -O3 -march=x86-64 -mavx2 -mno-avx":                "generic target: -march=x86-64",
		"gcc -O3 -march=armv8-a -mcpu=neoverse-v2":             "generic target: -march=armv8-a",
		"gcc -O3 -xHost": "no target architecture",
		"gcc -O3 -mavx2 -fno-tree-loop-vectorize -ftree-vectorize":                 "not vectorised: -fno-tree-loop-vectorize",
		"gcc -O3 -mavx2 -ftree-loop-vectorize -fno-tree-vectorize":                 "",
		"GNU C17 11.4.0 -O2 -mavx2 -ftree-vectorize":                               "",
		"clang version 17.0.6 /opt/intel/bin/clang -g -march=native":               "not optimised: no -O flag",
		"clang version 17.0.6 -O -march=native":                                    "little optimised: -O",
		"clang version 10.0.1 -O -march=native":                                    "",
		"clang version 11.0.1 -O2 -march=native":                                   "",
		"flang-new -g -march=native":                                               "not optimised: no -O flag",
		"F90 Flang - 1.5 2017-05-01":                                               "",
		"AMD clang version 17.0.6 (CLANG: AOCC_5.1.0) /bin/clang -g -march=znver4": "",
		"F90 AOCCAOCC_5.1.0 '+flang -march=native -O0'":                            "not optimised: -O0",
		"Intel(R) Fortran Intel(R) 64 Compiler Classic -g -xHost":                  "not optimised: -g without -O",
		"ifort -debug -xHost":                                                      "not optimised: -debug without -O",
		"ifort -g -g0 -xHost":                                                      "",
		"ifort -g -fast":                                                           "",
		"ifx -g -O -xHASWELL":                                                      "",
		"icc -O3 -xMIC-AVX512":                                                     "",
		"icx -O3 -xGRANITERAPIDS":                                                  "",
		"icx -O3 -axCORE-AVX2 -x c++":                                              "",
		"icx -O3 -x c++":                                                           "no target architecture",
		"icc -O3 -xSSE2":                                                           "generic target: -xSSE2",
		"icc -O3 -xHost -no-vec -vec-report2":                                      "not vectorised: -no-vec",
		"'--intel -x host -g":                                                      "not optimised: -g without -O",
		"clang based Intel(R) oneAPI DPC++/C++ Compiler 2024.0.0 -xHost":           "",
		"nvfortran -g":                                                             "not optimised: -g without -O",
		"nvfortran -gopt":                                                          "",
		"nvc -g -fast":                                                             "",
		"nvc++ -O":                                                                 "not vectorised: -O",
		"nvc -O3 -tp px":                                                           "generic target: -tp=px",
		"nvc -O3 -Mnovect":                                                         "not vectorised: -Mnovect",
		"nvfortran 24.3-0 64-bit target on x86-64 Linux -tp haswell":               "",
		"Cray Fortran : Version 17.0.0 -h omp":                                     "",
		"Cray Fortran : Version 17.0.0 -g":                                         "not optimised: -g without -O",
		"crayftn -O 0":                                                             "not optimised: -O0",
		"crayftn -O3 -h vector0":                                                   "not vectorised: -hvector0",
		"Cray clang version 17.0.0 -march=znver3":                                  "not optimised: no -O flag",
		"Arm C/C++/Fortran Compiler version 24.04 -mcpu=native":                    "not optimised: no -O flag",
		"armflang -Ofast":                                                          "no target architecture",
		"othercc -g -march=native":                                                 "",
	} {
		db.given("functions", "function, max_thread_s, compiler_options", "'f', 1.01, "+sqltext.Quote(options))
		if got := fmt.Sprint(db.rows(all)); got != "["+want+"]" {
			t.Errorf("%s gives %s, want [%s]", options, got, want)
		}
	}
	db.given("functions", "function, max_thread_s, compiler_options", "'cold', 0.99, 'gcc -O0'")
	db.want(all)
}
