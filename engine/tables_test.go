package engine_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

// The expected figures are sums over the cells of the five sample tables.
func TestSampleTables(t *testing.T) {
	db := loaded(t, fixture.Tables())
	db.want("SELECT report, count(*), sum(time_s), sum(sync_s), sum(instances) FROM regions GROUP BY ALL ORDER BY 1",
		"gromacs|46|48.9729|8.5401|187619", "openradioss|28|1531.0944|199.9842|4160002", "picongpu|56|423.1184|70.0453|503665")
	db.want("SELECT count(*), sum(coverage_pct) FROM functions WHERE report = 'comd'", "31|99.98")
	db.want("SELECT count(*), sum(coverage_pct) FROM loops WHERE report = 'comd'", "23|69.85")
	db.want(`SELECT workers, count(*), sum(coverage_pct) FROM loops JOIN runs USING (app, report, run)
		WHERE report = 'md-scaling' AND workers IN (2, 96) GROUP BY ALL ORDER BY 1`, "2|18|98.82", "96|18|82.94")
	db.want("SELECT list(workers ORDER BY run_index) FROM runs WHERE report = 'md-scaling'", "[2, 4, 8, 16, 32, 64, 96]")
	db.want("SELECT threads FROM runs WHERE report = 'openradioss'", "4")
	db.want(`SELECT count(*) FROM runs JOIN (VALUES ('gromacs', 0, 54.1, 54.4), ('openradioss', 0, 1760, 1800), ('picongpu', 0, 471, 473),
		('comd', 0, 10.05, 10.15), ('md-scaling', 0, 436.3, 436.7), ('md-scaling', 6, 12.75, 12.85)) v(report, run_index, low, high)
		USING (report, run_index) WHERE wall_estimated AND wall_s BETWEEN low AND high`, "6")
	db.want("SELECT DISTINCT short_name FROM regions WHERE symbol LIKE '_ZNK8picongpu13currentSolver7Deposit%'", "picongpu::currentSolver::Deposit")
	db.want("SELECT count(*) FROM audit() WHERE severity = 'error'", "0")
}

func TestNesting(t *testing.T) {
	db := loaded(t, fixture.Tables("comd"))
	db.want("SELECT loop_id, parent_loop_id, depth FROM loops WHERE loop_id BETWEEN 83 AND 87 ORDER BY 1",
		"83|NULL|1", "84|NULL|1", "85|83|2", "86|85|3", "87|86|4")
	db.want("SELECT loop_id FROM loops WHERE parent_loop_id IN (77, 99) AND loop_id IN (78, 79, 80, 98) ORDER BY 1", "78", "79")
	db.want("SELECT coverage_pct, inclusive_pct FROM loops WHERE loop_id = 83", "0.02|60.87")
}

func TestShiftedEfficiencies(t *testing.T) {
	db := loaded(t, fixture.Tables("md-scaling"))
	const loops = " FROM loops JOIN runs USING (app, report, run) WHERE "
	db.want("SELECT reported_efficiency, reported_potential_pct"+loops+"loop_id = 22 AND workers = 96", "0.57|4.99")
	db.want("SELECT loop_id, list(workers ORDER BY workers)"+loops+"loop_id IN (11, 13, 34, 36) AND reported_efficiency IS NOT NULL GROUP BY 1 ORDER BY 1",
		"11|[32]", "13|[64]", "34|[32, 64, 96]", "36|[64, 96]")
	db.want("SELECT count(*) > 0 FROM notices WHERE message LIKE '%shift%'", "true")
}

// figures returns what a database holds, less where it came from.
func (db database) figures() (rows []string) {
	db.t.Helper()
	for _, table := range []string{"functions", "loops", "regions"} {
		rows = append(rows, db.rows("SELECT * EXCLUDE (report, origin_file, origin_line, extra) FROM "+table+" ORDER BY ALL")...)
	}
	return append(rows, db.rows("SELECT run, workers, wall_s FROM runs ORDER BY ALL")...)
}

func cells(markdown string) (table madeup.Table) {
	for line := range strings.Lines(markdown) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "|") && !strings.HasPrefix(line, "|---") {
			row := strings.Split(strings.TrimSuffix(line[1:], "|"), "|")
			for i := range row {
				row[i] = strings.TrimSpace(row[i])
			}
			table = append(table, row)
		}
	}
	return table
}

func TestFormsOfATable(t *testing.T) {
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	forms := map[string]func(string) string{
		"CRLF":            replace("\n", "\r\n"),
		"CR":              replace("\n", "\r"),
		"byte-order mark": func(s string) string { return "\ufeff" + s },
		"blank rows":      replace("\n", "\n\n"),
		"prose": func(s string) string {
			return "# Results\n\nSee below, for 2 | 4 threads.\n\n" + s + "\n\nThat is all.\n"
		},
		"no separator row": func(s string) string { return regexp.MustCompile(`(?m)^[|-]+\n`).ReplaceAllString(s, "") },
		"no outer pipes":   func(s string) string { return regexp.MustCompile(`(?m)^\| ?| ?\|$`).ReplaceAllString(s, "") },
		"no-break spaces":  replace(" ", "\u00a0"),
		"letter case":      replace("Coverage", "COVERAGE", "walltime sum", "Walltime Sum", "Nb Threads", "nb threads"),
		"typeset":          replace(" - ", " – ", "...", "…"),
		"a row of totals": func(s string) string {
			table := cells(s)
			return append(table, append([]string{"Total", "", "", "0"}, slices.Repeat([]string{"520"}, len(table[len(table)-1])-4)...)).CSV(',')
		},
		"tabs":       func(s string) string { return cells(s).CSV('\t') },
		"commas":     func(s string) string { return cells(s).CSV(',') },
		"semicolons": func(s string) string { return cells(s).CSV(';') },
		"HTML":       func(s string) string { return cells(s).HTML() },
		"xlsx":       func(s string) string { text, _ := cells(s).XLSX(); return text },
		"UTF-16": func(s string) string {
			var b []byte
			for _, unit := range utf16.Encode([]rune("\ufeff" + s)) {
				b = append(b, byte(unit), byte(unit>>8))
			}
			return string(b)
		},
	}
	for _, name := range []string{"comd", "gromacs", "md-scaling"} {
		clean, want := fixture.Read(t, fixture.Tables(name)), loaded(t, fixture.Tables(name)).figures()
		for form, save := range forms {
			t.Run(name+"/"+form, func(t *testing.T) {
				if diff := cmp.Diff(want, loaded(t, fixture.File(t, name+".txt", save(clean))).figures()); diff != "" {
					t.Error(diff[:min(len(diff), 1500)])
				}
			})
		}
	}
}

func TestColumnsInAnyOrder(t *testing.T) {
	table := madeup.Random(1, 1, 12, 3).LoopsTable()
	want := loaded(t, fixture.File(t, "a", table.Markdown())).figures()
	for _, row := range table {
		slices.Reverse(row)
	}
	if diff := cmp.Diff(want, loaded(t, fixture.File(t, "a", table.Markdown())).figures()); diff != "" {
		t.Error(diff)
	}
}

func TestUnknownHeaderIsKept(t *testing.T) {
	db := loaded(t, fixture.File(t, "a", "Name\tModule\tCoverage (%)\tJoules\nf\tapp\t100\t7.5\n"))
	db.want("SELECT function, extra['Joules'], time_s, max_thread_s FROM functions", "f|7.5|NULL|NULL")
}

func TestUnreadableCell(t *testing.T) {
	for _, cell := range []string{"3x.2", "1e999", "-4"} {
		dir := fixture.Write(t, madeup.Files{
			"bad.md":  strings.Replace(fixture.Read(t, fixture.Tables("comd")), "| 17.15 |", "| "+cell+" |", 1),
			"good.md": fixture.Read(t, fixture.Tables("gromacs")),
		})
		db := open(t, engine.Options{})
		_, err := db.Load(t.Context(), engine.LoadOptions{}, dir)
		wantError(t, err, "bad.md:9:", `column "Coverage run_0 (%)"`, cell)
		db.want("SELECT report FROM reports UNION SELECT report FROM functions", "good")
	}
}

func TestUnreadableFirstRowIsNoHeader(t *testing.T) {
	for _, table := range []string{"Name|Module|Coverage (%)\nf|a|3x.2\ng|a|40\n", "Name|Module|Coverage (%)|GFLOPS\nf|a|x|x\ng|a|40|1\n"} {
		wantRefusal(t, fixture.File(t, "bad", table), "bad:2:", "is not a number")
	}
}

func TestSeveralTablesMakeOneReport(t *testing.T) {
	const regions = "start addr|walltime sum (s)|any sync average per thread time (s)|global speedup if perfectly balanced\nexec:0x1|6|2|1.247\n"
	tree := fixture.Read(t, fixture.Tables("comd"))
	for _, args := range [][]string{
		{fixture.File(t, "both.txt", "Regions:\n\n"+regions+"\n\nAnd functions:\n\n"+tree)},
		{"both=" + fixture.File(t, "a", regions), "both=" + fixture.File(t, "b", tree)},
	} {
		loaded(t, args...).want("SELECT report, run, functions, loops, regions FROM overview()", "both|run_0|31|23|1")
	}
	// Runs of 10 s and of 54 s are not one run.
	loaded(t, "both="+fixture.Tables("comd"), "both="+fixture.Tables("gromacs")).want("SELECT functions, regions FROM overview() ORDER BY 1", "0|46", "31|0")
}

func TestRegionsPageWithSpans(t *testing.T) {
	var head, labels string
	for _, title := range []string{"start addr", "function name", "source location"} {
		head += `<th rowspan="2">` + title + "</th>"
	}
	for _, title := range []string{"requested parallelism", "walltime sum (s)", "any sync average per thread time (s)", "global speedup if perfectly balanced"} {
		head, labels = head+`<th colspan="2">`+title+"</th>", labels+"<th>few</th><th>many</th>"
	}
	row := "<td>" + strings.Join(strings.Fields("app:0x10 f&lt;int&gt; f.c:3 2 8 40 16 10 4 1.250 1.250"), "</td><td>") + "</td>"
	db := loaded(t, fixture.File(t, "page", fmt.Sprintf("<html><body><table><tr>%s</tr><tr>%s</tr><tr>%s</tr></table></body></html>", head, labels, row)))
	// wall = sync * 1.25 / 0.25
	db.want("SELECT run, threads, function, time_s, sync_s, round(wall_s) FROM regions JOIN runs USING (app, report, run) ORDER BY run_index",
		"few|2|f<int>|40|10|50", "many|8|f<int>|16|4|20")
}

func TestPrOMPT(t *testing.T) {
	const file = `module_name_offset,parent_reg_module_name_offset,level,ancestor_thread_num,invoker,parallel_or_teams,requested_parallelism,sync_time_sum,wait_time_sum,parallelism_overhead,time_sum,time_min,time_max,nb_instances,fct_name,src_file_line
ALL,,,,,,,,,,1.216692
/home/a/app:0x12ab,,0,0,runtime,parallel,4,0.557261624,0.469827878,29.477169,0.472621396,0.000001,0.002,250000,main,/src/main.c:12
`
	// The sums over four threads become means.
	loaded(t, fixture.File(t, "par_regions.csv", file)).want(
		"SELECT module, address, file, line, time_s, sync_s, wait_s, instances, wall_s, wall_estimated FROM regions JOIN runs USING (app, report, run)",
		"app|0x12ab|main.c|12|0.472621|0.139315|0.117457|250000|1.216692|false")
}
