package perf

import (
	"path"
	"strconv"
	"strings"

	"github.com/perfql/perfql/schema"
)

// perf pads these fields to a width, which tells them from their neighbours where nothing else does.
const (
	periodWidth  = 10
	addressWidth = 16
)

// maxNameWords is the most words in a thread's name, which has at most 15 bytes.
const maxNameWords = 8

// head is a sample's first line: `comm [pid/]tid [[cpu]] [time:] [period] [event:] rest`.
type head struct {
	thread schema.Thread
	time   schema.Float
	period schema.Float
	event  string
	rest   string
}

// nextWord returns the first word of a text, and all that follows it.
func nextWord(text string) (word, rest string) {
	for text != "" && isBlank(text[0]) {
		text = text[1:]
	}
	if end := strings.IndexByte(text, ' '); end >= 0 {
		return text[:end], text[end:]
	}
	return text, ""
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func trimEnd(line string) string {
	for line != "" && isBlank(line[len(line)-1]) {
		line = line[:len(line)-1]
	}
	return line
}

// parseHead tries each word as the thread's id, since the name before it may hold spaces and numbers.
func parseHead(line string) (head, bool) {
	for range maxNameWords + 1 {
		var word string
		word, line = nextWord(line)
		thread, isID := parseID(word)
		if !isID {
			continue
		}
		if h, ok := parseAfterID(line); ok {
			h.thread = thread
			return h, true
		}
	}
	return head{}, false
}

// parseID reads `pid/tid`, or a lone id, which is the thread's.
func parseID(word string) (thread schema.Thread, ok bool) {
	first, second, hasBoth := strings.Cut(word, "/")
	if !hasBoth {
		thread.Thread, ok = parseNumberOfID(first)
		return thread, ok
	}
	thread.Process, ok = parseNumberOfID(first)
	if ok {
		thread.Thread, ok = parseNumberOfID(second)
	}
	return thread, ok
}

func parseNumberOfID(word string) (schema.Int, bool) {
	if word == "-1" { // The task had already ended.
		return schema.Int{}, true
	}
	if !isDigits(word) {
		return schema.Int{}, false
	}
	id, err := strconv.ParseInt(word, 10, 64)
	return schema.Of(id), err == nil
}

func parseAfterID(text string) (h head, ok bool) {
	word, rest := nextWord(text)
	advance := func() {
		text = rest
		word, rest = nextWord(text)
	}
	if strings.HasPrefix(word, "[") && strings.HasSuffix(word, "]") { // It is the processor.
		advance()
	}
	h.time = parseTime(word)
	if h.time.Valid {
		advance()
	}
	if period, isPeriod := parsePeriod(text, h.time.Valid); isPeriod {
		h.period = schema.Of(period)
		advance()
	}
	if isEvent(word) {
		h.event = strings.TrimSuffix(word, ":")
		advance()
	}
	h.rest = text
	return h, h.time.Valid || h.event != ""
}

func parseTime(word string) schema.Float {
	number, hasColon := strings.CutSuffix(word, ":")
	whole, fraction, _ := strings.Cut(number, ".")
	if !hasColon || !isDigits(whole) || !isDigits(fraction) {
		return schema.Float{}
	}
	seconds, err := strconv.ParseFloat(number, 64)
	return schema.Float{V: seconds, Valid: err == nil}
}

// parsePeriod reads the first word if it is a period. Without a time before it, a number may also be
// the thread's id, and without an event after it, an address.
func parsePeriod(text string, followsTime bool) (float64, bool) {
	word, rest := nextWord(text)
	if !isDigits(word) {
		return 0, false
	}
	width := len(text) - len(rest)
	next, _ := nextWord(rest)
	if !followsTime && width <= periodWidth || !isEvent(next) && width > addressWidth {
		return 0, false
	}
	period, err := strconv.ParseUint(word, 10, 64)
	return float64(period), err == nil
}

func isEvent(word string) bool {
	return len(word) > 1 && strings.HasSuffix(word, ":") && !parseTime(word).Valid
}

func isDigits(word string) bool {
	for i := range len(word) {
		if word[i] < '0' || word[i] > '9' {
			return false
		}
	}
	return word != ""
}

// endsIn reports whether what parses as a frame at the end of a head line is one. It is there
// if no stacks were recorded. A tracepoint has its own text in that place.
func (h head) endsIn(f frame) bool {
	_, afterAddress := nextWord(h.rest)
	isPadded := len(h.rest)-len(afterAddress) > addressWidth
	return isPadded || strings.HasPrefix(f.file, "/") || strings.HasPrefix(f.file, "[")
}

// frame is `address [symbol[+0xoffset]] [(file)]`.
type frame struct {
	address uint64
	symbol  string
	file    string
}

const (
	inlinedMark = "inlined"
	unknownMark = "[unknown]"
)

// isIndented reports whether a line starts as a stack's frames do: with a tab, or the spaces that replaced it.
func isIndented(line string) bool { return isBlank(line[0]) }

func parseFrame(text string) (frame, bool) {
	word, rest := nextWord(text)
	if word == "" { // Most head lines end so, and an error would cost more than all the rest of them.
		return frame{}, false
	}
	address, err := strconv.ParseUint(word, 16, 64)
	if err != nil {
		return frame{}, false
	}
	symbol, file := cutFile(rest)
	if offset := strings.LastIndex(symbol, "+0x"); offset >= 0 {
		symbol = symbol[:offset]
	}
	return frame{address: address, symbol: strings.TrimSpace(symbol), file: file}, true
}

// cutFile splits off the last brackets. Both a symbol and a file's name may have brackets of their own.
func cutFile(text string) (symbol, file string) {
	if !strings.HasSuffix(text, ")") {
		return text, ""
	}
	depth := 0
	for i := len(text) - 1; i > 0; i-- {
		switch text[i] {
		case ')':
			depth++
		case '(':
			depth--
		}
		if depth > 0 {
			continue
		}
		if text[i-1] == ' ' {
			return text[:i-1], text[i+1 : len(text)-1]
		}
		break
	}
	return text, ""
}

// module returns the name of the frame's file, or "" if that is unknown. The kernel's drivers count as kernel.
func (f frame) module() string {
	const kernelAddresses = 0xffff << 48
	name := path.Base(strings.TrimSuffix(f.file, " (deleted)"))
	isDriver := strings.HasSuffix(name, ".ko") || strings.Contains(name, ".ko.")
	switch {
	case f.address >= kernelAddresses && name != "[vsyscall]", isDriver,
		strings.HasPrefix(name, "[kernel."), strings.HasPrefix(name, "[guest.kernel"),
		strings.HasPrefix(name, "vmlinux"):
		return "kernel"
	case f.file == "", f.file == unknownMark, f.file == inlinedMark:
		return ""
	}
	return name
}

func (f frame) isNamed() bool { return f.symbol != "" && f.symbol != unknownMark }

// validText returns a copy, so that a name does not keep its whole line in memory.
func validText(text string) string { return strings.Clone(strings.ToValidUTF8(text, "\ufffd")) }
