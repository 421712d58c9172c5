package tau

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

var (
	sourcePlace = regexp.MustCompile(`\s*\[\{([^{}]*)\}\s*\{(\d+)[^{}]*\}(?:-\{(\d+)[^{}]*\})?\]`)
	opariPlace  = regexp.MustCompile(`\s*\[OpenMP location: file:(.*) <(\d+), (\d+)>\]`)
	// TAU's OpenMP group also has the bodies of loops and regions, which are the program's own work.
	openMPRuntime = regexp.MustCompile(
		`(?i)\((barrier|critical|ordered) enter/exit\)|fork/join\)|^(taskwait|omp_\w+_lock)\b|` +
			`^OpenMP_(\w*(barrier|wait|idle|sync_region|thread_type))`)
	pthreadWait = regexp.MustCompile(`^pthread_(join|barrier_wait|cond_(timed)?wait|mutex_lock)\b`)
)

// timer is a function, or any other piece of code that TAU measures.
type timer struct {
	name   string
	source schema.Source // Its file has the folders, which may tell two timers apart.
	// isConstruct is set for an OpenMP construct, whose name says nothing without its place.
	isConstruct bool
}

func parseTimer(label string) timer {
	t := timer{name: strings.ReplaceAll(label, "[THROTTLED]", "")}
	place := sourcePlace.FindStringSubmatch(t.name)
	if place == nil {
		place = opariPlace.FindStringSubmatch(t.name)
		t.isConstruct = place != nil
	}
	if place != nil {
		t.name = strings.Replace(t.name, place[0], "", 1)
		t.source.File = place[1]
		if first := integer(place[2]); first.V > 0 {
			t.source.LineFirst = first
			t.source.LineLast = integer(place[3])
		}
	}
	t.name = strings.TrimSpace(t.name)
	if signature, isC := strings.CutSuffix(t.name, ") C"); isC {
		t.name = signature + ")"
	}
	return t
}

// functionsOf gives each timer a name of its own. Where two have the same, their places are added.
func functionsOf(timers []timer) []schema.Function {
	functions := make([]schema.Function, len(timers))
	uses := map[string]int{}
	for i, t := range timers {
		functions[i].Names = calltree.Names("", t.name)
		uses[functions[i].Function]++
	}
	taken := map[string]int{}
	for i, t := range timers {
		f := &functions[i]
		f.Source = t.source
		if f.File != "" {
			f.File = path.Base(f.File)
		}
		if f.File != "" && (t.isConstruct || uses[f.Function] > 1) {
			f.Function += fmt.Sprintf(" [%s:%d]", f.File, f.LineFirst.V)
		}
		taken[f.Function]++
		if count := taken[f.Function]; count > 1 {
			f.Function += fmt.Sprintf(" #%d", count)
		}
		isPhrase := strings.Contains(t.name, " ") && !strings.Contains(t.name, "(")
		if t.isConstruct || isPhrase && !strings.Contains(t.name, "<") {
			f.ShortName = f.Function
		}
	}
	return functions
}

func inGroup(groups, name string) bool {
	for group := range strings.SplitSeq(groups, "|") {
		if strings.TrimSpace(group) == name {
			return true
		}
	}
	return false
}

// categoryOf returns the category that a timer's groups state, if any.
func categoryOf(name, groups string) string {
	switch {
	case inGroup(groups, "MPI"):
		return "MPI"
	case inGroup(groups, "TAU_IO"):
		return "IO"
	case strings.Contains(strings.ToUpper(groups), "OPENMP") && openMPRuntime.MatchString(name):
		return "OMP"
	case pthreadWait.MatchString(name): // TAU's wrappers for these are in its default group.
		return "Pthread"
	}
	return ""
}

const sampleMark = "[SAMPLE] "

// repeatsTimers reports whether a row only breaks down what a timer has: by sample, call site or parameter.
func repeatsTimers(r row) bool {
	for _, mark := range [...]string{sampleMark, "[CONTEXT] ", "[SUMMARY] ", "[UNWIND] ", "[CALLSITE] "} {
		if strings.Contains(r.label, mark) {
			return true
		}
	}
	return inGroup(r.groups, "TAU_PARAM")
}
