package gpu

import (
	"errors"
	"fmt"
	"strings"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

// largest bounds a number in a row, so that no sum overflows.
const largest = 1 << 62

// totals is the sum of a table's rows.
type totals struct {
	kernels []schema.Function
	// A kernel has two spellings if a file has it both mangled and readable.
	byPrinted map[string]int
	byNames   map[schema.Names]int
	processes map[string]bool

	rows    int
	seconds float64
	percent float64

	sawComma, sawPoint, commaIsDecimal bool // What the numbers so far tell of the decimal mark.

	copies      int
	copySeconds float64
}

func newTotals() *totals {
	return &totals{byPrinted: map[string]int{}, byNames: map[schema.Names]int{}, processes: map[string]bool{}}
}

func (t *totals) add(l layout, cells []string) error {
	if !l.fits(cells) {
		return fmt.Errorf("the row has %d columns, and the header %d", len(cells), l.width)
	}
	duration, err := t.durationOf(l, cells)
	if err != nil {
		return err
	}
	seconds := duration * l.scale
	if l.grid.exists && cells[l.grid.index] == "" {
		t.copies++
		t.copySeconds += seconds
		return nil
	}
	calls := uint64(1)
	if l.calls.exists {
		calls, err = whole(cells[l.calls.index], 40)
		if err != nil {
			return fmt.Errorf("%.40q is no count of launches", cells[l.calls.index])
		}
	}
	if l.percent.exists {
		percent, err := t.number(l, cells[l.percent.index])
		if err != nil {
			return err
		}
		t.percent += percent
	}
	if l.process.exists {
		t.processes[strings.Clone(cells[l.process.index])] = true
	}
	kernel, err := t.kernel(cells[l.name.index])
	if err != nil {
		return err
	}
	kernel.OwnCost = schema.Of(kernel.OwnCost.V + seconds)
	kernel.Calls = schema.Of(kernel.Calls.V + int64(calls))
	t.seconds += seconds
	t.rows++
	return nil
}

func (t *totals) durationOf(l layout, cells []string) (float64, error) {
	if l.duration.exists {
		cell := cells[l.duration.index]
		// The tools write no fractions of a nanosecond.
		if l.scale == secondsPer["ns"] && mayBeThousands(cell) {
			return 0, unclearMark(cell)
		}
		return t.number(l, cell)
	}
	// Timestamps have more digits than a float.
	startCell := cells[l.start.index]
	endCell := cells[l.end.index]
	start, startErr := whole(startCell, 64)
	end, endErr := whole(endCell, 64)
	switch {
	case startErr == nil && endErr == nil && end >= start:
		return float64(end - start), nil
	case isRounded(startCell) || isRounded(endCell):
		return 0, fmt.Errorf("a spreadsheet rounded the timestamps (%.40q and %.40q), so the durations are lost: "+
			"load the file that the profiler wrote", startCell, endCell)
	default:
		return 0, fmt.Errorf("%.40q and %.40q are no start and end", startCell, endCell)
	}
}

func (t *totals) kernel(printed string) (*schema.Function, error) {
	if at, known := t.byPrinted[printed]; known {
		return &t.kernels[at], nil
	}
	if printed == "" {
		return nil, errors.New("the kernel has no name")
	}
	if len(t.byPrinted) == MaxKernels {
		return nil, fmt.Errorf("there are more than the limit of %d kernels", MaxKernels)
	}
	names := calltree.Names("", strings.ReplaceAll(printed, "\u00a0", " "))
	at, known := t.byNames[names]
	if !known {
		at = len(t.kernels)
		t.byNames[names] = at
		t.kernels = append(t.kernels, schema.Function{Names: names})
	}
	t.byPrinted[printed] = at
	return &t.kernels[at], nil
}

func (t *totals) run() *schema.Run {
	run := &schema.Run{Functions: t.kernels}
	run.Event = "GPU kernel time"
	run.Unit = schema.Seconds
	run.Cost = schema.Of(t.seconds)
	for i := range run.Functions {
		f := &run.Functions[i]
		f.Coverage = schema.Of(100 * f.OwnCost.V / t.seconds)
	}
	if len(t.processes) > 0 {
		run.ObservedProcesses = schema.Of(int64(len(t.processes)))
	}
	if t.copies > 0 {
		run.Metrics = []schema.Metric{
			{Metric: "gpu_memory_operations", Value: schema.Of(float64(t.copies))},
			{Metric: "gpu_memory_operations_s", Value: schema.Of(t.copySeconds)},
		}
		// They may take longer than the kernels do, and then change what to look at first.
		message := fmt.Sprintf("copies and fills of memory are left out: %d of them took %.3g s, and the kernels %.3g s",
			t.copies, t.copySeconds, t.seconds)
		run.Notices = []schema.Notice{{Message: message, Warning: t.copySeconds > t.seconds/10}}
	}
	calltree.Times(run)
	return run
}
