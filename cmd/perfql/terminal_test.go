package main

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
)

// terminal is the program behind a pty of 80 columns.
type terminal struct {
	t   *testing.T
	cmd *exec.Cmd
	pty *os.File

	mutex  sync.Mutex
	output []byte
	seen   int // of the output without its escape codes
	ended  chan struct{}
}

var escapeCodes = regexp.MustCompile(`\x1b\[[0-9;?]*[a-zA-Z]|\r| \x08`)

func startTerminal(t *testing.T, cmd *exec.Cmd) *terminal {
	t.Helper()
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{t: t, cmd: cmd, pty: file, ended: make(chan struct{})}
	go func() {
		_, _ = io.Copy(term, file) // the end of a pty is an error
		close(term.ended)
	}()
	t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait(); _ = file.Close() })
	return term
}

func (term *terminal) Write(p []byte) (int, error) {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	term.output = append(term.output, p...)
	return len(p), nil
}

func (term *terminal) raw() string {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	return string(term.output)
}

func (term *terminal) text() string { return escapeCodes.ReplaceAllString(term.raw(), "") }

// expect waits until a pattern appears after what was expected before.
func (term *terminal) expect(patterns ...string) {
	term.t.Helper()
	for _, pattern := range patterns {
		for start, re := time.Now(), regexp.MustCompile(pattern); ; time.Sleep(5 * time.Millisecond) {
			rest := term.text()[term.seen:]
			if at := re.FindStringIndex(rest); at != nil {
				term.seen += at[1]
				break
			}
			if time.Since(start) > 20*time.Second {
				term.t.Fatalf("no %q in:\n%s", pattern, rest)
			}
		}
	}
}

// send types keys, and waits for the patterns.
func (term *terminal) send(keys string, patterns ...string) {
	term.t.Helper()
	if _, err := term.pty.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
	term.expect(patterns...)
}

// wait returns the exit status.
func (term *terminal) wait() int {
	<-term.ended
	_ = term.cmd.Wait()
	return term.cmd.ProcessState.ExitCode()
}

// onTerminal returns what a command shows, which must end with the given status.
func onTerminal(t *testing.T, wantStatus int, args ...string) string {
	t.Helper()
	term := startTerminal(t, command(t, args...))
	if status := term.wait(); status != wantStatus {
		t.Errorf("perfql %q: status %d, want %d\n%s", args, status, wantStatus, term.text())
	}
	return strings.TrimSpace(term.text())
}
