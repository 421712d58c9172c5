package chart

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/go-analyze/charts"
	"github.com/mattn/go-runewidth"

	"github.com/perfql/perfql/cmd/internal/render"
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

// These sizes are in pixels.
const (
	groupsMargin     = 20
	groupsTitleSpace = 62
	groupLabelHeight = 32
	groupBarHeight   = 18
	groupTextGap     = 8
)

// strongColors is how many colours the theme has before it goes on with ever paler ones.
const strongColors = 9

var errNoGroups = errors.New("there is nothing to draw")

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

func (group Group) heading(room int) string {
	unit := " (" + group.Unit + ")"
	return render.Shorten(group.Label, max(room-runewidth.StringWidth(unit), 4)) + unit
}

// widest returns the room that the bars' names and their texts need.
func (g *Groups) widest(measure func(string) int) (name, text int) {
	for _, group := range g.Groups {
		for i, bar := range group.Bars {
			name = max(name, measure(g.Names[i]))
			text = max(text, measure(bar.Text))
		}
	}
	return name, text
}

// Image returns the chart as "svg" or "png".
func (g *Groups) Image(format string, width int) ([]byte, error) {
	const headingLength = 100
	if len(g.Groups) == 0 {
		return nil, errNoGroups
	}
	height := groupsTitleSpace + len(g.Groups)*(groupLabelHeight+len(g.Names)*groupBarHeight) + groupsMargin
	painter := charts.NewPainter(charts.PainterOptions{OutputFormat: format, Width: width, Height: height})
	theme := charts.GetDefaultTheme()
	font := func(size float64) charts.FontStyle {
		return charts.FontStyle{Font: charts.GetDefaultFont(), FontSize: size, FontColor: theme.GetTitleTextColor()}
	}
	small := font(10)
	measure := func(text string) int { return painter.MeasureText(text, 0, small).Width() }
	nameWidth, textWidth := g.widest(measure)
	left := groupsMargin + nameWidth + 2*groupTextGap
	room := width - left - groupTextGap - textWidth - groupsMargin

	painter.FilledRect(0, 0, width, height, theme.GetBackgroundColor(), theme.GetBackgroundColor(), 0)
	painter.Text(g.Title, groupsMargin, groupsTitleSpace/2, 0, font(14))
	painter.Text(g.Note, groupsMargin, groupsTitleSpace-groupTextGap, 0, small)
	y := groupsTitleSpace
	for _, group := range g.Groups {
		y += groupLabelHeight
		painter.Text(group.heading(headingLength), groupsMargin, y-groupTextGap/2, 0, font(12))
		for i, bar := range group.Bars {
			end := left + int(math.Ceil(g.share(bar, group.Unit)*float64(room)))
			baseline := y + groupBarHeight - groupTextGap/2
			painter.Text(g.Names[i], left-groupTextGap-measure(g.Names[i]), baseline, 0, small)
			if end > left {
				color := theme.GetSeriesColor(i % strongColors)
				painter.FilledRect(left, y+2, end, y+groupBarHeight, color, color, 0)
			}
			painter.Text(bar.Text, end+groupTextGap, baseline, 0, small)
			y += groupBarHeight
		}
	}
	return painter.Bytes()
}

// Text draws the chart with bars of block characters.
func (g *Groups) Text(w io.Writer, width int) error {
	if len(g.Groups) == 0 {
		return errNoGroups
	}
	nameWidth, textWidth := g.widest(runewidth.StringWidth)
	// Each line is indented by two, a space stands on each side of the text, and the last column stays free.
	room := max(width-nameWidth-textWidth-5, 1)
	var b strings.Builder
	for _, group := range g.Groups {
		fmt.Fprintln(&b, group.heading(width))
		for i, bar := range group.Bars {
			name := runewidth.FillRight(g.Names[i], nameWidth)
			line := fmt.Sprintf("  %s %*s %s", name, textWidth, bar.Text, render.Bar(g.share(bar, group.Unit), room))
			fmt.Fprintln(&b, strings.TrimRight(line, " "))
		}
	}
	fmt.Fprintln(&b, render.Wrap(g.Note, width))
	_, err := io.WriteString(w, b.String())
	return err
}
