// Package assemble joins what several of MAQAO's tables say into one report, and works out what none
// of them states: the loop tree, inclusive figures and implied times.
package assemble

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"strings"

	"github.com/perfql/perfql/loaders/internal/derive"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// Builder gathers a report. Where tables overlap, the first one's figures stand.
type Builder struct {
	schema.Report
}

// Noticef adds a notice about the whole report.
func (b *Builder) Noticef(at schema.Origin, format string, args ...any) {
	b.Notices = append(b.Notices, vocab.Noticef(at, format, args...))
}

// AddByPosition adds a table of a report whose pages label one run in several
// ways. With fillOnly, it adds to the rows that are there and brings no others.
func (b *Builder) AddByPosition(t vocab.Table, fillOnly bool) {
	b.Notices = append(b.Notices, t.Notices...)
	if len(b.Runs) == 0 {
		for range t.Runs {
			b.Runs = append(b.Runs, &schema.Run{})
		}
	}
	for i, src := range t.Runs {
		dst := b.labelled(src.Label)
		if len(t.Runs) == len(b.Runs) {
			dst = b.Runs[i]
		}
		if dst == nil {
			b.Noticef(t.Origin, "the table has %d runs and the report %d; its run %q is passed over",
				len(t.Runs), len(b.Runs), src.Label)
			continue
		}
		if t.VagueTime {
			settleTime(src, dst.Profiled.Or(dst.Wall))
		}
		if t.SideBySide { // Each loop stands in one table only.
			dst.Label = cmp.Or(dst.Label, src.Label)
			dst.Loops = append(dst.Loops, src.Loops...)
			continue
		}
		RenameBinary(src, dst.Executable)
		merge(dst, src, fillOnly)
	}
}

// AddByLabel adds a table that may be of another experiment than those before it.
// Its runs join the ones with their labels, unless the figures contradict that.
func (b *Builder) AddByLabel(t vocab.Table) {
	b.Notices = append(b.Notices, t.Notices...)
	byPosition := len(t.Runs) == len(b.Runs)
	for _, src := range t.Runs {
		byPosition = byPosition && b.labelled(src.Label) == nil
	}
	earlier := Builder{schema.Report{Runs: b.Runs}}
	for i, src := range t.Runs {
		dst := earlier.labelled(src.Label)
		if byPosition && (src.Label == "" || b.Runs[i].Label == "" || complementary(b.Runs[i], src)) {
			dst = b.Runs[i]
		}
		if t.VagueTime {
			var profiled schema.Float
			if dst != nil {
				profiled = dst.Profiled.Or(dst.Wall)
			}
			settleTime(src, profiled)
		}
		if dst == nil {
			b.Runs = append(b.Runs, src)
			continue
		}
		if why := contradiction(dst, src); why != "" {
			b.Noticef(t.Origin, "this table is kept as a run of its own: %s", why)
			b.Runs = append(b.Runs, src)
			continue
		}
		if src.Label != "" && dst.Label != "" && !strings.EqualFold(src.Label, dst.Label) {
			b.Noticef(t.Origin, "run %q is taken to be run %q of the table before it", src.Label, dst.Label)
		}
		RenameBinary(src, dst.Executable)
		merge(dst, src, false)
	}
}

// labelled returns the last run with a label, or nil.
func (b *Builder) labelled(label string) *schema.Run {
	for i := len(b.Runs) - 1; i >= 0; i-- {
		if strings.EqualFold(b.Runs[i].Label, label) {
			return b.Runs[i]
		}
	}
	return nil
}

// complementary reports whether two runs hold different kinds of table.
func complementary(a, b *schema.Run) bool {
	sampled := func(r *schema.Run) bool { return len(r.Functions)+len(r.Loops) > 0 }
	if len(a.Regions) > 0 && len(b.Regions) > 0 || len(a.Functions) > 0 && len(b.Functions) > 0 {
		return false
	}
	return !sampled(a) || !sampled(b) || len(a.Functions)+len(b.Functions) > 0
}

// contradiction says why two runs cannot be one, if they cannot.
func contradiction(a, b *schema.Run) string {
	// OpenMP regions are measured in an execution of their own, so times may differ a little.
	const tolerance = 1.25
	wallA := a.Wall.Or(impliedWall(a))
	wallB := b.Wall.Or(impliedWall(b))
	if wallA.V > 1 && wallB.V > 1 && math.Max(wallA.V, wallB.V) > tolerance*math.Min(wallA.V, wallB.V) {
		return fmt.Sprintf("its wall time is about %.4g s, and that of the table before it %.4g s", wallB.V, wallA.V)
	}
	disagree := func(x, y schema.Int) bool { return x.Valid && y.Valid && x != y }
	if disagree(a.Threads, b.Threads) || disagree(a.Processes, b.Processes) {
		return "its processes or threads differ from those of the table before it"
	}
	if differ(a.Functions, b.Functions, functionKey, func(f *schema.Function) schema.Float { return f.Coverage }) ||
		differ(a.Loops, b.Loops, loopKey, func(l *schema.Loop) schema.Float { return l.Coverage }) ||
		differ(a.Regions, b.Regions, regionKey, func(r *schema.Region) schema.Float { return r.Time }) {
		return "it gives other figures for the same code than the table before it"
	}
	return ""
}

func differ[Row any](a, b []Row, keyOf func(*Row) key, figure func(*Row) schema.Float) bool {
	if len(a) == 0 {
		return false
	}
	for i, at := range pair(a, b, keyOf) {
		if at < 0 {
			continue
		}
		if x, y := figure(&a[at]), figure(&b[i]); x.Valid && y.Valid && math.Abs(x.V-y.V) > 0.011+x.V/200 {
			return true
		}
	}
	return false
}

// RenameBinary gives the executable's module its name, where MAQAO calls it "binary".
func RenameBinary(run *schema.Run, executable string) {
	if executable != "" {
		derive.RenameModule(run, derive.UnnamedProgram, path.Base(executable))
	}
}
