// Command perfbench times perfql beside its peers, as whole processes that take
// turns, and prints a Markdown table of medians, ratios and peak memory.
//
// It needs the real reports with the peers' scripts, which are no part of the
// checkout. With -wide it times large made-up inputs instead, and needs neither.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
)

// bench is the settings of one call.
type bench struct {
	ctx          context.Context
	out          io.Writer
	shared, work string
	rounds       int
	only         *regexp.Regexp
}

func main() {
	shared := flag.String("shared", "../shared", "the `folder` with peers/ and reports/")
	work := flag.String("work", filepath.Join(os.TempDir(), "perfbench"), "the `folder` that keeps peers and workloads between calls")
	rounds := flag.Int("rounds", 3, "turns for each long command; short ones get ten times as many")
	only := flag.String("only", "", "time only the lines whose title matches this `regexp`")
	wide := flag.Bool("wide", false, "time made-up inputs at two sizes, to see how time grows")
	flag.Parse()
	if err := run(*shared, *work, *only, *rounds, *wide); err != nil {
		fmt.Fprintln(os.Stderr, "perfbench:", err)
		os.Exit(1)
	}
}

func run(shared, work, only string, rounds int, wide bool) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b := &bench{ctx: ctx, out: os.Stdout, rounds: max(rounds, 1)}
	if b.only, err = regexp.Compile(only); err != nil {
		return err
	}
	if b.shared, err = filepath.Abs(shared); err != nil {
		return err
	}
	if b.work, err = filepath.Abs(work); err != nil {
		return err
	}
	if err := os.RemoveAll(b.path("out")); err != nil {
		return err
	}
	if err := os.MkdirAll(b.path("out"), 0o755); err != nil {
		return err
	}
	if _, err := b.output("go", "build", "-o", b.path("perfql"), "github.com/perfql/perfql/cmd/perfql"); err != nil {
		return err
	}
	fmt.Fprintf(b.out, "%s/%s, %d cores\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Fprint(b.out, "| Work | perfql | Beside | Its time | Ratio | Target |\n|---|---|---|---|---|---|\n")
	if wide {
		return b.wide()
	}
	return b.peers()
}

func (b *bench) path(parts ...string) string { return filepath.Join(b.work, filepath.Join(parts...)) }
