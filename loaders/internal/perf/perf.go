// Package perf reads the text that Linux's `perf script` prints, and perf.data through that command.
package perf

import (
	"bytes"
	"context"
	"strings"

	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/schema"
)

// Limits on a profile. Its size has none.
const (
	// MaxLine is the most bytes in a line.
	MaxLine = 1 << 20
	// MaxDepth is the most frames in a stack.
	MaxDepth = 1 << 16
	// MaxEvents is the most kinds of event.
	MaxEvents = 4096
)

// searchedSize is how much of a file may pass before its first frame.
const searchedSize = 64 << 10

const (
	textKind = "text"
	dataKind = "data"
)

// Format is perf's format.Format.
type Format struct{}

// Name implements format.Format.
func (Format) Name() string { return "perf" }

// Claim implements format.Format.
func (Format) Claim(c format.Candidate) (format.Claim, bool) {
	switch {
	case c.IsFolder():
		return format.Claim{}, false
	case isData(c.Head):
		return format.Claim{Kind: dataKind, Streams: true}, c.Given
	}
	return format.Claim{Kind: textKind, Streams: true}, isScript(c)
}

// isScript reports whether a file starts with a sample, after any comments, and soon has a frame.
func isScript(c format.Candidate) bool {
	if bytes.IndexByte(c.Head, 0) >= 0 {
		return false
	}
	// Most files are turned down by their first line, and no more of them is read.
	first, _, _ := strings.Cut(string(c.Head), "\n")
	if _, isHead := parseHead(first); !isHead && !isBlankOrComment(first) {
		return false
	}
	sampled := false
	for line := range strings.Lines(string(c.Start(searchedSize))) {
		line = strings.TrimRight(line, " \r\n")
		if isBlankOrComment(line) {
			continue
		}
		if _, isFrame := parseFrame(line); sampled && isFrame && isIndented(line) {
			return true
		}
		h, isHead := parseHead(line)
		if !isHead {
			return false
		}
		if f, isFrame := parseFrame(h.rest); isFrame && h.endsIn(f) {
			return true
		}
		sampled = true
	}
	return false
}

func isBlankOrComment(line string) bool { return strings.TrimSpace(line) == "" || line[0] == '#' }

// Read implements format.Format.
func (Format) Read(ctx context.Context, input *format.Input) (*schema.Report, error) {
	if input.Claim.Kind == dataKind {
		return readData(ctx, input.Root, input.WithoutCalls)
	}
	file, err := input.Open(ctx, input.Root)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readScript(file, input.Root.String(), input.WithoutCalls)
}
