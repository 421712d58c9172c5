package maqao

import (
	"errors"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/json"

	"github.com/perfql/perfql/loaders/internal/derive"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/literal"
	"github.com/perfql/perfql/schema"
)

// slicesFile divides a run's wall time into equal slices. The pages have nothing like it.
const slicesFile = "lprof_slices.json"

func activityReads(name string, isFolder bool) bool {
	return !isFolder && path.Base(name) == slicesFile && strings.HasPrefix(name, sharedFolder+"/lprof")
}

// activity adds how many threads were at work in each slice of each run.
func (r *reader) activity(in detailFolders) error {
	// MAQAO writes the file for all runs, or for none.
	if !slices.ContainsFunc(in.runs, func(f runFiles) bool { return f.profile.has(slicesFile) }) {
		return nil
	}
	for i, f := range in.runs {
		if err := r.activityOfRun(r.Runs[i], f.profile); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) activityOfRun(run *schema.Run, profile folder) error {
	file := profile.Join(slicesFile)
	warn := func(reason string) {
		run.Notices = append(run.Notices, schema.Notice{
			Origin:  schema.At(file.String(), 0),
			Message: reason + ", so the run's activity over time is unknown",
			Warning: true,
		})
	}
	if !profile.has(slicesFile) {
		warn("the file is missing")
		return nil
	}
	if !run.Wall.Valid {
		warn("no file states the wall time to divide into slices")
		return nil
	}
	text, err := r.text(file)
	if err != nil {
		return err
	}
	threads, err := parseSlices(file.String(), text)
	if err != nil {
		return err
	}
	start := func(slice int) schema.Float {
		return schema.Of(derive.Tidy(run.Wall.V * float64(slice) / float64(len(threads))))
	}
	for i, active := range threads {
		active.V = derive.Tidy(active.V)
		run.Activity = append(run.Activity, schema.Activity{From: start(i), To: start(i + 1), ActiveThreads: active})
	}
	return nil
}

// parseSlices returns the mean number of active threads in each slice.
//
// Each entry of the list "content" maps hosts to CPUs to threads to the share of the slice for which the
// thread ran there. A level may be a list, since MAQAO's Lua does not tell the two apart. So every number
// below a slice is added up, whatever its place. The file grows with the threads, and no tree is built.
func parseSlices(file, text string) ([]schema.Float, error) {
	const listDepth = 2 // The slices are within the document and its list.
	input, release := literal.Input(text)
	defer release()
	parser := json.NewParser(input)
	fault := func(format string, args ...any) error {
		line := 1 + strings.Count(text[:min(input.Offset(), len(text))], "\n")
		return grid.Errorf(file, line, format, args...)
	}
	var threads []schema.Float
	var inContent, hasContent bool
	depth := 0
	for {
		expectsKey := parser.State() == json.ObjectKeyState
		kind, token := parser.Next()
		switch {
		case kind == json.ErrorGrammar:
			if syntax, isSyntax := errors.AsType[*parse.Error](parser.Err()); isSyntax {
				return nil, fault("%s", syntax.Message)
			}
			return nil, fault("the file is cut short")
		case kind == json.StartObjectGrammar || kind == json.StartArrayGrammar:
			if inContent && depth == listDepth {
				threads = append(threads, schema.Of(0.0))
			}
			depth++
		case kind == json.EndObjectGrammar || kind == json.EndArrayGrammar:
			depth--
		case expectsKey && depth == 1:
			inContent = string(token) == `"content"`
			hasContent = hasContent || inContent
		case !inContent:
		case depth <= listDepth && (expectsKey || string(token) != "null"):
			return nil, fault(`"content" is not a list of slices`)
		case depth == listDepth:
			threads = append(threads, schema.Float{})
		case !expectsKey && string(token) != "null":
			share, err := strconv.ParseFloat(string(token), 64)
			if err != nil || share < 0 || share > math.MaxInt32 {
				return nil, fault("%.40s is not a share of a slice", token)
			}
			threads[len(threads)-1].V += share
		}
		if depth > 0 {
			continue
		}
		if !hasContent {
			return nil, fault(`these are not MAQAO's slices: there is no "content"`)
		}
		return threads, nil
	}
}
