package maqao

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// People copy part of a directory, since a whole one is large. This file notices what such a copy lacks.

func (r *reader) warnOfReport(file, format string, args ...any) {
	r.Notices = append(r.Notices, vocab.Warningf(schema.At(file, 0), format, args...))
}

// pagesOfRuns returns the pages if they show the very runs that were read, or else an empty folder.
// Pages label a run in several ways, so only its position tells whose figures they give.
func (r *reader) pagesOfRuns(pages, shared folder, runs, allRuns []runFiles) (folder, error) {
	absent := allRuns[len(allRuns)-1].number + 1 - len(allRuns)
	if absent > 0 {
		r.warnOfReport(shared.String(),
			"%d of the experiment's runs are missing; the pages are passed over, since they go by position", absent)
	}
	// A stability report's pages are summaries, and none of its runs' own.
	isStability := !pages.has(treePage) && pages.has("functions.html")
	if isStability || absent > 0 || len(runs) != len(allRuns) {
		return folder{}, nil
	}
	if !pages.has(indexPage) {
		return pages, nil
	}
	index, err := r.text(pages.Join(indexPage))
	if err != nil {
		return folder{}, err
	}
	if shown := runsShown(index); shown > 0 && shown != len(runs) {
		r.warnOfReport(shared.String(),
			"the pages show %d runs and this folder has %d; the pages are passed over", shown, len(runs))
		return folder{}, nil
	}
	return pages, nil
}

var runHeader = regexp.MustCompile(`>\s*r\d+\s*(?:<|$)`)

// runsShown counts the columns of runs in the first page's global metrics, without the cost of parsing
// the page. It returns 0 if there are no such columns, as in the report of a single run.
func runsShown(index string) int {
	_, table, _ := strings.Cut(index, `"_tab_global_metrics"`)
	_, rows, _ := strings.Cut(table, "<tr")
	header, _, _ := strings.Cut(rows, "<tr")
	return len(runHeader.FindAllStringIndex(header, -1))
}

// warnOfMissingFacts warns of each run that lacks its folder of facts, or a file that the others have.
func (r *reader) warnOfMissingFacts(runs []runFiles, shared folder) {
	for i, f := range runs {
		run := r.Runs[i]
		place := shared.Join("run_" + strconv.Itoa(f.number))
		hasOwnFolder := strings.Contains(f.profile.Name[len(shared.Name):], "run_")
		lacked := lackedFacts(f, runs)
		switch {
		case hasOwnFolder && len(f.facts.entries) == 0:
			warn(run, place, "the folder is missing, so the run's configuration is unknown, and perhaps its wall time")
		case hasOwnFolder && !run.Wall.Valid:
			warn(run, place, "no file here states the run's wall time; is global_metrics missing?")
		case lacked != "":
			warn(run, place.Join(lacked), "the file is missing, though other runs have it")
		}
	}
}

func lackedFacts(f runFiles, runs []runFiles) string {
	for _, name := range slices.Concat(metricsFiles, configFiles, variablesFiles) {
		othersHave := slices.ContainsFunc(runs, func(other runFiles) bool { return other.facts.has(name) })
		if othersHave && !f.facts.has(name) {
			return name
		}
	}
	return ""
}

// warnOfMissingLists checks for the files that lprof writes beside every list of functions.
func warnOfMissingLists(run *schema.Run, f folder) {
	if !f.has(loopsFile) {
		warn(run, f.Join(loopsFile), "the file is missing, so the run's loops are unknown or only the pages' own")
	}
	hasThreads := slices.ContainsFunc(run.ThreadFunctions, func(t schema.ThreadFunction) bool {
		return t.Thread != run.ThreadFunctions[0].Thread
	})
	if !f.has(categoriesFile) && hasThreads {
		warn(run, f.Join(categoriesFile), "the file is missing, so the categories of the threads are unknown")
	}
}

// warnOfMissingThreads checks that each thread has its file of functions and its file of loops.
func warnOfMissingThreads(run *schema.Run, f folder, list []threadFile) {
	type ids struct{ process, thread schema.Int }
	threads := map[ids]bool{}
	for _, c := range run.ThreadCategories {
		threads[ids{c.Process, c.Thread.Thread}] = true
	}
	var withFunctions, withLoops int64
	for _, t := range list {
		threads[ids{t.thread.Process, t.thread.Thread}] = true
		if strings.HasPrefix(t.name, threadLoopsPrefix) {
			withLoops++
		} else {
			withFunctions++
		}
	}
	expected := int64(len(threads))
	for i := range run.Functions {
		expected = max(expected, run.Functions[i].ActiveThreads.V)
	}
	var lacks []string
	if withFunctions < expected {
		lacks = append(lacks, fmt.Sprintf("%s* for %d", threadFunctionsPrefix, expected-withFunctions))
	}
	if withLoops < expected && len(run.Loops) > 0 {
		lacks = append(lacks, fmt.Sprintf("%s* for %d", threadLoopsPrefix, expected-withLoops))
	}
	if len(lacks) == 0 {
		return
	}
	notice := vocab.Noticef(schema.At(f.String(), 0),
		"files are missing (%s of %d threads), so the figures by thread are incomplete",
		strings.Join(lacks, " and "), expected)
	// The files of a run's only thread repeat its lists, and a real experiment can lack them.
	notice.Warning = expected > 1
	run.Notices = append(run.Notices, notice)
}
