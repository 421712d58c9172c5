package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

func archive(t testing.TB, files madeup.Files, kind string) string {
	t.Helper()
	content, err := files.Archive(t.Context(), kind)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func (db database) wantExperiment(e madeup.Experiment) {
	db.t.Helper()
	for n, run := range e.Runs {
		total := 0.0
		for _, f := range run.Functions {
			total += f.Total()
		}
		var functions, loops []string
		for _, f := range slices.SortedFunc(slices.Values(run.Functions), func(a, b madeup.Function) int { return strings.Compare(a.Name, b.Name) }) {
			functions = append(functions, fmt.Sprintf("%s|%.4f", f.Name, 100*f.Total()/total))
			f.EachLoop(func(l madeup.Loop, parent *madeup.Loop) {
				above := "NULL"
				if parent != nil {
					above = fmt.Sprint(parent.ID)
				}
				loops = append(loops, fmt.Sprintf("%s|%d|%s|%s|%d|%v", f.Name, l.ID, above, f.File, l.First, slices.Max(l.Times)))
			})
		}
		where := fmt.Sprint(" JOIN runs USING (app, report, run) WHERE run_index = ", n)
		db.want("SELECT function, coverage_pct FROM functions"+where+" ORDER BY 1", functions...)
		db.want("SELECT function, loop_id, parent_loop_id, file, line_first, max_thread_s FROM loops"+where+" ORDER BY 1, 2", loops...)
	}
}

func TestStdinAndFS(t *testing.T) {
	e := madeup.Random(1, 2, 6, 2)
	for _, content := range []string{e.TreeTable().Markdown(), archive(t, e.Directory(), "tar.gz"), archive(t, e.Directory(), "zip")} {
		db := open(t, engine.Options{})
		db.load(engine.LoadOptions{Stdin: strings.NewReader(content)}, "-")
		db.wantExperiment(e)
	}
	fsys := fstest.MapFS{}
	for name, content := range e.Directory().Under("a/b") {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	db := open(t, engine.Options{})
	if _, err := db.LoadFS(t.Context(), fsys, engine.LoadOptions{}, "."); err != nil {
		t.Fatal(err)
	}
	db.want("SELECT report FROM reports", "a/b")
	db.wantExperiment(e)
}

func TestOddPaths(t *testing.T) {
	for _, name := range []string{`it's "x"`, "a#b?c%20d", "k=v", "[a]*{b}", "été ☃", `back\slash;$HOME`} {
		dir := fixture.Write(t, madeup.Solver().Directory().Under(name+"/"+name))
		options := engine.Options{Path: filepath.Join(dir, name, name+".db"), Mode: engine.Create}
		db := open(t, options)
		db.load(engine.LoadOptions{}, filepath.Join(dir, name, name))
		for _, format := range []engine.Format{engine.Parquet, engine.CSV} {
			export := filepath.Join(dir, name, name+string(format))
			if err := db.Export(t.Context(), export, format, false); err != nil {
				t.Fatal(err)
			}
			loaded(t, export).want("SELECT report, count(*) FROM runs GROUP BY 1", name+"|2")
		}
		db.close()
		if entries, _ := os.ReadDir(dir); len(entries) != 1 {
			t.Errorf("%s: left behind %v", name, entries)
		}
		open(t, engine.Options{Path: options.Path}).want("SELECT report FROM reports", name)
	}
}

func TestAbortedExperimentIsToldAndPassedOver(t *testing.T) {
	files := madeup.Solver().Directory().Under("runs/gcc")
	files["runs/aborted/shared/run_0/config.json"] = "{}"
	var notes string
	db := open(t, engine.Options{Notify: func(message string) { notes += message }})
	db.load(engine.LoadOptions{}, fixture.Write(t, files))
	db.want("SELECT report FROM reports", "runs/gcc")
	wantText(t, notes, "runs/aborted: aborted experiment")
}
