package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"
)

// job is a command to time.
type job struct {
	name  string
	args  []string
	dir   string
	stdin string
	fresh string // a path to remove before each turn
}

func (b *bench) perfql(args ...string) job {
	return job{name: "perfql", args: append([]string{b.path("perfql")}, args...)}
}

// measure is the median of a job's times, and its greatest use of memory.
type measure struct {
	seconds, mebibytes float64
}

func (m measure) String() string {
	if m.seconds < 1 {
		return fmt.Sprintf("%.0f ms, %.0f MiB", 1000*m.seconds, m.mebibytes)
	}
	return fmt.Sprintf("%.2f s, %.0f MiB", m.seconds, m.mebibytes)
}

// output runs a command that is not timed.
func (b *bench) output(args ...string) (string, error) {
	cmd, stderr := exec.CommandContext(b.ctx, args[0], args[1:]...), &strings.Builder{}
	cmd.Stderr = stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

// turns runs the jobs one after the other, so many times over.
func (b *bench) turns(rounds int, jobs ...job) ([]measure, error) {
	// On Linux a child's peak memory starts at its parent's, so that is reset.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	times, measures := make([][]float64, len(jobs)), make([]measure, len(jobs))
	for range rounds {
		for i, j := range jobs {
			if err := os.RemoveAll(j.fresh); err != nil {
				return nil, err
			}
			cmd, stderr := exec.CommandContext(b.ctx, j.args[0], j.args[1:]...), &strings.Builder{}
			cmd.Dir = j.dir
			cmd.Stderr = stderr
			if j.stdin != "" {
				cmd.Stdin = strings.NewReader(j.stdin)
			}
			start := time.Now()
			if err := cmd.Run(); err != nil {
				return nil, fmt.Errorf("%s: %w\n%s", strings.Join(j.args, " "), err, stderr)
			}
			times[i] = append(times[i], time.Since(start).Seconds())
			measures[i].mebibytes = max(measures[i].mebibytes, peakMebibytes(cmd.ProcessState))
		}
	}
	for i := range measures {
		measures[i].seconds = median(times[i])
	}
	return measures, nil
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// peakMebibytes returns a finished process's greatest use of memory.
func peakMebibytes(state *os.ProcessState) float64 {
	usage, ok := state.SysUsage().(*syscall.Rusage)
	if !ok {
		return 0
	}
	if runtime.GOOS == "darwin" {
		return float64(usage.Maxrss) / (1 << 20) // macOS counts bytes, and the others kibibytes
	}
	return float64(usage.Maxrss) / (1 << 10)
}

// row prints a line of the table. limit is the target for ours over theirs.
func (b *bench) row(title string, ours measure, beside string, theirs measure, limit float64) {
	ratio := ours.seconds / theirs.seconds
	got := fmt.Sprintf("%.2fx", ratio)
	target := fmt.Sprintf("at most %gx", limit)
	if limit < 1 {
		got = fmt.Sprintf("%.1fx faster", 1/ratio)
		target = fmt.Sprintf("%.3gx faster", 1/limit)
	}
	if ratio > limit {
		target += ", **missed**"
	}
	fmt.Fprintf(b.out, "| %s | %v | %s | %v | %s | %s |\n", title, ours, beside, theirs, got, target)
}

// compare times a job beside others, and prints a line for each of those.
func (b *bench) compare(title string, rounds int, limit float64, ours job, theirs ...job) error {
	measures, err := b.turns(rounds, append([]job{ours}, theirs...)...)
	for i := 0; err == nil && i < len(theirs); i++ {
		b.row(title, measures[0], theirs[i].name, measures[i+1], limit)
	}
	return err
}
