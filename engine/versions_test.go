package engine_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/schema"
)

const wallsByReport = "SELECT report, wall_s FROM runs ORDER BY 1"

// measure writes an experiment that is told from all others by its wall time, and returns its folder.
func measure(t testing.TB, folder string, wall float64) string {
	t.Helper()
	if err := repeats(wall).Directory().Save(folder); err != nil {
		t.Fatal(err)
	}
	return folder
}

func move(t testing.TB, from, to string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.Rename(from, to)); err != nil {
		t.Fatal(err)
	}
}

func newFile(t testing.TB) database {
	t.Helper()
	return open(t, engine.Options{Path: filepath.Join(t.TempDir(), "db"), Mode: engine.Create})
}

func (db database) export(folder string) string {
	db.t.Helper()
	if err := db.Export(db.t.Context(), folder, engine.Parquet, false); err != nil {
		db.t.Fatal(err)
	}
	return folder
}

func (db database) remove(names ...string) {
	db.t.Helper()
	if _, err := db.Remove(db.t.Context(), names...); err != nil {
		db.t.Fatal(err)
	}
}

func tags(pairs ...string) map[string]string {
	all := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		all[pair[0]] = pair[1]
	}
	return all
}

func TestReplaceUpdatesTheVersionWithThatContent(t *testing.T) {
	first, second := measure(t, t.TempDir(), 10), measure(t, t.TempDir(), 20)
	db := newFile(t)
	db.load(engine.LoadOptions{}, "n="+first)
	db.load(engine.LoadOptions{}, "n="+second)
	times := db.rows("SELECT report, loaded_at FROM reports ORDER BY 1")
	for _, arg := range []string{"n=" + first, "n@2=" + first, first} {
		db.load(engine.LoadOptions{Replace: true, Tags: tags("commit", "1")}, arg)
		db.want("SELECT report, wall_s, tags FROM runs JOIN reports USING (report) ORDER BY 1", "n|10|{commit=1}", "n@2|20|{}")
		db.want("SELECT report, loaded_at FROM reports ORDER BY 1", times...)
	}
}

func TestReplaceKeepsTagsAndApp(t *testing.T) {
	const facts = "SELECT app, tags, workers, wall_s FROM runs JOIN reports USING (report)"
	dir, db := t.TempDir(), newFile(t)
	db.load(engine.LoadOptions{App: "mine", Tags: tags("site", "lab", "processes", "8")}, measure(t, dir, 10))
	db.load(engine.LoadOptions{Replace: true}, dir)
	db.want(facts, "mine|{processes=8, site=lab}|8|10")
	db.load(engine.LoadOptions{Replace: true, Tags: tags("commit", "2")}, measure(t, dir, 11))
	db.want(facts, "mine|{commit=2, processes=8, site=lab}|8|11")
	db.load(engine.LoadOptions{Replace: true, App: "other", Tags: tags("processes", "", "site", "home")}, dir)
	db.want(facts, "other|{commit=2, site=home}|1|11")
}

// An application that only followed from the old content would be wrong for the new.
func TestReplaceDerivesTheAppAgain(t *testing.T) {
	db := newFile(t)
	db.load(engine.LoadOptions{}, "dir="+measure(t, t.TempDir(), 10), "table="+fixture.Tables("comd"))
	solver := fixture.Write(t, madeup.Solver().Directory())
	db.load(engine.LoadOptions{Replace: true}, "dir="+solver, "table="+fixture.Tables("picongpu"))
	db.want("SELECT DISTINCT report, app FROM runs ORDER BY 1", "dir|solver", "table|picongpu")
}

func TestTablesFromStdinAreUnrelated(t *testing.T) {
	db := newFile(t)
	for _, name := range []string{"comd", "gromacs", "comd", "picongpu"} {
		stdin := strings.NewReader(fixture.Read(t, fixture.Tables(name)))
		db.load(engine.LoadOptions{Stdin: stdin, Replace: name == "picongpu"}, "-")
	}
	db.want("SELECT report, functions, regions FROM overview() ORDER BY 1", "stdin|31|0", "stdin-2|0|46", "stdin-3|0|56")
}

func TestMovedReportCountsOnce(t *testing.T) {
	dir, db := t.TempDir(), newFile(t)
	db.load(engine.LoadOptions{}, measure(t, dir+"/old", 10))
	move(t, dir+"/old", dir+"/new")
	db.load(engine.LoadOptions{}, dir)
	db.want("SELECT report, parse_filename(path) FROM reports", "old|new")
	db.load(engine.LoadOptions{}, measure(t, dir+"/new", 11))
	db.want(wallsByReport, "old|10", "old@2|11")

	move(t, dir+"/new", dir+"/newer")
	if twin := db.load(engine.LoadOptions{}, "mine="+dir+"/newer").Reports[0].Twin; twin != "old@2" {
		t.Errorf("under a new NAME, it is a twin of %q", twin)
	}
	db.want(wallsByReport, "mine|11", "old|10", "old@2|11")
}

func TestCopiesAreTwins(t *testing.T) {
	file := fixture.File(t, "a.md", fixture.Read(t, fixture.Tables("comd")))
	dir := filepath.Dir(file)
	if err := errors.Join(os.Link(file, dir+"/hard.md"), os.Symlink(file, dir+"/soft.md")); err != nil {
		t.Fatal(err)
	}
	want := []engine.Loaded{{Name: "a", Args: []int{0}}, {Name: "hard", Args: []int{0}, Twin: "a"}}
	if diff := cmp.Diff(want, newFile(t).load(engine.LoadOptions{}, dir).Reports); diff != "" {
		t.Error(diff)
	}
}

func TestArchiveBesideItsFolderCountsOnce(t *testing.T) {
	files := repeats(10).Directory()
	for name, content := range map[string]madeup.Files{
		"x.tar.gz": files.Under("x"), "x.zip": files, "backup.tar": files.Under("x"),
	} {
		_, kind, _ := strings.Cut(name, ".")
		dir := fixture.Write(t, madeup.Files{name: archive(t, content, kind)})
		archiveFirst := newFile(t)
		archiveFirst.load(engine.LoadOptions{}, dir)
		measure(t, dir+"/x", 10)
		archiveFirst.load(engine.LoadOptions{}, dir)
		archiveFirst.want("SELECT wall_s FROM runs", "10")
		loaded(t, dir).want(wallsByReport, "x|10")
		loaded(t, "n="+dir).want(wallsByReport, "n/x|10")

		measure(t, dir+"/x", 11)
		loaded(t, dir).want("SELECT wall_s, report = 'x' FROM runs ORDER BY 1", "10|false", "11|true")
	}
}

func TestNamedFolderContinuesEachReport(t *testing.T) {
	db := newFile(t)
	night := func(name string, walls map[string]float64) {
		dir := t.TempDir()
		for below, wall := range walls {
			measure(t, dir+"/"+below, wall)
		}
		db.load(engine.LoadOptions{}, name+"="+dir)
	}
	night("n", map[string]float64{"a": 1, "b": 2})
	night("n", map[string]float64{"a": 3})
	night("n", map[string]float64{"c": 4})
	night("m", map[string]float64{"a": 5})
	night("m", map[string]float64{"a": 6, "b": 7})
	night("x", map[string]float64{"monday": 8})
	night("x", map[string]float64{"tuesday": 9})
	db.want(wallsByReport, "m|5", "m/b|7", "m@2|6", "n/a|1", "n/a@2|3", "n/b|2", "n/c|4", "x|8", "x@2|9")
}

func TestFilesOfOneStemAreNoVersions(t *testing.T) {
	dir := fixture.Write(t, madeup.Files{
		"a.md": fixture.Read(t, fixture.Tables("comd")), "a.txt": fixture.Read(t, fixture.Tables("gromacs")),
	})
	loaded(t, "n="+dir).want("SELECT report FROM reports ORDER BY 1", "n/a.md", "n/a.txt")
}

// A changed hash in the database shows whether the files were read: only then does the content seem new.
func TestTouchedFilesAreReadOnce(t *testing.T) {
	dir, db := measure(t, t.TempDir(), 10), newFile(t)
	db.load(engine.LoadOptions{}, "n="+dir)
	if err := os.Chtimes(dir+"/shared/run_0/config.json", time.Unix(1, 0), time.Unix(1, 0)); err != nil {
		t.Fatal(err)
	}
	db.load(engine.LoadOptions{}, dir)
	db.rows("UPDATE reports SET content_hash = 'other'")
	db.load(engine.LoadOptions{}, dir)
	db.want(wallsByReport, "n|10")
	db.load(engine.LoadOptions{}, measure(t, dir, 10))
	db.want(wallsByReport, "n|10", "n@2|10")
}

func TestVersionsPassThroughExports(t *testing.T) {
	source, central, archive := newFile(t), newFile(t), newFile(t)
	night := func(wall float64) {
		source.load(engine.LoadOptions{}, "n="+measure(t, t.TempDir(), wall))
	}
	pass := func() {
		central.load(engine.LoadOptions{}, source.export(t.TempDir()+"/ex"))
		archive.load(engine.LoadOptions{}, central.export(t.TempDir()+"/ex"))
	}
	night(1)
	night(2)
	pass()
	night(3)
	pass()
	archive.want(wallsByReport, "n|1", "n@2|2", "n@3|3")

	// The source keeps only the last night.
	night(4)
	source.remove("n@1", "n@2", "n@3")
	pass()
	archive.want(wallsByReport, "n|1", "n@2|2", "n@3|3", "n@4|4")
}

func TestAnotherMachinesVersionsStayApart(t *testing.T) {
	central, there := newFile(t), newFile(t)
	central.load(engine.LoadOptions{}, "n="+measure(t, t.TempDir(), 1))
	for _, wall := range []float64{10, 20} {
		there.load(engine.LoadOptions{}, "n="+measure(t, t.TempDir(), wall))
		central.load(engine.LoadOptions{}, there.export(t.TempDir()+"/ex"))
	}
	central.want(wallsByReport, "ex/n|10", "ex/n@2|20", "n|1")
}

func TestOldExportBringsNoStaleLatest(t *testing.T) {
	source := newFile(t)
	source.load(engine.LoadOptions{}, "n="+measure(t, t.TempDir(), 1))
	source.load(engine.LoadOptions{}, "n="+measure(t, t.TempDir(), 2))
	old := source.export(t.TempDir())
	source.remove("n@2")
	source.load(engine.LoadOptions{}, "n="+measure(t, t.TempDir(), 3))
	for _, temporary := range []bool{true, false} {
		central := newFile(t)
		central.load(engine.LoadOptions{}, source.export(t.TempDir()))
		central.load(engine.LoadOptions{Temporary: temporary}, old)
		central.want("SELECT report, wall_s, time_s FROM runs JOIN functions USING (report) ORDER BY 1", "n|1|1", "n@2|2|2", "n@3|3|3")
	}
}

func TestTagsAndAppApplyToAnExport(t *testing.T) {
	const facts = "SELECT DISTINCT f.app, tags, workers FROM runs JOIN functions f USING (app, report) JOIN reports USING (report)"
	source, central := newFile(t), newFile(t)
	source.load(engine.LoadOptions{Tags: tags("site", "lab")}, measure(t, t.TempDir(), 1))
	export := source.export(t.TempDir())
	central.load(engine.LoadOptions{App: "mine", Tags: tags("processes", "4")}, export)
	central.want(facts, "mine|{processes=4, site=lab}|4")
	central.load(engine.LoadOptions{Replace: true, Tags: tags("commit", "1")}, export)
	central.want(facts, "mine|{commit=1, processes=4, site=lab}|4")
	central.want("SELECT count(*) FROM runs", "1")
}

func TestTwoReportsOfOneLoadShareNoFamily(t *testing.T) {
	db, first, second := newFile(t), t.TempDir(), t.TempDir()
	measure(t, first+"/gcc/a", 1)
	db.load(engine.LoadOptions{}, "n="+first)
	measure(t, second+"/a", 2)
	measure(t, second+"/gcc/a", 3)
	db.load(engine.LoadOptions{}, "n="+second)
	db.want(wallsByReport, "n|1", "n/a|2", "n@2|3")
}

func TestArchiveContinuesItsFolder(t *testing.T) {
	db, dir := newFile(t), t.TempDir()
	db.load(engine.LoadOptions{}, measure(t, dir+"/r", 1))
	packed := madeup.Files{"r.tgz": archive(t, repeats(2).Directory().Under("r"), "tar.gz"), "r.zip": archive(t, repeats(2).Directory(), "zip")}
	if err := errors.Join(os.RemoveAll(dir+"/r"), packed.Save(dir)); err != nil {
		t.Fatal(err)
	}
	db.load(engine.LoadOptions{}, dir)
	db.want(wallsByReport, "r|1", "r@2|2")
}

func TestCorrectedOldVersionIsNotTheLatestElsewhere(t *testing.T) {
	source, central := newFile(t), newFile(t)
	source.load(engine.LoadOptions{}, "n="+measure(t, t.TempDir(), 1))
	source.load(engine.LoadOptions{}, "n="+measure(t, t.TempDir(), 2))
	central.load(engine.LoadOptions{}, source.export(t.TempDir()))
	source.load(engine.LoadOptions{Replace: true}, "n@prev="+measure(t, t.TempDir(), 3))
	central.load(engine.LoadOptions{}, source.export(t.TempDir()))
	central.want(wallsByReport, "n|1", "n@2|3", "n@3|2")
}

func TestImportKeepsOtherNamesApart(t *testing.T) {
	source, central, common := newFile(t), newFile(t), measure(t, t.TempDir(), 1)
	central.load(engine.LoadOptions{}, "nightly="+common)
	source.load(engine.LoadOptions{}, "base="+common)
	source.load(engine.LoadOptions{}, "base="+measure(t, t.TempDir(), 2))
	central.load(engine.LoadOptions{}, source.export(t.TempDir()))
	central.want(wallsByReport, "base|1", "base@2|2", "nightly|1")
}

// The first release stored a later version from an export under the export's name.
func TestImportGathersAStrayVersion(t *testing.T) {
	source, central := newFile(t), newFile(t)
	source.load(engine.LoadOptions{}, "n="+measure(t, t.TempDir(), 1))
	source.load(engine.LoadOptions{}, "n="+measure(t, t.TempDir(), 2))
	export := source.export(t.TempDir() + "/ex")
	central.load(engine.LoadOptions{}, export)
	for _, table := range schema.Tables {
		central.rows("UPDATE " + table.Name + " SET report = 'ex/n@2' WHERE report = 'n@2'")
	}
	central.rows("UPDATE reports SET family = 'ex/n' WHERE report = 'ex/n@2'")
	central.load(engine.LoadOptions{}, export)
	central.want(wallsByReport, "n|1", "n@2|2")
}

func TestSecretsInTagsAndExportsAreMasked(t *testing.T) {
	source, central := newFile(t), newFile(t)
	source.load(engine.LoadOptions{Tags: tags("api_token", "hunter2", "commit", "3f2a1c")}, measure(t, t.TempDir(), 1))
	source.want("SELECT tags FROM reports", "{api_token=<masked>, commit=3f2a1c}")

	// This is an export as the first release wrote it.
	export := t.TempDir()
	source.rows("UPDATE runs SET command = 'app --password=hunter2'")
	for _, table := range schema.Tables {
		source.rows("COPY " + table.Name + " TO " + sqltext.Quote(export+"/"+table.Name+".parquet"))
	}
	central.load(engine.LoadOptions{}, export)
	central.want("SELECT command FROM runs", "app --password=<masked>")
}

func TestFolderNamedLikeAVersion(t *testing.T) {
	dir, db := t.TempDir(), newFile(t)
	measure(t, dir+"/gcc", 1)
	measure(t, dir+"/gcc@2", 2)
	db.load(engine.LoadOptions{}, dir)
	measure(t, dir+"/gcc", 3)
	db.load(engine.LoadOptions{}, dir)
	const families = "SELECT report, family, version, wall_s FROM reports JOIN runs USING (report) ORDER BY 1"
	want := []string{"gcc|gcc|1|1", "gcc@2|gcc@2|1|2", "gcc@3|gcc|3|3"}
	db.want(families, want...)
	loaded(t, db.export(t.TempDir())).want(families, want...)
}

// No two exports share a version, a path or a number here.
func TestReplacedVersionsStayOneFamily(t *testing.T) {
	source, central := newFile(t), newFile(t)
	for _, wall := range []float64{1, 2, 3} {
		source.load(engine.LoadOptions{Replace: true}, "n="+measure(t, t.TempDir(), wall))
		central.load(engine.LoadOptions{}, source.export(t.TempDir()))
	}
	central.want(wallsByReport, "n|1", "n@2|2", "n@3|3")
}

func TestReplaceKeepsAnAppThatIsTheReportsName(t *testing.T) {
	db := newFile(t)
	db.load(engine.LoadOptions{App: "n"}, "n="+measure(t, t.TempDir(), 1))
	db.load(engine.LoadOptions{Replace: true}, "n="+measure(t, t.TempDir(), 2))
	db.want("SELECT app, wall_s FROM runs", "n|2")
}

func TestMoreFilesRefreshAndFewerDoNot(t *testing.T) {
	const analysed = "SELECT report, count(speedup_fully_vectorized) FROM loops GROUP BY 1"
	dir, db := fixture.Write(t, madeup.Solver().Directory()), newFile(t)
	elsewhere := t.TempDir() + "/RESULTS"
	move(t, dir+"/RESULTS", elsewhere)
	db.load(engine.LoadOptions{}, "n="+dir)
	db.want(analysed, "n|0")
	move(t, elsewhere, dir+"/RESULTS")
	db.load(engine.LoadOptions{}, dir)
	db.want(analysed, "n|2")
	move(t, dir+"/RESULTS", elsewhere)
	db.load(engine.LoadOptions{}, dir)
	db.want(analysed, "n|2")
}
