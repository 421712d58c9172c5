package diagnosis

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/perfql/perfql/engine"
)

// runView tells of one run. The costs after the first explained ones get no evidence and remedy.
func runView(d engine.Diagnosis, explained int) document {
	var doc document
	doc.add(heading, title(d))
	for _, doubt := range d.Doubts {
		doc.addItem("! ", doubt.Doubt)
	}
	if len(d.Budget) > 0 {
		doc.addGap()
		if d.Budget[0].TimeS == nil {
			doc.add(prose, "The wall time cannot be divided, so these are shares of the profile.")
		}
		doc = append(doc, block{role: bar, parts: d.Budget})
	}
	for i, cost := range d.Costs {
		doc.addGap()
		marker := fmt.Sprintf("%d. ", i+1)
		if i >= explained {
			doc.addItem(marker, join(". ", headline(cost), Gain(cost.GainS, cost.GainPct)))
			continue
		}
		doc.addItem(marker, headline(cost))
		doc.add(detail, textOf(cost.Evidence))
		doc.add(detail, remedy(cost.Remedy, cost.GainS, cost.GainPct))
	}
	doc.addGap()
	if len(d.Costs) == 0 {
		doc.add(prose, "No function, loop or region takes a share worth naming.")
	}
	doc.add(prose, deeper(d, explained))
	return doc
}

func headline(cost engine.Cost) string { return CostSize(cost) + ": " + at(cost.Target, cost.Location) }

// CostSize gives a cost's time and share.
func CostSize(cost engine.Cost) string {
	if cost.ShareOf == "profile" {
		return amount(cost.TimeS, nil, &cost.SharePct)
	}
	return amount(cost.TimeS, &cost.SharePct, nil)
}

// remedy says what to try, and what that could save.
func remedy(text *string, gainS, gainPct *float64) string {
	return join(" ", Remedy(text), Gain(gainS, gainPct))
}

// Remedy says what to try. A report's advice may have a line for each thing, and begin with "Try" itself.
func Remedy(text *string) string {
	var sentences []string
	for line := range strings.Lines(textOf(text)) {
		sentences = append(sentences, around("", strings.TrimRight(line, ". \n"), "."))
	}
	advice := join(" ", sentences...)
	advice = strings.TrimPrefix(advice, "Try to ")
	advice = strings.TrimPrefix(advice, "Try ")
	return around("Try: ", advice, "")
}

// deeper says which parameters tell more, with a function and a loop of this run.
func deeper(d engine.Diagnosis, explained int) string {
	var function, loop, top string
	for _, cost := range slices.Backward(d.Costs) {
		if cost.ShortName != nil {
			function = parameter("function", *cost.ShortName)
		}
		if cost.LoopID != nil {
			loop = parameter("loop", fmt.Sprint(*cost.LoopID))
		}
	}
	if d.MoreCosts > 0 || explained < len(d.Costs) {
		const manyCosts = 10
		shown := len(d.Costs)
		top = parameter("top", fmt.Sprint(min(shown+d.MoreCosts, max(manyCosts, 2*shown))))
	}
	return join(" ", around("Go deeper: ", join(" or ", function, loop), "."), around("More: ", top, "."))
}

var needsNoQuotes = regexp.MustCompile(`^[\w./:@+,-]+$`)

// parameter returns the flag that sets a parameter, as a shell takes it.
func parameter(name, value string) string {
	if !needsNoQuotes.MatchString(value) {
		value = "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
	}
	return strings.ReplaceAll("-p "+name+"="+value, " ", unbroken)
}

// listView gives a short entry for each of several runs.
func listView(all []engine.Diagnosis) document {
	var doc document
	for _, d := range all {
		doc.add(heading, title(d))
		if len(d.Doubts) > 0 {
			doc.addItem("! ", d.Doubts[0].Doubt)
		}
		if len(d.Costs) == 0 {
			doc.addItem("  ", "No function, loop or region takes a share worth naming.")
		} else {
			doc.addItem("  ", headline(d.Costs[0]))
		}
		if line := bestChange(d); line != "" {
			doc.addItem("  ", line)
		}
		doc.addGap()
	}
	if len(all) > 0 {
		doc.add(prose, "Most to gain comes first. See one: "+parameter("report", all[0].Report))
	}
	return doc
}

// bestChange tells of the cost with most to gain or, if no gain is known, what to try for the largest.
func bestChange(d engine.Diagnosis) string {
	if len(d.Costs) == 0 {
		return ""
	}
	largest := d.Costs[0]
	best := d.MostToGain
	if best == nil {
		return Remedy(largest.Remedy)
	}
	where := " in " + at(best.Target, best.Location)
	if headline(*best) == headline(largest) {
		where = ""
	}
	saving := strings.TrimSuffix(Gain(best.GainS, best.GainPct), ".") + where + "."
	return join(" ", saving, Remedy(best.Remedy))
}
