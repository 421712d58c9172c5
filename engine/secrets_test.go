package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/schema"
)

// withSecrets returns an experiment of two runs that share a name, and differ only in their secrets.
func withSecrets(t *testing.T, first, second string) string {
	t.Helper()
	e := madeup.Solver()
	e.Flags += " -DAPI_TOKEN=" + first
	e.Runs[1] = e.Runs[0]
	e.Runs[0].Label = "app --token " + first
	e.Runs[1].Label = "app --token " + second + "b"
	files := e.Directory()
	for i, password := range []string{first, second} {
		folder := fmt.Sprint("shared/run_", i, "/")
		files[folder+"config.json"] = strings.ReplaceAll(`{"config": {
			"base_run_name": "same", "executable": "/opt/solver", "envv_GRID": "64", "envv_UNHEARD_OF": "PW",
			"run_command": "THING=PW <executable> -n 4 --password PW", "mpi_command": "mpirun -genv THING PW",
			"dataset": "https://bob:PW@host/in", "comments": "via bob:PW@proxy", "experiment_name": "x?token=PW"
		}}`, "PW", password)
		files[folder+"global_metrics.csv"] += "compilation_flags;;cc -Ddb.password=" + password + ";\n"
		files[folder+"env_node_1.txt"] = "OMP_PLACES=cores\nAWS_SECRET_ACCESS_KEY=hunter2\nHOME=/home/hunter2\n" +
			"OMP_API_TOKEN=hunter2\nKMP_URL=https://a:hunter2@b/\n"
	}
	return fixture.Write(t, files)
}

func (db database) wantNoSecret() {
	db.t.Helper()
	for _, table := range schema.Tables {
		db.want("SELECT t::VARCHAR FROM " + table.Name + " t WHERE t::VARCHAR LIKE '%hunter%'")
	}
}

func TestSecretsStayOut(t *testing.T) {
	t.Parallel()
	db := loaded(t, withSecrets(t, "hunter2", "hunter3"))
	db.wantNoSecret()
	db.want("SELECT DISTINCT env, command, mpi_command, dataset FROM runs",
		"{GRID=64, KMP_URL='https://<masked>@b/', OMP_API_TOKEN=<masked>, OMP_PLACES=cores, UNHEARD_OF=<masked>}|"+
			"THING=<masked> <executable> -n 4 --password <masked>|mpirun -genv THING <masked>|https://<masked>@host/in")
	db.want("SELECT run FROM runs ORDER BY run_index", "app --token <masked>", "app --token <masked>#2")
	db.want("SELECT count(DISTINCT config) FROM runs", "2")
	loaded(t, withSecrets(t, "hunter2", "hunter2")).want("SELECT count(DISTINCT config) FROM runs", "1")
}

func TestSecretsInATable(t *testing.T) {
	t.Parallel()
	db := loaded(t, fixture.File(t, "t.csv", "Name;Module;Coverage (%);Time (s);Remark\n"+
		"f;app;60;6;--password=hunter2\ng;app;40;4;as before\n"))
	db.want("SELECT extra['Remark'] FROM functions ORDER BY function", "--password=<masked>", "as before")
}

// unmasked returns a database with secrets in all its free text, as an older perfql left them.
func unmasked(t *testing.T) database {
	t.Helper()
	db := loaded(t, "old="+fixture.Write(t, madeup.Solver().Directory()))
	db.rows(`INSERT INTO notices (app, report, run, message)
			VALUES ('solver', 'old', 't1', 'run "x --token hunter2" is odd');
		INSERT INTO run_metrics VALUES ('solver', 'old', 't1', 'api_token', NULL, 'hunter2');
		UPDATE reports SET tags = MAP {'commit': 'ab12', 'password': 'hunter2'};
		UPDATE runs SET env = MAP {'DBPASS': '123456', 'GRID': '123456', 'THING': 'hunter2'},
			config = 'x --token hunter' || run,
			command = 'THING=hunter2 <executable>', mpi_command = 'mpirun -x A=hunter2 -n ' || workers,
			dataset = 'ftp://a:hunter2@b', comments = 'it''s' || chr(0) || ' --pass hunter2',
			experiment = 'a:hunter2@b', executable = 'solver --key=hunter2';
		UPDATE functions SET compiler_options = 'cc -O2 -DSECRET=hunter2',
			extra = MAP {'a': '1.5', 'b': '?pwd=hunter2'};
		UPDATE loops SET extra = MAP {'Password': 'hunter2'} WHERE loop_id = 1`)
	for _, table := range schema.Tables[1:] {
		db.rows("UPDATE " + table.Name + " SET run = 'x --token hunter' || run")
	}
	return db
}

func TestExportMasksWhatIsStored(t *testing.T) {
	t.Parallel()
	db := unmasked(t)
	for _, format := range []engine.Format{engine.CSV, engine.Parquet} {
		dir := t.TempDir()
		if err := db.Export(t.Context(), dir, format, false); err != nil {
			t.Fatal(err)
		}
		entries, err := os.ReadDir(dir)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range entries {
			if strings.Contains(fixture.Read(t, filepath.Join(dir, e.Name())), "hunter") {
				t.Errorf("%s has a secret", e.Name())
			}
		}
		back := loaded(t, dir)
		back.wantNoSecret()
		back.want("SELECT env, mpi_command FROM runs WHERE workers = 4",
			"{DBPASS=<masked>, GRID=123456, THING=<masked>}|mpirun -x A=<masked> -n 4")
		back.want("SELECT tags FROM reports", "{commit=ab12, password=<masked>}")
		back.want("SELECT DISTINCT extra FROM functions", "{a=1.5, b='?pwd=<masked>'}")
		back.want(`SELECT workers, count(*) FROM runs JOIN functions USING (report, run) WHERE config = run
			GROUP BY 1 ORDER BY 1`, "1|3", "4|4")
	}
}

func TestDiffOfMaskedValues(t *testing.T) {
	t.Parallel()
	db := unmasked(t)
	compare := func(old, next string) (changed, unknown []string) {
		c, err := db.Diff(t.Context(), engine.LoadOptions{}, old, next)
		if err != nil {
			t.Fatal(err)
		}
		if text := fmt.Sprint(c.Setup, c.Notes, c.Changes); strings.Contains(text, "hunter") {
			t.Errorf("a secret is in %s", text)
		}
		changed, lines := c.SplitSetup()
		for _, line := range lines {
			name, _, _ := strings.Cut(line, ":")
			unknown = append(unknown, name)
		}
		return changed, unknown
	}
	changed, unknown := compare("old", "old")
	want := []string{"command", "mpi_command", "dataset", "env DBPASS", "env THING", "flags"}
	if len(changed) > 0 || !slices.Equal(unknown, want) {
		t.Errorf("got %q as changed and %q as unknown, want none and %q", changed, unknown, want)
	}
	changed, _ = compare("old:x --token huntert1", "old:x --token huntert4")
	wantText(t, strings.Join(changed, "\n"), "mpi_command: mpirun -x A=<masked> -n 1 -> mpirun -x A=<masked> -n 4")
}
