package maqao

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/grid"
)

const (
	cqaReason = "this is the console output of `maqao cqa`, which has no measurements; " +
		"give the directory that `maqao oneview` writes, which has the same analysis"
	mhtmlReason = "this is a page saved as MHTML (a single file); " +
		"give the report's folder of pages, or save the page as HTML"
)

// recognizedSize is how much of a file is searched for signs of what it is.
const recognizedSize = 64 << 10

var (
	// MHTML starts with the headers of a mail.
	mhtmlStart = regexp.MustCompile(`(?i)\A(?:[\w-]+:.*\n(?:[ \t].*\n)*)*Content-Type:\s*multipart/related`)
	// Every page of a report has MAQAO's name in its heading, or is in a folder that MAQAO named.
	maqaoWord  = regexp.MustCompile(`(?i)maqao|one[_ -]?view|_one_html`)
	cqaSection = regexp.MustCompile(`(?m)^Section \d+(\.\d+)*: (Function: |Source loop |Binary loops? )`)

	wholeReportName = regexp.MustCompile(`(?i)^index\.html$|\.(zip|tar|t?gz|t?bz2?|t?xz|t?zst|xlsx)$`)
	tableName       = regexp.MustCompile(`(?i)\.(csv|tsv|md|txt|m?html?|mht)$`)
)

// Recognize knows what people take for a report, and has none that can be read.
func (f Format) Recognize(c format.Candidate) (format.Unread, bool) {
	if !grid.IsText(c.Head) {
		return format.Unread{}, false
	}
	if mhtmlStart.Match(c.Head) {
		return format.Unread{Reason: mhtmlReason, WasReport: maqaoWord.Match(c.Start(recognizedSize))}, true
	}
	start := c.Start(recognizedSize)
	if !bytes.Contains(start, []byte("Section ")) || !cqaSection.MatchString(grid.Text(start)) {
		return format.Unread{}, false
	}
	// Notes may quote that output beside a table of measurements.
	c.Given = false
	_, hasTable := f.Claim(c)
	return format.Unread{Reason: cqaReason, WasReport: true}, !hasTable
}

// NamedLikeReport knows the main files of a report, and files that are named after MAQAO. Of a folder
// with such a name it takes only what stands for a whole report, since each gets a line on the screen.
func (Format) NamedLikeReport(segments []string) bool {
	if len(segments) == 0 {
		return false
	}
	name := segments[len(segments)-1]
	switch {
	case slices.Contains([]string{functionsFile, treePage, loopsPage}, name):
		return true
	case wholeReportName.MatchString(name):
		return slices.ContainsFunc(segments[max(len(segments)-2, 0):], maqaoWord.MatchString)
	}
	return tableName.MatchString(name) && maqaoWord.MatchString(name)
}
