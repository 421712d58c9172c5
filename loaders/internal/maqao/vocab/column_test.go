package vocab

import (
	"testing"
)

func TestParseHeader(t *testing.T) {
	for _, c := range []struct {
		header     string
		field      field
		label, key string
	}{
		{"inc_time_p", fCoverageInc, "", "inc_time_p"},
		{"Loop\n ID", fLoopID, "", "Loop ID"},
		{"Exclusive Coverage run 4 (%)", fCoverageExc, "run 4", "Exclusive Coverage (%)"},
		{"(r0) Potential Speed-Up (%)", fPotential, "r0", "Potential Speed-Up (%)"},
		{"Coverage (% app. time)", fCoverage, "", "Coverage (% app. time)"},
		{"Time [sec]", fVagueTime, "", "Time [sec]"},
		{"Time (ms)", unknown, "", "Time (ms)"},
		{"med (Coverage) (%)", fCoverage, "", "med (Coverage) (%)"},
		{"max (Coverage) (%)", unknown, "", "max (Coverage) (%)"},
		{"Module size", unknown, "", "Module size"},
	} {
		got := parseHeader(c.header)
		if got.field != c.field || got.label != c.label || got.key != c.key {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestSeparated(t *testing.T) {
	for text, want := range map[string]string{
		"Notes\n| Name | **Coverage (%)** |\n": "|",
		"loop_id;time_p\nName\tCoverage\n":     ";\t",
		",Walltime sum (s)":                    ",",
		"+ 1.1 - Experiment Summary +":         "|",
		"coverage, as we said, is low":         "",
		"name,module":                          "",
	} {
		got := string(Separated(text))
		if got != want {
			t.Errorf("Separated(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestMayBePage(t *testing.T) {
	for text, want := range map[string]bool{
		"<tr><th> Loop id</th>": true, "<th>Coverage r0 (%)</th>": true, "<table id=_tab_global_metrics>": true,
		"<th>Coverage</th>": false,
	} {
		if MayBePage(text) != want {
			t.Errorf("MayBePage(%q) is not %v", text, want)
		}
	}
}

func TestParseSource(t *testing.T) {
	for _, c := range []struct {
		text       string
		ofFunction bool
		want       string
	}{
		{"dir/a.c:3-9 [...]", false, "a.c 3 9"},
		{"a.c:3", false, "a.c 3 3"},
		{"a.c:0-0", false, "a.c - -"},
		{"??:1", false, " - -"},
		{"a.c:8-9,b.h:1-3, a.c:1-2,c", false, "a.c 1 9"},
		{"b.h:1-50,vector:1-90,a.c:3-4", false, "vector 1 90"},
		{"b.h:1-50,vector:1-90,a.c:3-4", true, "a.c 3 4"},
	} {
		source, _ := parseSource(c.text, c.ofFunction)
		want(t, c.want, source.File, source.LineFirst, source.LineLast)
	}
}
