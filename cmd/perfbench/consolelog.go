package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
)

// logFunctions is how many functions the report in a console log lists.
const logFunctions = 10

// logLines are what a program and its job print. Some have the separators of a table, or a word of its header.
var logLines = []string{
	"step %d: residual %.6e after the last sweep of the smoother\n",
	" SOLVER| iteration %8d | energy %16.8f | converged: no\n",
	"rank %d, wall time %.3f s, checkpoint written\n",
	"  %10d  %14.6e\n",
	"\x1b[32mok\x1b[0m block %d of the mesh is balanced to within %.2f percent\n",
	"reading part %d (%.1f MB)\r\n",
	"\n[%d] warning: the time step was reduced to %g; see the manual\n",
}

// writeConsoleLog writes a text report in the middle of a log of about size bytes.
func writeConsoleLog(path string, size int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file) // It keeps the first error for Flush.
	random := rand.New(rand.NewPCG(1, 0))
	writeChatter(out, random, size/2)
	writeTextReport(out)
	writeChatter(out, random, size/2)
	return errors.Join(out.Flush(), file.Close())
}

func writeChatter(out io.Writer, random *rand.Rand, size int) {
	for size > 0 {
		line := fmt.Sprintf(logLines[random.IntN(len(logLines))], random.IntN(1e6), 100*random.Float64())
		fmt.Fprint(out, line)
		size -= len(line)
	}
}

func writeTextReport(out io.Writer) {
	banner := func(title string) {
		frame := "+" + strings.Repeat("-", 60) + "+"
		fmt.Fprintf(out, "\n%s\n+ %-58s +\n%s\n\n", frame, title, frame)
	}
	banner("1.1  -  Experiment Summary")
	fmt.Fprint(out, "  Application:\t./solver\n  Number of threads observed:\t1\n")
	banner("1.2  -  Global Metrics")
	fmt.Fprint(out, "  Total Time:\t100.00 s\n")
	banner("3.1  -  Top 10 Functions")
	fmt.Fprint(out, "   Function | Module | Coverage (%) | Time (s) |\n")
	fmt.Fprint(out, "  ----------+--------+--------------+----------+\n")
	for i := range logFunctions {
		share := 2*(logFunctions-i) - 1
		fmt.Fprintf(out, "   kernel_%d | solver | %d | %d.00 |\n", i, share, share)
	}
	banner("5.1  -  Loops")
	fmt.Fprint(out, "Info: STOP THE REPORT GENERATION\n")
}
