package callgrind

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/perfql/perfql/schema"
)

// headerSize is how much of a file is searched for the end of its header.
const headerSize = 64 << 10

const signature = "# callgrind format"

var (
	headerLine  = regexp.MustCompile(`^([a-z]+):(.*)$`)
	headerStart = regexp.MustCompile(
		`^(\s*#.*\n)*\s*(` + signature + `|(version|creator|pid|cmd|part|thread|desc|positions|events?):)`)
	bodyStart = regexp.MustCompile(`^(ob|fl|fn)=`)
)

// header is what the lines "key: value" have said so far.
type header struct {
	creator, command  string
	pid, part, thread schema.Int
	events            []string
	positions         []string
	// describesCaches is set by lines that only Valgrind's tools write.
	describesCaches bool
}

// set passes over the keys that it does not know, as the specification asks.
func (h *header) set(key, value string) {
	switch key {
	case "creator":
		h.creator = value
	case "cmd":
		h.command = value
	case "pid":
		h.pid = optionalInt(value)
	case "part":
		h.part = optionalInt(value)
	case "thread":
		h.thread = optionalInt(value)
	case "events":
		h.events = strings.Fields(value)
	case "positions":
		h.positions = strings.Fields(value)
	case "desc":
		h.describesCaches = h.describesCaches || strings.HasPrefix(value, "I1 cache:")
	}
}

func optionalInt(text string) schema.Int {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return schema.Int{}
	}
	return schema.Of(n)
}

// valgrindVersion is empty unless Callgrind itself wrote the file.
func (h *header) valgrindVersion() string {
	version, isCallgrind := strings.CutPrefix(h.creator, "callgrind-")
	if !isCallgrind {
		return ""
	}
	return version
}

// closingKey returns the key of the line that the file's writer ends each part with, if that is known.
func (h *header) closingKey() string {
	switch {
	case h.valgrindVersion() != "":
		return "totals"
	case h.creator == "" && h.describesCaches: // This is Cachegrind.
		return "summary"
	}
	return ""
}

func startsLikeHeader(head []byte) bool { return headerStart.Match(head) }

// sniff returns the header at the start of a file, and whether it is a profile's. YAML can have
// the same keys, so a file that does not name its format must go on like a profile.
func sniff(start []byte) (h header, ok bool) {
	for raw := range bytes.Lines(start) {
		line := strings.TrimSpace(string(raw))
		if line == "" || line[0] == '#' {
			continue
		}
		field := headerLine.FindStringSubmatch(line)
		if field == nil {
			ok = len(h.events) > 0 && bodyStart.MatchString(line)
			break
		}
		h.set(field[1], strings.TrimSpace(field[2]))
	}
	first, _, _ := bytes.Cut(start, []byte("\n"))
	return h, ok || string(bytes.TrimSpace(first)) == signature || h.valgrindVersion() != ""
}

// secondsPer has the names of events that state a unit of time, as Xdebug and pyprof2calltree write them.
var secondsPer = map[string]float64{
	"ns": 1e-9, "nanoseconds": 1e-9, "time_(ns)": 1e-9, "time_(10ns)": 1e-8,
	"us": 1e-6, "microseconds": 1e-6, "time_(us)": 1e-6, "time_(µs)": 1e-6,
	"ms": 1e-3, "milliseconds": 1e-3, "time_(ms)": 1e-3,
}

// unitOf returns the unit that an event's name states, if any, and the factor from its counts to that unit.
func unitOf(event string) (unit string, factor float64) {
	seconds, isTime := secondsPer[strings.ToLower(event)]
	switch {
	case isTime:
		return schema.Seconds, seconds
	case event == "Ir":
		return "instructions", 1
	case strings.HasSuffix(event, "_(bytes)"):
		return "bytes", 1
	}
	return "", 1
}
