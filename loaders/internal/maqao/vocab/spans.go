package vocab

import (
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// instantColumns is where the categorisation has a point in time, as seconds and microseconds.
type instantColumns struct{ seconds, microseconds int }

func (c instantColumns) read(row grid.Row) (instant float64, ok bool) {
	seconds, err := strconv.ParseUint(row.Cell(c.seconds), 10, 64)
	if err != nil {
		return 0, false
	}
	microseconds, err := strconv.ParseUint(row.Cell(c.microseconds), 10, 64)
	return float64(seconds) + float64(microseconds)/1e6, err == nil
}

// spanColumns is where it has each thread's start and end, since 2.21.
type spanColumns struct{ start, stop instantColumns }

func findSpanColumns(header grid.Row) spanColumns {
	column := func(name string) int {
		for i, cell := range header.Cells {
			if strings.EqualFold(strings.ReplaceAll(cell, " ", "_"), name) {
				return i
			}
		}
		return noColumn
	}
	return spanColumns{
		start: instantColumns{column("#start_time_s"), column("#start_time_us")},
		stop:  instantColumns{column("#stop_time_s"), column("#stop_time_us")},
	}
}

// add notes a thread's span, if its row has one.
func (c spanColumns) add(run *schema.Run, thread schema.Thread, row grid.Row) {
	start, hasStart := c.start.read(row)
	end, hasEnd := c.stop.read(row)
	if hasStart && hasEnd && start < end {
		run.ThreadSpans = append(run.ThreadSpans, schema.ThreadSpan{Thread: thread, Start: start, End: end})
	}
}
