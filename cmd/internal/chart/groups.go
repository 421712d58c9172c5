package chart

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/internal/lists"
)

// Groups is a chart of grouped bars. Each bar has its name and its figure beside it, since
// colours alone tell no more than a few apart. Groups of one unit share a scale that starts at zero.
type Groups struct {
	Title, Note string
	Names       []string // of the bars in each group
	Groups      []Group
}

// Group has a bar for each of the chart's names.
type Group struct {
	Label, Unit string
	Bars        []Bar
}

// Bar is a value, or NaN for none, and what is written at its end.
type Bar struct {
	Value float64
	Text  string
}

// share returns the length of a bar, from 0 to 1.
func (g *Groups) share(bar Bar, unit string) float64 {
	if math.IsNaN(bar.Value) || bar.Value <= 0 {
		return 0
	}
	longest := bar.Value
	for _, group := range g.Groups {
		for _, other := range group.Bars {
			if group.Unit == unit && other.Value > longest {
				longest = other.Value
			}
		}
	}
	return bar.Value / longest
}

// headings returns each group's label and unit, within so many columns of a terminal.
func (g *Groups) headings(room int) []string {
	units := lists.Map(g.Groups, func(group Group) string { return " (" + group.Unit + ")" })
	labels := lists.Map(g.Groups, func(group Group) string { return group.Label })
	headings := render.ShortenApart(labels, room-widest(units, runewidth.StringWidth))
	for i := range headings {
		headings[i] += units[i]
	}
	return headings
}

// texts returns what is written at the ends of the bars.
func (g *Groups) texts() (texts []string) {
	for _, group := range g.Groups {
		texts = append(texts, lists.Map(group.Bars, func(bar Bar) string { return bar.Text })...)
	}
	return texts
}

// Image returns the chart as "svg" or "png".
func (g *Groups) Image(format string, width int) ([]byte, error) {
	const headingLength = 100
	if len(g.Groups) == 0 {
		return nil, errNothingToDraw
	}
	return image(format, g.Title, width, func(s *sheet) {
		s.notes(g.Note)
		left := s.left + widest(g.Names, textWidth) + 2*gap
		room := s.right - left - gap - widest(g.texts(), textWidth)
		for n, heading := range g.headings(headingLength) {
			group := g.Groups[n]
			s.heading(heading, group.Label+" ("+group.Unit+")")
			for i, bar := range group.Bars {
				end := left + math.Ceil(g.share(bar, group.Unit)*room)
				baseline := s.y + lineHeight - 4
				s.text(label{text: g.Names[i], at: spot{left - gap, baseline}, anchor: atEnd, color: ink})
				if end > left {
					s.rect(spot{left, s.y + 2}, spot{end, s.y + lineHeight}, color(i%seriesColors), "")
				}
				s.text(label{text: bar.Text, at: spot{end + gap, baseline}, color: ink})
				s.y += lineHeight
			}
		}
	})
}

// Text draws the chart with bars of block characters.
func (g *Groups) Text(w io.Writer, width int) error {
	if len(g.Groups) == 0 {
		return errNothingToDraw
	}
	nameWidth := widest(g.Names, runewidth.StringWidth)
	figureWidth := widest(g.texts(), runewidth.StringWidth)
	// Each line is indented by two, a space stands on each side of the text, and the last column stays free.
	room := max(width-nameWidth-figureWidth-5, 1)
	var b strings.Builder
	for n, heading := range g.headings(width) {
		group := g.Groups[n]
		fmt.Fprintln(&b, heading)
		for i, bar := range group.Bars {
			name := runewidth.FillRight(g.Names[i], nameWidth)
			line := fmt.Sprintf("  %s %*s %s", name, figureWidth, bar.Text, render.Bar(g.share(bar, group.Unit), room))
			fmt.Fprintln(&b, strings.TrimRight(line, " "))
		}
	}
	fmt.Fprintln(&b, render.Wrap(g.Note, width))
	_, err := io.WriteString(w, b.String())
	return err
}
