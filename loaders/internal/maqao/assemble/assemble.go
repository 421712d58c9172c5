// Package assemble joins what several of MAQAO's tables say into one report, and works out what none
// of them states: the loop tree, inclusive figures and implied times.
package assemble

import (
	"cmp"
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

func (b *Builder) warnf(at schema.Origin, format string, args ...any) {
	b.Notices = append(b.Notices, vocab.Warningf(at, format, args...))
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
			b.warnf(t.Origin, "the table has %d runs and the report %d; its run %q is passed over",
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
		RenameBinary(src, dst.Executable)
		if why := contradiction(dst, src); why != "" {
			b.Noticef(t.Origin, "this table is kept as a run of its own: %s", why)
			b.Runs = append(b.Runs, src)
			continue
		}
		if src.Label != "" && dst.Label != "" && !strings.EqualFold(src.Label, dst.Label) {
			b.warnf(t.Origin, "run %q is taken to be run %q of the table before it", src.Label, dst.Label)
		}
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

// RenameBinary gives the executable's module its name, where MAQAO calls it "binary".
func RenameBinary(run *schema.Run, executable string) {
	if executable != "" {
		derive.RenameModule(run, derive.UnnamedProgram, path.Base(executable))
	}
}
