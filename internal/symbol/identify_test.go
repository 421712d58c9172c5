package symbol_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/symbol"
)

type fn = symbol.Function

// spellings has the ways in which compilers write a function and its bodies, by the name in its key.
var spellings = map[string][]string{
	"step": {
		"step", "step._omp_fn.0", "step._omp_cpyfn.2", "step$_omp_fn$0", "step._omp_fn.1.constprop.0",
		"step.omp_outlined", "step.omp_outlined_debug__.4", "step.omp_outlined.omp_outlined.2",
		"step.omp_outlined.omp.reduction.reduction_func", "step.extracted.12", "step.DIR.OMP.PARALLEL.2.split.split25",
		"L_step_53__par_loop0_2.0", "L_step_53__par_region1_2_7", "__nv_step_F1L88_2", "nvkernel_step_F1L88_2",
		"__omp_offloading_fd02_6a1f_step_l25", "__omp_offloading_47_69b5_step_l25_omp_outlined_omp_outlined.kd",
		"step__cray$mt$p0001", "step$$OL$$1", "step@OL@1@OL@2", "__xl_step_l12_OL_1", "step#omp_loop_0",

		"step_", "step_._omp_fn.0", "step_..omp_par", "step_..omp_par.2..omp_par", "L_step__12__par_loop0_2_1",
		"step_.DIR.OMP.PARALLEL.LOOP.21.split17", "__nv_step__PARALLEL_F1L594_2", "__nv_step__F1L5_2_",
		"__nv___nv_step__F1L19_1_F1L21_2", "step_$ck_L45_1", "step_$ck_L45_1_cce$noloop$form",

		"__grid_MOD_step", "__grid_MOD_step._omp_fn.3", "__grid.impl_MOD_step", "__grid_NMOD_step", "grid_mp_step_",
		"grid_mp_step_.DIR.OMP.PARALLEL.2", "L_grid_mp_step__8__par_region0_2_0", "_QMgridPstep", "_QPstep",
		"_QMgridSimplPstep..omp_par", "step$grid_", "step$grid_$ck_L9_2", "module_mp_rain_mp_step_",

		"_QMgridFhostPstep", "_QFPstep", "host_IP_step_", "grid_mp_host_IP_step_", "step$host$grid_",
	},
	"ns::step(int)": {
		"_ZN2ns4stepEi", "_ZN2ns4stepEi._omp_fn.0", "_ZN2ns4stepEi.omp_outlined", "_ZN2ns4stepEi..omp_par",
		"_ZN2ns4stepEi.DIR.OMP.PARALLEL.2", "ns::step(int) (.omp_outlined)", "L__ZN2ns4stepEi_39__par_loop0_2.6",
		"__nv__ZN2ns4stepEi_F1L35_20", "__omp_offloading_10_2b__ZN2ns4stepEi_l7", "_ZN2ns4stepEi$$OL$$1",
	},
	"MAIN__": {
		"MAIN__", "MAIN_", "_QQmain", "MAIN__._omp_fn.0", "__nv_MAIN__F1L25_1", "L_MAIN___9__par_loop0_2_0",
		"__omp_offloading_47_69b597__QQmain_l25..omp_par",
	},
}

func TestEveryCompilersSpelling(t *testing.T) {
	for own, printed := range spellings {
		short, _, _ := strings.Cut(own, "(")
		for _, name := range printed {
			wantIdentities(t, symbol.SourceNames, []fn{{Name: symbol.Readable(name)}}, "exe:"+own+" "+short)
		}
	}
}

// wantIdentities takes a key and a short name for each function, and tries them in both orders.
func wantIdentities(t *testing.T, spelling symbol.Spelling, functions []fn, want ...string) {
	t.Helper()
	for range 2 {
		var got []string
		for i, identity := range symbol.Identify(functions, spelling) {
			if identity.Short == "" {
				identity.Short = symbol.Short(functions[i].Name)
			}
			got = append(got, identity.Key+" "+identity.Short)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+v\ngot  %q\nwant %q", functions, got, want)
			return
		}
		slices.Reverse(functions)
		slices.Reverse(want)
	}
}

func TestNamesThatOnlyLookAlike(t *testing.T) {
	for _, f := range []fn{
		{Name: "foo_mp_bar"}, {Name: "vec_mod_add"}, {Name: "VEC_MOD_add"}, {Name: "__mod_timer"}, {Name: "L_norm_2"},
		{Name: "__nv_sqrt"}, {Name: "Init_"}, {Name: "init__"}, {Name: "at::add_"}, {Name: "fusion.1"}, {Name: "RESID"},
		{Name: "init_", File: "a.c"}, {Name: "foo_mp_bar_", File: "a.cpp"}, {Name: "add_", File: "a.py"},
		{Name: "dbcsr_mp_make_env", File: "dbcsr.F"}, {Name: "grid_step", File: "grid.f90"},
	} {
		wantIdentities(t, symbol.SourceNames, []fn{f}, "exe:"+f.Name+" "+f.Name)
	}
	for _, spelling := range []symbol.Spelling{symbol.SourceNames, symbol.LinkerNames} {
		wantIdentities(t, spelling, []fn{{Name: "init"}, {Name: "init_"}, {Name: "init_._omp_fn.0"}},
			"exe:init init", "exe:init_ init_", "exe:init_ init_")
	}
	wantIdentities(t, symbol.SourceNames, []fn{{Name: "init", File: "a.c"}, {Name: "init", Symbol: "init_"}},
		"exe:init init", "exe:init_ init")
}

func TestSourceNamesJoinTheirBodies(t *testing.T) {
	for _, functions := range [][]fn{
		{{Name: "step"}, {Name: "step_._omp_fn.0"}},
		{{Name: "STEP", File: "a.F90"}, {Name: "step.3", File: "a.F90"}},
		{{Name: "step", File: "a.f90", Cost: 1}, {Name: "__grid_MOD_step._omp_fn.0", File: "a.f90", Cost: 1}},
		{{Name: "step", Symbol: "grid_step_"}, {Name: "__nv_grid_step__F1L5_1"}},
		{{Name: "step", File: "grid.f90"}, {Name: "__nv_grid_step__F1L5_1"}},
		{{Name: "step", Symbol: "MAIN__"}, {Name: "MAIN__._omp_fn.0"}},
		{{Name: "grid_mp_step", Symbol: "grid_mp_step_"}, {Name: "grid_mp_step_.extracted"}},
	} {
		wantIdentities(t, symbol.SourceNames, functions, "exe:step step", "exe:step step")
	}
}

func TestRoutinesOfOneNameInTwoModules(t *testing.T) {
	for _, functions := range [][]fn{
		{{Name: "__air_MOD_init"}, {Name: "__sea_MOD_init"}, {Name: "__sea_MOD_init._omp_fn.0"}},
		{
			{Name: "init", Symbol: "air_mp_init_"}, {Name: "init", Symbol: "sea_mp_init_"},
			{Name: "sea_mp_init_.extracted"},
		},
		{{Name: "init", File: "air.F"}, {Name: "init", File: "sea.F"}, {Name: "init._omp_fn.0", File: "sea.F"}},
	} {
		for i := range functions {
			functions[i].Cost = 1
		}
		wantIdentities(t, symbol.SourceNames, functions,
			"exe:air::init init", "exe:sea::init init", "exe:sea::init init")
	}
	wantIdentities(t, symbol.SourceNames, []fn{{Name: "__air_MOD_init", Cost: 50}, {Name: "__sea_MOD_init", Cost: 0.1}},
		"exe:init init", "exe:sea::init init")
	wantIdentities(t, symbol.LinkerNames, []fn{{Name: "__air_MOD_init"}, {Name: "_QMseaPinit"}},
		"exe:air_init init", "exe:sea_init init")
	wantIdentities(t, symbol.LinkerNames, []fn{{Name: "air_init_"}}, "exe:air_init air_init")
	wantIdentities(t, symbol.LinkerNames, []fn{{Name: "__a_b_MOD_c"}, {Name: "__a_MOD_b_c"}},
		"exe:a_b::c c", "exe:a::b_c b_c")
}

func TestBodiesWithoutAnOwner(t *testing.T) {
	body := fn{Name: ".omp_outlined..3", File: "a.c", First: 20, Last: 25}
	step := fn{Name: "step", File: "a.c", First: 10, Last: 30}
	byPlace := "exe:.omp_outlined. at a.c:20 .omp_outlined..3"
	wantIdentities(t, symbol.SourceNames, []fn{body, step}, "exe:step step", "exe:step step")
	wantIdentities(t, symbol.SourceNames, []fn{body, {Name: "step", File: "b.c", First: 10, Last: 30}},
		byPlace, "exe:step step")
	wantIdentities(t, symbol.SourceNames, []fn{body, step, {Name: "inlined", File: "a.c", First: 10, Last: 12}},
		byPlace, "exe:step step", "exe:inlined inlined")
}

func TestExecutablesOfARun(t *testing.T) {
	for _, c := range []struct {
		costs map[string]float64
		want  string // the keys of the modules, in the order of their names
	}{
		{map[string]float64{"ocean-v2": 100}, "exe"},
		{map[string]float64{"python3.9": 30, "libm.so.6": 70}, "libm exe"},
		{map[string]float64{"atmos": 50, "ocean": 50}, "atmos ocean"},
		{map[string]float64{"atmos": 3, "ocean": 97}, "atmos ocean"},
		{map[string]float64{"atmos": 0.5, "libm.so.6": 99, "ocean": 0.5}, "atmos libm ocean"},
		{map[string]float64{"ocean": 30, "orted": 10, "sh": 60}, "exe orted sh"},
		{map[string]float64{"ocean": 30, "orted": 70}, "exe orted"},
		{map[string]float64{"ocean": 90, "python3": 10}, "exe python3"},
		{map[string]float64{"libm.so.6": 97, "ocean": 1, "python3": 2}, "libm exe python3"},
		{map[string]float64{"ocean": 99.5, "stamp": 0.5}, "exe stamp"},
		{map[string]float64{"python3": 99.5, "stamp": 0.5}, "exe stamp"},
		{map[string]float64{"SYSTEM CALL": 40, "nvidia.ko": 40, "ocean": 20}, "system call nvidia.ko exe"},
		{map[string]float64{"[anon:jit]": 1, "a:b": 50, "exe": 50}, "[anon jit] a b ./exe"},
	} {
		var functions []fn
		for module, cost := range c.costs {
			functions = append(functions, fn{Module: module, Name: "main", Cost: cost})
		}
		slices.SortFunc(functions, func(a, b fn) int { return strings.Compare(a.Module, b.Module) })
		var keys []string
		for _, identity := range symbol.Identify(functions, symbol.SourceNames) {
			keys = append(keys, strings.TrimSuffix(identity.Key, ":main"))
		}
		if got := strings.Join(keys, " "); got != c.want {
			t.Errorf("%v gives %q, want %q", c.costs, got, c.want)
		}
	}
}

func FuzzIdentify(f *testing.F) {
	for _, printed := range spellings {
		for _, name := range printed {
			f.Add(name, "step", "a.f90")
		}
	}
	f.Fuzz(func(t *testing.T, name, linked, file string) {
		functions := []fn{{Name: symbol.Readable(name), Symbol: linked, File: file}, {Module: linked, Name: "step"}}
		for i, identity := range symbol.Identify(functions, symbol.SourceNames) {
			if _, own, _ := strings.Cut(identity.Key, ":"); own == "" && functions[i].Name != "" {
				t.Errorf("%+v has the key %q", functions[i], identity.Key)
			}
		}
	})
}
