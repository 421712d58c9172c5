package diagnosis

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/suggest"
)

// mostItems is how many callers, callees, loops or regions are listed. The others are counted.
const mostItems = 8

// codeView tells all that is known of a function or a loop, in each run and module that has it.
func codeView(all []engine.Diagnosis) document {
	var doc document
	for _, d := range all {
		for _, code := range d.Code {
			if len(doc) > 0 {
				doc.addGap()
			}
			doc.add(heading, at(codeName(code), code.Location))
			doc.addFacts(d, code)
			addList(&doc, "Called from", code.Callers, (*document).addCall)
			addList(&doc, "Calls", code.Callees, (*document).addCall)
			if code.LoopID == nil {
				addList(&doc, "Loops, each without those inside it", code.Loops, (*document).addLoop)
			}
			addList(&doc, "Parallel regions", code.Regions, (*document).addRegion)
			doc.addAdvice(code)
			if code.Page != nil {
				doc.addGap()
				doc.add(prose, "MAQAO's page: "+strings.ReplaceAll(*code.Page, " ", unbroken))
			}
		}
	}
	return doc
}

func codeName(code engine.Code) string {
	if code.LoopID == nil {
		return textOf(code.Function)
	}
	return join(" in ", loopName(code.LoopID), textOf(code.Function))
}

func loopName(id *int64) string {
	if id == nil {
		return "a loop"
	}
	return fmt.Sprint("loop ", *id)
}

func (d *document) addFacts(run engine.Diagnosis, code engine.Code) {
	d.add(prose, "Report: "+title(run))
	d.add(prose, around("Module: ", textOf(code.Module), ""))
	if len(code.Parts) > 1 {
		d.add(prose, "Parts: "+suggest.List(code.Parts))
	}
	own := amount(code.TimeS, code.WallPct, code.CoveragePct)
	if code.WallPct != nil {
		own = join(" on the clock, and ", own, amount(nil, nil, code.CoveragePct))
	}
	if len(code.Callees) > 0 {
		own = join("; ", own, around("", Percent(code.WithCalleesPct), " of the profile with its callees"))
	}
	d.add(prose, around("Time: ", own, "."))
	if t := code.Threads; t != nil {
		d.add(prose, "Threads: "+threads(*t)+".")
	}
	if code.ExplainedPct == nil {
		d.add(prose, "The report has no call chains for it.")
	} else {
		d.add(prose, "Call chains explain "+Percent(code.ExplainedPct)+" of it.")
	}
	if code.LoopID == nil {
		return
	}
	for _, loop := range code.Loops {
		if loop.Evidence != nil || loop.Remedy != nil || loop.GainS != nil {
			d.addGap()
		}
		d.add(prose, textOf(loop.Evidence))
		d.add(prose, remedy(loop.Remedy, loop.GainS, loop.GainPct))
	}
}

func threads(t engine.ThreadTimes) string {
	if t.Count != nil && *t.Count == 1 {
		return join(", ", "only one ran it", textOf(t.Slowest))
	}
	ran := ""
	if t.Count != nil {
		ran = fmt.Sprint(*t.Count, " ran it")
	}
	times := join(", ",
		around("min ", seconds(t.MinS), ""),
		around("mean ", seconds(t.MeanS), ""),
		around("max ", seconds(t.MaxS), ""))
	return join("; ", ran, times, around("the slowest is ", textOf(t.Slowest), ""))
}

func addList[Item any](d *document, name string, items []Item, add func(*document, Item)) {
	if len(items) == 0 {
		return
	}
	d.addGap()
	d.add(section, name)
	for _, it := range items[:min(len(items), mostItems)] {
		add(d, it)
	}
	if len(items) > mostItems {
		d.addItem("- ", fmt.Sprintf("and %d more; -f%sjson has all", len(items)-mostItems, unbroken))
	}
}

func (d *document) addCall(call engine.Call) {
	d.addItem("- ", Percent(&call.SharePct)+": "+at(call.Name, call.Location))
}

func (d *document) addLoop(loop engine.LoopCost) {
	size := amount(loop.TimeS, loop.WallPct, loop.CoveragePct)
	d.addItem("- ", join(": ", size, at(loopName(loop.LoopID), loop.Location)))
	d.add(detail, textOf(loop.Evidence))
	d.add(detail, remedy(loop.Remedy, loop.GainS, loop.GainPct))
}

func (d *document) addRegion(region engine.RegionCost) {
	sync := around("", seconds(region.SyncS), " in synchronisation")
	d.addItem("- ", join(": ", seconds(region.TimeS), join(", with ", at("the region", region.Location), sync)))
}

func (d *document) addAdvice(code engine.Code) {
	if len(code.Advice) == 0 {
		return
	}
	d.addGap()
	d.add(section, "The report's own advice")
	for _, advice := range code.Advice {
		var loops []string
		if code.LoopID == nil {
			for _, id := range advice.LoopIDs {
				loops = append(loops, loopName(&id))
			}
		}
		notes := join("; ", textOf(advice.Severity), suggest.List(loops))
		d.addItem("- ", cmp.Or(textOf(advice.Title), "Advice")+around(" (", notes, ")"))
		for line := range strings.SplitSeq(join("\n", textOf(advice.Text), remedy(advice.Remedy, nil, nil)), "\n") {
			d.add(detail, line)
		}
	}
}
