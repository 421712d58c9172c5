package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/sqltext"
)

// held starts perfql on statements, and returns once they have run. It goes on holding the database until kill.
func held(t *testing.T, db, statements string, args ...string) (pid int, kill func()) {
	t.Helper()
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	script := statements + "; CREATE TEMP TABLE waiting AS FROM read_csv(" + sqltext.Quote(pipe) + ")"
	cmd := command(t, append([]string{"query", script, "--db", db}, args...)...)
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		// This fails until the last statement has the pipe open.
		if w, err := os.OpenFile(pipe, os.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
			return cmd.Process.Pid, func() {
				_ = cmd.Process.Kill()
				_ = cmd.Wait()
				_ = w.Close()
			}
		}
	}
	t.Fatal("the statements did not finish")
	return 0, nil
}

// inFolder runs a shell script in dir, which must succeed, and returns all that it printed.
func inFolder(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = slices.Concat(command(t).Env, []string{"TABLES=" + fixture.Tables(), "COMD=" + fixture.Tables("comd")})
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// useLog makes perfql commit to the log, as other clients do and its first release did.
const useLog = "SET checkpoint_threshold = '1GB'; "

const countLogged = "SELECT count(*) FROM duckdb_tables() WHERE table_name = 'logged'"

// killedWithLog returns a folder with db, a log that makes the table logged, and an older backup of db.
func killedWithLog(t *testing.T, more string) string {
	t.Helper()
	dir := t.TempDir()
	inFolder(t, dir, `perfql load a="$COMD" --db db; cp db backup; perfql load b="$COMD" --db db`)
	_, kill := held(t, dir+"/db", useLog+"CREATE TABLE logged AS SELECT 1 AS n"+more, "--write")
	kill()
	time.Sleep(20 * time.Millisecond) // the times of files advance in steps
	return dir
}

func TestCommitsAreInTheFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	inFolder(t, dir, `perfql load a="$COMD" --db db`)
	_, kill := held(t, dir+"/db", "CREATE TABLE mine AS FROM range(5); DELETE FROM mine WHERE range = 4", "--write")
	kill()
	inFolder(t, dir, "test ! -s db.wal; cp db alone")
	if n := number(t, dir+"/alone", "SELECT count(*) FROM mine"); n != 4 {
		t.Errorf("the file has %d rows", n)
	}
}

func TestStaleLogIsSetAside(t *testing.T) {
	t.Parallel()
	for _, change := range []string{
		"rm db", "cp backup db", "cp -p backup db", "mv backup db", "rm db; cp backup db",
		`perfql load c="$COMD" --db other; mv other db`,
	} {
		t.Run(change, func(t *testing.T) {
			t.Parallel()
			dir := killedWithLog(t, "")
			log := fixture.Read(t, dir+"/db.wal")
			inFolder(t, dir, change)
			if change != "rm db" {
				const state = "ls -a; cksum db db.wal"
				before := inFolder(t, dir, state)
				out := inFolder(t, dir, `perfql query "`+countLogged+`" --db db -f csv --no-header`)
				if !strings.Contains(out, "is not applied") || !strings.HasSuffix(out, "\n0\n") {
					t.Errorf("a reader says %s", out)
				}
				if inFolder(t, dir, state) != before {
					t.Error("a reader changed a file")
				}
			}
			out := inFolder(t, dir, `perfql load new="$COMD" --db db`)
			aside, _ := filepath.Glob(dir + "/db.wal.stale-*")
			if len(aside) != 1 || fixture.Read(t, aside[0]) != log || !strings.Contains(out, filepath.Base(aside[0])) {
				t.Errorf("set aside are %q, and the load says %s", aside, out)
			}
			if number(t, dir+"/db", countLogged) != 0 {
				t.Error("the log was applied")
			}
		})
	}
}

func TestOwnLogIsApplied(t *testing.T) {
	t.Parallel()
	const uncommitted = "; BEGIN; SELECT sleep_ms(20); CREATE TABLE big AS SELECT random() FROM range(1000000)"
	for _, c := range []struct{ name, more, change string }{
		{"in place", "", "mkdir to; ln -s ../db to/db"},
		{"copied", "", "mkdir to; cp db db.wal to"},
		{"copied with times", "", "mkdir to; cp -p db.wal to; sleep 0.02; cp -p db to"},
		{"moved", "", "mkdir to; mv db.wal to; sleep 0.02; mv db to"},
		{"file written later", uncommitted, "test db -nt db.wal; mkdir to; ln -s ../db to/db"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir := killedWithLog(t, c.more)
			inFolder(t, dir, c.change)
			wantLogApplied(t, dir, "to/db")
		})
	}
}

func wantLogApplied(t *testing.T, dir, db string) {
	t.Helper()
	if number(t, filepath.Join(dir, db), countLogged) != 1 {
		t.Error("a reader does not see what was committed")
	}
	out := inFolder(t, dir, `perfql load new="$COMD" --db `+db)
	if strings.Contains(out, "another state") || number(t, filepath.Join(dir, db), "SELECT count(*) FROM logged") != 1 {
		t.Errorf("a writer lost what was committed: %s", out)
	}
}

// DuckDB can be told to stop at each step of a checkpoint, which leaves the files as a kill does.
func TestLogOfAnUnfinishedCheckpoint(t *testing.T) {
	t.Parallel()
	for _, step := range []string{"before_header", "after_free_list_write", "before_truncate"} {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			// The removal leaves free blocks, so that the checkpoint need not grow the file.
			inFolder(t, dir, `perfql load a="$COMD" --db db; perfql load "$TABLES" --db db; perfql remove a --db db
				perfql query "`+useLog+`CREATE TABLE logged AS SELECT 1 AS n; SET debug_checkpoint_sleep_ms = 30;
					SET debug_checkpoint_abort = '`+step+`'; CHECKPOINT" --db db --write || test -s db.wal`)
			wantLogApplied(t, dir, "db")
		})
	}
}

func wantLockedBy(t *testing.T, db string, pid int) {
	t.Helper()
	out, err := command(t, "load", fixture.Tables("gromacs"), "--db", db, "--wait", "0s").CombinedOutput()
	namesHolder := strings.Contains(string(out), "PID "+strconv.Itoa(pid))
	if err == nil || !namesHolder || !strings.Contains(string(out), "wait longer with --wait") {
		t.Errorf("a load beside process %d: %v: %s", pid, err, out)
	}
}

func TestLockOutlastsReadingTheFile(t *testing.T) {
	dir := t.TempDir()
	db := dir + "/db"
	perfql(t, "load", fixture.Tables("comd"), "--db", db)
	read := "BEGIN; CREATE TEMP TABLE files AS FROM read_blob(" + sqltext.Quote(dir+"/*") + ")"
	for _, args := range [][]string{{"--write"}, nil} {
		pid, kill := held(t, db, read, args...)
		wantLockedBy(t, db, pid)
		kill()
	}
	for _, mode := range []engine.Mode{engine.ReadWrite, engine.ReadOnly} {
		holder, err := engine.Open(t.Context(), engine.Options{Path: db, Mode: mode})
		if err != nil {
			t.Fatal(err)
		}
		fixture.Read(t, db)
		wantLockedBy(t, db, os.Getpid())
		if err := holder.Close(); err != nil {
			t.Fatal(err)
		}
	}
	perfql(t, "load", fixture.Tables("gromacs"), "--db", db, "--wait", "0s")
}
