package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/perfql/perfql/cmd/internal/diagnosis"
	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/internal/secret"
)

// A flame graph is made in three steps. A run is read into a profile (flame_read.go), which has its code
// (flame_code.go) and the stacks that took time (flame_profile.go, flame_loops.go). The stacks grow into a tree as far
// as there is room (flame_tree.go). This file turns the tree into the data that assets/flame.js draws, and
// flame_change.go adds how each frame has changed.

// The graphs of a page share flameBytes, but each gets between leastFlameBytes and mostFlameBytes.
const (
	flameBytes      = 1_500_000
	leastFlameBytes = 30_000
	mostFlameBytes  = 250_000
)

// passingPart is the colour of a library's frame that mostly calls the program. That of its role would show a
// threading runtime as waiting while it runs the program's threads.
var passingPart = part{Kind: "passing", Meaning: "Libraries that call the program"}

// flame is the flame graph of one run.
type flame struct {
	Heading string
	// Notes say what a width means, and what the graph leaves out.
	Notes  []string
	Legend []part
	// OnlyOld has the largest frames that only the old run had, and MoreOnlyOld counts the others.
	OnlyOld     []lostFrame
	MoreOnlyOld int
	Data        flameData
}

// flameData is what the script reads. Its types are described in assets/flame.js.
type flameData struct {
	Unit string `json:"unit"`
	// Total and OldTotal are the whole runs in that unit. They are 0 if there are only shares.
	Total    float64     `json:"total"`
	OldTotal float64     `json:"oldTotal"`
	Codes    [][4]string `json:"codes"`
	Frames   [][]int64   `json:"frames"`
}

// flames returns the graph of each run in _shown that has something to draw.
func (b *builder) flames() map[key]*flame {
	profiles := b.flameProfiles("SELECT report, run FROM _shown")
	room := min(max(flameBytes/max(len(profiles), 1), leastFlameBytes), mostFlameBytes)
	all := map[key]*flame{}
	for k, p := range profiles {
		b.readPaths(k, p)
		if f := p.flame(room); f != nil {
			all[key{k[0], secret.Label(k[1])}] = f
		}
		// Only one run's paths are in memory at a time.
		delete(profiles, k)
	}
	return all
}

// flame returns the profile's graph in about so many bytes, or nil if it has no shares.
func (p *profile) flame(room int) *flame {
	stacks := p.stacks()
	if len(stacks) == 0 {
		return nil
	}
	f := &flame{Heading: "Flame graph", Notes: p.notes(), Data: flameData{Unit: render.Visible(p.unit), Total: p.cost}}
	root := grow(p.codes, stacks, nil, room)
	f.addFrames(p.codes, root, func(*node) []int64 { return nil })
	for _, meaning := range slices.Concat(partMeanings, []part{passingPart}) {
		if slices.ContainsFunc(f.Data.Codes, func(c [4]string) bool { return c[3] == meaning.Kind }) {
			f.Legend = append(f.Legend, meaning)
		}
	}
	return f
}

// addFrames lists the tree's frames, each before those under it. more gives further figures of a frame.
func (f *flame) addFrames(codes []code, root *node, more func(*node) []int64) {
	positions := map[[4]string]int64{}
	merged := 0
	root.each(func(n *node) {
		c := codes[n.code]
		if n.code > mergedCode && c.kind != "program" && n.programShare(codes) > n.share/2 {
			c.kind = passingPart.Kind
		}
		texts := c.texts()
		if _, isListed := positions[texts]; !isListed {
			positions[texts] = int64(len(f.Data.Codes))
			f.Data.Codes = append(f.Data.Codes, texts)
		}
		frame := []int64{int64(n.depth), positions[texts], n.share.millionths(), int64(n.merged)}
		f.Data.Frames = append(f.Data.Frames, append(frame, more(n)...))
		merged += n.merged
	})
	if merged > 0 {
		f.Notes = append(f.Notes, "For want of room, "+plural(merged, "branch is", "branches are")+
			" merged into frames that count them.")
	}
}

// notes says what the profile's graph shows.
func (p *profile) notes() []string {
	var notes []string
	switch p.source {
	case fromPaths:
		notes = append(notes, "Under each function is what it calls. A chain that the profiler cut starts at the top.")
	case fromFunctions:
		notes = append(notes, "The report has no call paths, so a function stands alone, above any loops of its own.")
	case fromLoops:
		notes = append(notes, "The report has only loops, so a function is as wide as those that it lists.")
	case fromRegions:
		notes = append(notes, "The report has only parallel regions.")
	}
	notes = append(notes, p.widthNote())
	if p.unknownCallers > 0 {
		unknown := p.unknownCallers.percent()
		notes = append(notes, "The callers of "+unknown+" are unknown, so a caller may be too narrow.")
	}
	if p.strayLoops > 0 {
		notes = append(notes, plural(p.strayLoops, "loop is", "loops are")+" left out, for want of a known function.")
	}
	if p.unplacedLoops > 0 {
		notes = append(notes, plural(p.unplacedLoops, "loop is", "loops are")+
			" missing or too narrow, since the report does not divide a loop among callers.")
	}
	if p.listed > wholeRun+wholeRun/200 {
		notes = append(notes, "The report's shares add up to "+p.listed.percent()+", and are scaled to fit.")
	}
	return notes
}

func (p *profile) widthNote() string {
	switch {
	case p.source == fromRegions:
		return "A width is a share of the wall time."
	case p.unit == "s":
		return "A width is a share of the time of all threads together, and not of the wall time."
	}
	return "A width is a share of all the " + render.Visible(cmp.Or(p.unit, "profile")) + "."
}

// percent rounds a share for a sentence.
func (s share) percent() string { return diagnosis.Percent(new(100 * s.fraction())) }

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
