package main

import (
	"compress/gzip"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/perfql/perfql/internal/fixture"
)

// Wherever the kill falls, the next command finds every row, each with its role.
func TestKillDuringMigration(t *testing.T) {
	t.Parallel()
	packed, err := gzip.NewReader(strings.NewReader(fixture.Read(t, fixture.Root("testdata", "formats", "1.duckdb.gz"))))
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(packed)
	if err != nil {
		t.Fatal(err)
	}
	const kills = 12
	start := time.Now()
	perfql(t, "query", "SELECT 1", "--write", "--db", fixture.File(t, "db", string(content)))
	took := time.Since(start)
	for i := range kills {
		db := fixture.File(t, "db", string(content))
		cmd := command(t, "query", "SELECT 1", "--write", "--db", db)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(took * time.Duration(i) / kills)
		_ = cmd.Process.Kill() // It may have ended.
		_ = cmd.Wait()
		const rows = "SELECT (SELECT count(role) FROM functions) + (SELECT count(*) FROM loops) + count(family) FROM reports"
		if n := number(t, db, rows); n != 7+130+3 {
			t.Errorf("after kill %d, there are %d rows", i, n)
		}
	}
}
