package maqao

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/derive"
	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/literal"
	"github.com/perfql/perfql/schema"
)

const summaryPage = "summary.html"

// summaryFiles has a run's checks of the experiment, its checks of the profile, and its loops' issues.
var summaryFiles = []string{"summary_0.json", "summary_1.json", "summary_2.json"}

// summary is what MAQAO's summary says of one run, in its own words and without markup.
type summary struct {
	checks []summaryCheck
	loops  []summaryLoop
}

// summaryLoop is a hot loop. Each of its issues is there once for each group that it belongs to.
type summaryLoop struct {
	module string
	id     int64
	issues []string
}

func summaryReads(name string, isFolder bool) bool {
	return !isFolder && slices.Contains(summaryFiles, path.Base(name)) && strings.HasPrefix(name, sharedFolder+"/run_")
}

// summaryAdvice adds the summary's advice to each run: from the run's own files, or else from the page.
func (r *reader) summaryAdvice(in detailFolders) error {
	var fromPage []summary
	needsPage := len(in.runs) == 0 || slices.ContainsFunc(in.runs, func(f runFiles) bool {
		return len(missingSummaryFiles(f)) > 0
	})
	if needsPage && in.pages.has(summaryPage) {
		var err error
		fromPage, err = r.summariesOfPage(in.pages.Join(summaryPage))
		if err != nil {
			return err
		}
	}
	// MAQAO writes all the files for all runs, or none.
	wasWritten := slices.ContainsFunc(in.runs, func(f runFiles) bool {
		return len(missingSummaryFiles(f)) < len(summaryFiles)
	})
	for i, run := range r.Runs {
		hasAllFiles := i < len(in.runs) && len(missingSummaryFiles(in.runs[i])) == 0
		switch {
		case fromPage != nil && !hasAllFiles:
			fromPage[i].addTo(run)
		case wasWritten:
			if err := r.summaryOfRun(run, in.runs[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func missingSummaryFiles(f runFiles) []string {
	return slices.DeleteFunc(slices.Clone(summaryFiles), f.facts.has)
}

// summariesOfPage returns a summary for each run, or nil if the page does not have that.
func (r *reader) summariesOfPage(file files.Path) ([]summary, error) {
	text, err := r.text(file)
	if err != nil {
		return nil, err
	}
	summaries, err := parseSummaryPage(file.String(), text)
	if err != nil || len(summaries) == 0 {
		return nil, err
	}
	if len(summaries) != len(r.Runs) {
		r.warnOfReport(file.String(),
			"the summary is of %d run(s) and the report has %d, so its advice is left out", len(summaries), len(r.Runs))
		return nil, nil
	}
	return summaries, nil
}

// summaryOfRun adds the advice in a run's own files, and warns if any of them is missing.
func (r *reader) summaryOfRun(run *schema.Run, f runFiles) error {
	var s summary
	for _, name := range summaryFiles {
		if !f.facts.has(name) {
			continue
		}
		file := f.facts.Join(name)
		document, err := r.literal(file)
		if err != nil {
			return err
		}
		if err := s.addEntries(file.String(), document); err != nil {
			return err
		}
	}
	s.addTo(run)
	if missing := missingSummaryFiles(f); len(missing) > 0 {
		run.Notices = append(run.Notices, schema.Notice{
			Origin:  schema.At(f.profile.String(), 0),
			Message: "the run lacks " + strings.Join(missing, ", ") + ", so its advice is incomplete",
			Warning: true,
		})
	}
	return nil
}

// addEntries adds the checks or the loops in one of the summary's files.
func (s *summary) addEntries(file string, document literal.Value) error {
	entries := document.Get("report")
	if entries.Key == "" {
		return grid.Errorf(file, 1, `this is not one of MAQAO's summaries: it has no "report"`)
	}
	for i, entry := range entries.Items {
		if text := entry.Get("text").Text; text != "" {
			s.checks = append(s.checks, summaryCheck{
				verdict:     entry.Get("status").Text,
				finding:     summaryText(text),
				explanation: summaryText(entry.Get("desc").Text),
			})
			continue
		}
		id, err := strconv.ParseInt(entry.Get("id").Text, 10, 64)
		if err != nil {
			return grid.Errorf(file, 0, "entry %d has neither a check's text nor a loop's number", i+1)
		}
		s.loops = append(s.loops, summaryLoop{module: entry.Get("module").Text, id: id, issues: issuesBelow(entry)})
	}
	return nil
}

// issuesBelow returns the issues of a loop or of a group of issues.
func issuesBelow(parent literal.Value) []string {
	var issues []string
	for _, item := range parent.Get("issues").Items {
		if item.Get("issues").Key != "" {
			issues = append(issues, issuesBelow(item)...)
		} else if text := summaryText(item.Get("analysis").Text); text != "" {
			issues = append(issues, text)
		}
	}
	return issues
}

// addTo adds the checks that report a problem, and each loop's issues once.
func (s summary) addTo(run *schema.Run) {
	for _, check := range s.checks {
		if advice, isProblem := check.advice(); isProblem {
			run.Advice = append(run.Advice, advice)
		}
	}
	added := map[schema.Advice]bool{}
	known := map[string]schema.Advice{} // Most issues are worded alike for every loop.
	for _, loop := range s.loops {
		names := loop.namesIn(run)
		for _, issue := range loop.issues {
			advice, isKnown := known[issue]
			if !isKnown {
				advice = issueAdvice(issue)
				known[issue] = advice
			}
			advice.Module = names.Module
			advice.Function = names.Function
			advice.LoopID = schema.Of(loop.id)
			if !added[advice] {
				added[advice] = true
				run.Advice = append(run.Advice, advice)
			}
		}
	}
}

// namesIn returns the loop's module and function as the run's loops have them. A loop's number is
// unique only within its module.
func (l summaryLoop) namesIn(run *schema.Run) schema.Names {
	named := func(module string) string {
		if module == derive.UnnamedProgram && run.Executable != "" {
			return path.Base(run.Executable)
		}
		return module
	}
	module := named(l.module)
	start, isCut := strings.CutSuffix(module, "...")
	for i := range run.Loops {
		loop := &run.Loops[i]
		if loop.LoopID != schema.Of(l.id) {
			continue
		}
		candidate := named(loop.Module)
		if candidate == module || isCut && strings.HasPrefix(candidate, start) {
			return schema.Names{Module: candidate, Function: loop.Function}
		}
	}
	return schema.Names{Module: module}
}
