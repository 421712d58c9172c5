// Package folded reads folded stacks, the input of flame graphs: lines of `root;…;leaf weight`.
package folded

import (
	"bytes"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/grid"
)

// Limits on a profile. Its size has none.
const (
	// MaxLine is the most bytes in a line.
	MaxLine = 16 << 20
	// MaxDepth is the most frames in a stack.
	MaxDepth = 1 << 16
	// MaxWeight keeps the sum of the weights finite.
	MaxWeight = 1e30
)

// A file is judged by its first judgedSize bytes, or by longSize if its first lines are very long.
const (
	judgedSize = 16 << 10
	longSize   = 1 << 20
)

// Format is the format.Format of folded stacks.
type Format struct{}

// Name implements format.Format.
func (Format) Name() string { return "folded" }

// Claim implements format.Format. The format has no mark, so the first line must be a stack with a
// weight, and so must nearly all that follow. The few others are then reported as damage.
func (Format) Claim(c format.Candidate) (format.Claim, bool) {
	if c.IsFolder() || !grid.IsText(c.Head) || startsWithOtherText(c.Head) {
		return format.Claim{}, false
	}
	lines := firstLines(c, judgedSize)
	if len(lines) == 0 {
		lines = firstLines(c, longSize)
	}
	var stacks, doubtful int
	for i, line := range lines {
		stack, _, ok := cutWeight(line)
		switch {
		case !ok && i == 0:
			return format.Claim{}, false
		case !ok || otherText.MatchString(stack):
			doubtful++
		case strings.Contains(stack, ";"):
			stacks++
		}
	}
	const stacksPerDoubt = 4
	extension := path.Ext(c.Name())
	isNamedSo := len(lines) > 0 && (extension == ".folded" || extension == ".collapsed")
	return format.Claim{Streams: true}, isNamedSo || stacks > stacksPerDoubt*doubtful
}

// otherText finds in a line what names of functions rarely have.
var otherText = regexp.MustCompile(strings.Join([]string{
	`^[\s|;]|;[\s;]|[;\s]$|\t`,                     // Prose, indented code and tables have gaps.
	`;[-+]?\d+([.,]\d+)?%?(;|$)`,                   // A table has cells that are numbers.
	`^\[?\d+[-/.]\d+[-/.]\d+|\d\d:\d\d:\d\d`,       // A log has dates and times,
	`(^|;)(DEBUG|INFO|WARN|WARNING|ERROR)[;:\s]`,   // or levels.
	`^(//|/\*|--)|(^|;)\w+ ?[-+*]?=| =$|;(//|!|#)`, // Code has comments and assignments.
}, "|"))

// startsWithOtherText turns most files down without reading more of them.
func startsWithOtherText(head []byte) bool {
	first, _, isWhole := strings.Cut(decode(head), "\n")
	first = strings.TrimRight(first, " \r")
	_, _, ok := cutWeight(first)
	return isWhole && !ok && !isBlankOrComment(first)
}

// firstLines returns the whole lines within a file's first bytes, without blank ones and comments.
func firstLines(c format.Candidate, size int) []string {
	start := c.Start(size)
	var lines []string
	for line := range strings.Lines(decode(start)) {
		if len(start) >= size && !strings.HasSuffix(line, "\n") {
			break
		}
		line = strings.TrimRight(line, " \r\n")
		if !isBlankOrComment(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

func isBlankOrComment(line string) bool {
	return line == "" || line == "#" || strings.HasPrefix(line, "# ")
}

// decoded follows a byte-order mark, as PowerShell writes one.
func decoded(file io.Reader) io.Reader {
	return transform.NewReader(file, unicode.BOMOverride(transform.Nop))
}

// validText replaces bytes that are no UTF-8. A large file has far less text in its distinct names than in all.
func validText(text string) string {
	valid, _ := unicode.UTF8.NewDecoder().String(text) // Decoders replace what they cannot read.
	return valid
}

func decode(data []byte) string {
	text, _ := io.ReadAll(decoded(bytes.NewReader(data)))
	return validText(string(text))
}

// cutWeight splits a line at its last space, since names may have spaces too.
func cutWeight(line string) (stack string, weight float64, ok bool) {
	space := strings.LastIndexAny(line, " \t")
	number := line[space+1:]
	if space <= 0 || number == "" || number[0] < '0' || number[0] > '9' {
		return "", 0, false
	}
	weight, err := strconv.ParseFloat(number, 64)
	return strings.TrimRight(line[:space], " "), weight, err == nil && weight <= MaxWeight
}
