package exchange_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/perfql/perfql/engine/internal/exchange"
	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/internal/fixture"
)

// exported returns a database with one report, and a folder that it was exported to as CSV.
func exported(t *testing.T) (*script.Session, string) {
	t.Helper()
	session, err := loadInMemory(t, fixture.Tables("comd"))
	mustSucceed(t, err)
	dir := t.TempDir()
	mustSucceed(t, exchange.Export(t.Context(), session, dir, script.CSV, false))
	return session, dir
}

func write(t *testing.T, path, content string) {
	t.Helper()
	mustSucceed(t, os.WriteFile(path, []byte(content), 0o600))
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error with %q", err, part)
	}
}

// dropHashes makes a manifest like one of the first release.
func dropHashes(t *testing.T, dir string) {
	t.Helper()
	path := filepath.Join(dir, "_perfql.json")
	var fields map[string]json.RawMessage
	mustSucceed(t, json.Unmarshal([]byte(fixture.Read(t, path)), &fields))
	delete(fields, "xxh3")
	text, err := json.Marshal(fields)
	mustSucceed(t, err)
	write(t, path, string(text))
}

func TestEditedFileIsNeitherReplacedNorLoaded(t *testing.T) {
	t.Parallel()
	session, dir := exported(t)
	loops := filepath.Join(dir, "loops.csv")
	edited := strings.Replace(fixture.Read(t, loops), "comd", "mine", 1)
	write(t, loops, edited)
	before, err := filepath.Glob(dir + "/*")
	mustSucceed(t, err)

	wantError(t, exchange.Export(t.Context(), session, dir, script.CSV, false), "loops.csv is not from an export")
	after, err := filepath.Glob(dir + "/*")
	if err != nil || !slices.Equal(after, before) || fixture.Read(t, loops) != edited {
		t.Errorf("the folder has changed, and holds %q", after)
	}
	_, err = loadInMemory(t, dir)
	wantError(t, err, "loops.csv: it was changed")

	mustSucceed(t, os.Remove(filepath.Join(dir, "_perfql.json")))
	_, err = loadInMemory(t, dir)
	mustSucceed(t, err)
}

func TestFolderWithoutHashes(t *testing.T) {
	t.Parallel()
	session, dir := exported(t)
	exportAgain := func() error { return exchange.Export(t.Context(), session, dir, script.CSV, false) }
	dropHashes(t, dir)
	mustSucceed(t, exportAgain())

	dropHashes(t, dir)
	loops := filepath.Join(dir, "loops.csv")
	later := time.Now().Add(time.Hour)
	mustSucceed(t, os.Chtimes(loops, later, later))
	wantError(t, exportAgain(), "loops.csv is not from an export")

	header, _, _ := strings.Cut(fixture.Read(t, loops), "\n")
	write(t, loops, header+"\n")
	earlier := time.Now().Add(-time.Hour)
	mustSucceed(t, os.Chtimes(loops, earlier, earlier))
	wantError(t, exportAgain(), "loops.csv is not from an export")
}

func TestFoldersThatAreRefused(t *testing.T) {
	t.Parallel()
	session, dir := exported(t)
	export := func(format script.Format) error { return exchange.Export(t.Context(), session, dir, format, false) }
	wantError(t, export(script.JSON), "parquet or csv")
	mustSucceed(t, os.Mkdir(filepath.Join(dir, "runs.parquet"), 0o700))
	wantError(t, export(script.Parquet), "runs.parquet is not from an export")
	for manifest, want := range map[string]string{
		`{"format_version": 99}`: "has format 99",
		`{"format": "xml"}`:      `no format "xml"`,
		`{`:                      "_perfql.json: unexpected EOF",
	} {
		write(t, filepath.Join(dir, "_perfql.json"), manifest)
		wantError(t, export(script.CSV), want)
	}
}

func TestSecretsAreMaskedInBothDirections(t *testing.T) {
	t.Parallel()
	session, dir := exported(t)
	mustSucceed(t, session.Store().Exec(t.Context(), `UPDATE runs SET run = 'x --token hunter2',
		env = MAP {'THING': 'hunter2'}, comments = 'via bob:hunter2@proxy', dataset = 'harmless'`))
	mustSucceed(t, exchange.Export(t.Context(), session, dir, script.CSV, false))
	runs := filepath.Join(dir, "runs.csv")
	text := fixture.Read(t, runs)
	if strings.Contains(text, "hunter2") || !strings.Contains(text, "harmless") {
		t.Errorf("the export holds %s", text)
	}

	// An older perfql exported secrets as they were.
	write(t, runs, strings.Replace(text, "harmless", "ftp://a:hunter2@b", 1))
	dropHashes(t, dir)
	back, err := loadInMemory(t, dir)
	mustSucceed(t, err)
	got, err := back.Strings(t.Context(), "SELECT dataset FROM runs")
	if err != nil || !slices.Equal(got, []string{"ftp://<masked>@b"}) {
		t.Errorf("got %q, %v", got, err)
	}
}
