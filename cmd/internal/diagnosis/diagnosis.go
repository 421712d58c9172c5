// Package diagnosis writes what engine.DB.Why finds, for people. It rounds figures and works none out.
//
// There are three views: of one run (overview.go), of several (the same file), and of a function or
// a loop (code.go). Each is a list of blocks of plain text, which text.go wraps for a terminal and
// markdown.go marks up. Only those two escape text, so no view can forget to.
package diagnosis

import (
	"math"
	"strconv"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// role says what a block is for.
type role uint8

const (
	heading role = iota // starts a run, or a function or loop
	section             // starts a list
	prose               // stands alone
	item                // is in a list
	detail              // says more of the item before it
	gap                 // is an empty line in a terminal
	bar                 // draws a budget
)

type block struct {
	role role
	// marker comes before an item in a terminal, where its later lines are indented as far.
	marker string
	text   string
	parts  []engine.BudgetPart // of a bar
}

type document []block

// add appends a block, unless it has no text.
func (d *document) add(r role, text string) {
	if text != "" {
		*d = append(*d, block{role: r, text: text})
	}
}

func (d *document) addItem(marker, text string) {
	*d = append(*d, block{role: item, marker: marker, text: text})
}

func (d *document) addGap() { *d = append(*d, block{role: gap}) }

// view returns the whole of the view that fits the diagnoses.
func view(all []engine.Diagnosis) document {
	switch {
	case len(all) > 0 && all[0].Code != nil:
		return codeView(all)
	case len(all) == 1:
		return runView(all[0], len(all[0].Costs))
	}
	return listView(all)
}

// title names a run and gives its size.
func title(d engine.Diagnosis) string { return join(": ", RunName(d), RunSize(d)) }

// RunName returns the report's name, with the run's if it has several.
func RunName(d engine.Diagnosis) string {
	if d.Runs > 1 {
		return d.Report + ", run " + d.Run
	}
	return d.Report
}

// RunSize gives a run's workers and wall time, as far as those are known.
func RunSize(d engine.Diagnosis) string {
	workers := ""
	if d.Workers != nil {
		workers = render.Count(int(*d.Workers), "worker")
	}
	wall := seconds(d.WallS)
	if d.WallEstimated {
		wall = around("about ", wall, "")
	}
	return join(", ", workers, wall)
}

// The functions below return "" for what is unknown, and pass "" on, so that a sentence leaves it out.

// unbroken joins words that a line must not end between. It is the no-break space.
const unbroken = "\u00a0"

// number rounds to three digits, but keeps all before the point.
func number(value float64) string {
	if value == 0 {
		return "0"
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', 2, 64), 64) // It is a number.
	decimals := max(0, 2-int(math.Floor(math.Log10(math.Abs(rounded)))))
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

func seconds(value *float64) string {
	if value == nil {
		return ""
	}
	return number(*value) + unbroken + "s"
}

// Percent rounds a percentage to one decimal.
func Percent(value *float64) string {
	switch {
	case value == nil:
		return ""
	case *value > 0 && *value < 0.05:
		return "<0.1%"
	}
	return strings.TrimSuffix(strconv.FormatFloat(*value, 'f', 1, 64), ".0") + "%"
}

// amount gives a time with its share of the wall time, or else with its share of the samples.
func amount(timeS, wallPct, coveragePct *float64) string {
	share := Percent(wallPct)
	if share == "" {
		share = around("", Percent(coveragePct), " of the profile")
	}
	if timeS == nil {
		return share
	}
	return seconds(timeS) + around(unbroken+"(", share, ")")
}

// Gain says how much could be saved.
func Gain(gainS, gainPct *float64) string {
	if gainS == nil {
		return ""
	}
	return "At most " + amount(gainS, gainPct, nil) + " to gain."
}

func textOf(value *string) string {
	if value == nil {
		return ""
	}
	return *value
}

func around(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

func join(separator string, texts ...string) string {
	var known []string
	for _, text := range texts {
		if text != "" {
			known = append(known, text)
		}
	}
	return strings.Join(known, separator)
}

// at gives a name with its location.
func at(name string, location *string) string { return join(" at ", name, textOf(location)) }
