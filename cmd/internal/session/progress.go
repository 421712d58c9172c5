package session

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/perfql/perfql/internal/progress"
)

const (
	// longLoad is how long a load takes before its progress is shown.
	longLoad = 500 * time.Millisecond
	// redrawInterval is the time between two states of the line.
	redrawInterval = 100 * time.Millisecond
	// largeFile is the size from which the way through one file is shown.
	largeFile = 4_000_000
)

// progressLine shows on a terminal how far a long load is.
type progressLine struct {
	terminal io.Writer
	meter    progress.Meter

	mutex       sync.Mutex
	start       time.Time
	timer       *time.Timer // It is nil unless the load is being shown.
	done, total int         // Of reports.
	wasShown    bool
}

// begin starts the drawing. It goes by the clock, since one report may take minutes.
func (p *progressLine) begin() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.start = time.Now()
	p.timer = time.AfterFunc(longLoad, p.draw)
}

func (p *progressLine) countReports(done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done = done
	p.total = total
}

func (p *progressLine) draw() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer == nil {
		return
	}
	p.timer.Reset(redrawInterval)
	file, _ := p.meter.Largest()
	if file.Size == progress.UnknownSize && file.Read == 0 {
		return // The program before the pipe may be asking for a password.
	}
	text := "loading"
	if p.total > 1 {
		text += fmt.Sprintf(" %d of %d", p.done, p.total)
	}
	if bytes := describeBytes(file, p.meter.Total()); bytes != "" {
		text += ": " + bytes
	}
	text += fmt.Sprintf(", %d s", int(time.Since(p.start).Seconds()))
	// A line that wraps could not be overwritten. The cursor goes back to the start, so that a message can.
	fmt.Fprintf(p.terminal, "%.*s\x1b[K\r", max(TerminalWidth(p.terminal)-1, 0), text)
	p.wasShown = true
}

// describeBytes tells of the stream or large file that is being read, or else of all that has been.
func describeBytes(file progress.Position, total int64) string {
	switch {
	case file.Size == progress.UnknownSize:
		return megabytes(file.Read) + " MB"
	case file.Size >= largeFile:
		return megabytes(file.Read) + " of " + megabytes(file.Size) + " MB"
	case total > 0:
		return megabytes(total) + " MB read"
	}
	return ""
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.1f", float64(bytes)/1e6) }

// end erases the line, and reports whether it was ever shown.
func (p *progressLine) end() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	if p.wasShown {
		fmt.Fprint(p.terminal, "\r\x1b[K") // The terminal may have echoed a Ctrl-C.
	}
	return p.wasShown
}
