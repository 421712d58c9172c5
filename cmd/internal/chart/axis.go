package chart

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/maruel/natural"

	"github.com/perfql/perfql/internal/lists"
)

// axis is a scale of numbers, of seconds since 1970, or of the places of some texts.
type axis struct {
	title      string
	low, high  float64
	log, dates bool
	marked     []tick // if the ticks are not at round values
}

// logarithmic ends the title of such an axis.
const logarithmic = ", logarithmic"

type tick struct {
	at   float64
	text string
}

// share returns where a value lies, from 0 at the low end to 1 at the high one.
func (a axis) share(value float64) float64 {
	switch {
	case a.low == a.high:
		return 0.5
	case a.log:
		return (math.Log(value) - math.Log(a.low)) / (math.Log(a.high) - math.Log(a.low))
	}
	return (value - a.low) / (a.high - a.low)
}

// isInstant reports whether the dates are too close to be those of measurements, as when files were loaded together.
func (a axis) isInstant() bool { return a.dates && a.high > a.low && a.high-a.low < 1 }

// placePoints gives each point its place, and returns the x axis. Text is spaced evenly in its natural order.
func placePoints(points []*point, column string) axis {
	texts := lists.Map(points, func(p *point) string { return p.x.String() })
	a := axis{title: heading(column)}
	places := lists.Map(texts, number)
	if slices.ContainsFunc(places, math.IsNaN) {
		places = lists.Map(texts, seconds)
		a.dates = !slices.ContainsFunc(places, math.IsNaN)
	}
	if slices.ContainsFunc(places, math.IsNaN) {
		places, a.marked = placeTexts(texts)
	}
	for i, p := range points {
		p.at = places[i]
		if !math.IsNaN(p.to) && !a.dates && a.marked == nil {
			places = append(places, p.to)
		}
	}
	slices.Sort(places)
	places = slices.Compact(places)
	a.low = places[0]
	a.high = places[len(places)-1]
	if a.dates || a.marked != nil || !areFewCounts(places) {
		return a
	}
	a.marked = lists.Map(places, func(at float64) tick { return tick{at, figure(at)} })
	// Counts that double would crowd the start of a linear axis.
	a.log = a.high >= 16*a.low && a.share(places[(len(places)-1)/2]) < 0.25
	if a.log {
		a.title += logarithmic
	}
	return a
}

// areFewCounts reports whether sorted values are like numbers of workers.
func areFewCounts(values []float64) bool {
	const few = 24
	isFraction := func(v float64) bool { return v != math.Trunc(v) }
	return len(values) <= few && values[0] > 0 && !slices.ContainsFunc(values, isFraction)
}

func placeTexts(texts []string) ([]float64, []tick) {
	sorted := slices.Compact(slices.Sorted(slices.Values(texts)))
	slices.SortStableFunc(sorted, natural.Compare)
	place := map[string]float64{}
	var ticks []tick
	for i, text := range sorted {
		place[text] = float64(i)
		ticks = append(ticks, tick{float64(i), text})
	}
	return lists.Map(texts, func(text string) float64 { return place[text] }), ticks
}

// seconds returns the time of a date or timestamp as DuckDB writes it, or NaN.
func seconds(text string) float64 {
	for _, layout := range []string{time.DateTime, time.DateOnly, time.DateTime + "-07", time.DateTime + "-07:00"} {
		t, err := time.Parse(layout, text)
		if err == nil {
			return float64(t.Unix()) + float64(t.Nanosecond())/1e9
		}
	}
	return math.NaN()
}

// valueAxis returns an axis between round values that holds low and high.
func valueAxis(title string, low, high float64) axis {
	const intervals = 5
	// An axis that is shorter than this share of its values would make a storm of no change.
	const leastShare = 0.02
	if lack := leastShare*max(size(low), size(high)) - (high - low); lack > 0 {
		low -= lack / 2
		high += lack / 2
	}
	if high-low < 1e-300 {
		high = low + 1
	}
	step := roundStep((high - low) / intervals)
	a := axis{title: title, low: step * math.Floor(low/step), high: step * math.Ceil(high/step)}
	a.marked = a.ticksEvery(step)
	return a
}

// logAxis returns an axis between powers of two that holds all values.
func logAxis(title string, values []float64) axis {
	const intervals = 7
	first := math.Floor(math.Log2(slices.Min(values)))
	last := math.Ceil(math.Log2(slices.Max(values)))
	a := axis{title: title + logarithmic, log: true, low: math.Exp2(first), high: math.Exp2(last)}
	for power := first; power <= last; power += math.Max(1, math.Ceil((last-first)/intervals)) {
		a.marked = append(a.marked, tick{math.Exp2(power), figure(math.Exp2(power))})
	}
	return a
}

// roundStep returns the smallest of 1, 2 and 5 times a power of ten that is at least so large.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least {
			return factor * power
		}
	}
	return 10 * power
}

// ticks returns the ticks for an axis with room for about so many.
func (a axis) ticks(count float64) []tick {
	switch {
	case a.marked != nil:
		return a.marked
	case a.dates:
		return a.dateTicks(count)
	case a.low == a.high:
		return []tick{{a.low, figure(a.low)}}
	}
	return a.ticksEvery(roundStep((a.high - a.low) / count))
}

func (a axis) ticksEvery(step float64) (ticks []tick) {
	const (
		slack     = 1e-9 // keeps a tick at the very end in spite of rounding
		mostTicks = 100
	)
	first := math.Ceil(a.low/step - slack)
	for i := 0.0; i < mostTicks && first+i <= a.high/step+slack; i++ {
		at := (first + i) * step
		ticks = append(ticks, tick{at, strconv.FormatFloat(at, 'g', 9, 64)})
	}
	return ticks
}

// dateTicks returns ticks at round times, days or months.
func (a axis) dateTicks(count float64) (ticks []tick) {
	const (
		minute = 60
		hour   = 60 * minute
		day    = 24 * hour
		month  = 30.44 * day
	)
	date := func(at float64) time.Time { return time.Unix(int64(at), 0).UTC() }
	least := (a.high - a.low) / count
	steps := []float64{
		1, 5, 15, minute, 5 * minute, 15 * minute, hour, 3 * hour, 6 * hour, day, 2 * day, 7 * day, 14 * day,
	}
	i, _ := slices.BinarySearch(steps, least)
	if i < len(steps) {
		// Nightly runs are known by their days.
		step := steps[i]
		layout := "2006-01-02 15:04"
		if step >= day || a.high-a.low >= 2*day {
			step = max(step, day)
			layout = time.DateOnly
		} else if step < minute {
			layout = time.DateTime
		}
		ticks = lists.Map(a.ticksEvery(step), func(t tick) tick { return tick{t.at, date(t.at).Format(layout)} })
	} else {
		months := 12 * int(roundStep(max(least/(12*month), 1)))
		for _, few := range []int{6, 3, 2, 1} {
			if float64(few)*month >= least {
				months = few
			}
		}
		start := time.Date(date(a.low).Year(), time.January, 1, 0, 0, 0, 0, time.UTC)
		for t := start; float64(t.Unix()) <= a.high; t = t.AddDate(0, months, 0) {
			if float64(t.Unix()) >= a.low {
				ticks = append(ticks, tick{float64(t.Unix()), t.Format("2006-01")})
			}
		}
	}
	if len(ticks) == 0 {
		return []tick{{a.low, date(a.low).Format(time.DateTime)}}
	}
	return ticks
}
