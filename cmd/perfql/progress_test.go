package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// megabyteOfStacks has 100,000 samples, as folded stacks.
var megabyteOfStacks = strings.Repeat("main;fn 1\n", 100_000)

// loadFromPipe starts a command on a terminal, and returns the writing end of its standard input.
func loadFromPipe(t *testing.T, args ...string) (*terminal, *os.File) {
	t.Helper()
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer readEnd.Close()
	t.Cleanup(func() { _ = writeEnd.Close() })
	// The shell keeps the terminal as the one that controls the program, and then gives way to it.
	cmd := command(t)
	cmd.Args = append([]string{"sh", "-c", `exec perfql "$@" <&3`, "sh"}, args...)
	cmd.Path = "/bin/sh"
	cmd.ExtraFiles = []*os.File{readEnd}
	return startTerminal(t, cmd), writeEnd
}

func TestProgressOfAPipe(t *testing.T) {
	t.Parallel()
	term, pipe := loadFromPipe(t, "query", "SELECT 'cost ' || cost::BIGINT FROM runs", "-")
	must(pipe.WriteString(megabyteOfStacks))
	term.expect(`loading: 1\.0 MB, \d+ s`)
	must(pipe.WriteString(megabyteOfStacks))
	term.expect(`loading: 2\.0 MB, \d+ s`)
	must(0, pipe.Close())
	term.expect("loaded 1 report", "cost 200000")
	if status := term.wait(); status != 0 {
		t.Errorf("status %d", status)
	}
	if !strings.Contains(term.raw(), "\r\x1b[Kloaded 1 report") {
		t.Errorf("the line is not erased: %q", term.raw())
	}
}

func TestCtrlCStopsALoadThatWaits(t *testing.T) {
	t.Parallel()
	stop := func(t *testing.T, term *terminal, pipe *os.File) {
		must(pipe.WriteString(megabyteOfStacks))
		term.expect(`loading: 1\.0 MB`)
		term.send("\x03", "perfql: interrupted")
		if status := term.wait(); status != statusInterrupted {
			t.Errorf("status %d", status)
		}
	}
	t.Run("standard input", func(t *testing.T) {
		t.Parallel()
		term, pipe := loadFromPipe(t, "run", "hotspots", "-")
		stop(t, term, pipe)
	})
	t.Run("named pipe", func(t *testing.T) {
		t.Parallel()
		name := filepath.Join(t.TempDir(), "stacks")
		must(0, syscall.Mkfifo(name, 0o600))
		term := startTerminal(t, command(t, "run", "hotspots", name))
		pipe := must(os.OpenFile(name, os.O_WRONLY, 0))
		defer pipe.Close()
		stop(t, term, pipe)
	})
}
