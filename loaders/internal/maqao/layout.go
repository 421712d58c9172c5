package maqao

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The folders of an experiment.
const (
	sharedFolder  = "shared"  // It has a folder for each run's profile, and one for its facts.
	resultsFolder = "RESULTS" // It has the folder of pages.
	promptResults = "prompt_results"
)

// Static analysis has moved from version to version. The newer place comes first.
var (
	cqaFolders       = []string{"static_data/cqa", "cqa"}
	hierarchyFolders = []string{"static_data/hierarchy", "shared/hierarchy"}
)

// runFolder matches the folders in shared/ that hold a run's profile or its facts.
var runFolder = regexp.MustCompile(`^(?:(lprof)(?:_\w*?run_(\d+)|_npsu)?|run_(\d+))$`)

// parseRunFolder returns the number of the run that a folder in shared/ belongs to, and whether it
// holds the profile. Up to MAQAO 2.13 there is one run, without a number.
func parseRunFolder(name string) (number int, isProfile, ok bool) {
	m := runFolder.FindStringSubmatch(name)
	if m == nil {
		return 0, false, false
	}
	number, _ = strconv.Atoi(m[2] + m[3])
	return number, m[1] != "", true
}

// The files of an experiment.
const (
	functionsFile  = "lprof_functions.csv"
	loopsFile      = "lprof_loops.csv"
	categoriesFile = "lprof_categorization.csv"
	regionsFile    = "par_regions.csv"
	optionsFile    = "static_data/sources/compilation_options.csv"
)

// maxPromptDepth is how many folders deep PrOMPT's files may be below its results.
const maxPromptDepth = 3

// The pages that tell a folder of pages.
const (
	indexPage = "index.html"
	treePage  = "fcts_and_loops.html"
	loopsPage = "loops_index.html"
)

// tablePages are the pages that are read, in the order in which their figures
// take precedence. Comparisons and stability reports have functions and loops.
var tablePages = []string{indexPage, treePage, "functions.html", loopsPage, "loops.html", "application.html"}

// minorPages have no table that the others lack.
var minorPages = regexp.MustCompile(
	`^(summary|expert_summary|topology|help|config|env|log|outputs|tools_status)(_\w*)?\.html$`)

// pageAssets are the folders beside the pages. Under detailed, a comparison has
// whole reports of the runs that it already holds.
var pageAssets = []string{"js", "css", "images", "functions", "loops", "modals", "topo", "b_charts", "detailed"}

func isPage(name string) bool { return strings.HasSuffix(name, ".html") }

// The rules below select every file that a read may open, for each kind of folder. To read a further
// file, add it here: the stamp then covers it, and until then the input refuses it.

// runFilePrefixes has the starts of the names of the files in a run's folders.
var runFilePrefixes = []string{
	"lprof_functions", "lprof_loops", "lprof_categorization", "lprof_ranks", "lprof_mpi_ranks",
	"global_metrics.", "local_vars.", "config.", "expert_loops.", regionsFile, "env",
	commandFile,
}

func isRunFile(name string) bool { return hasAnyPrefix(path.Base(name), runFilePrefixes) }

func hasAnyPrefix(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// depthOf returns how many folders a path has before its last name.
func depthOf(name string) int { return strings.Count(name, "/") }

func isStaticFolder(name string) bool {
	return slices.Contains(cqaFolders, name) || slices.Contains(hierarchyFolders, name)
}

func experimentReads(name string, isFolder bool) bool {
	// Most files are in these folders, and the rule is asked twice about each.
	parent, _ := path.Split(name)
	if !isFolder && isStaticFolder(strings.TrimSuffix(parent, "/")) {
		return true
	}
	top, _, _ := strings.Cut(name, "/")
	if top == resultsFolder && depthOf(name) > 1 {
		return pagesReads(strings.SplitN(name, "/", 3)[2], isFolder)
	}
	if detailReads(name, isFolder) {
		return true
	}
	if isFolder {
		switch top {
		case sharedFolder:
			return depthOf(name) <= 2+maxPromptDepth // PrOMPT's results may be in shared/run_0/prompt.
		case promptResults:
			return depthOf(name) <= maxPromptDepth
		case resultsFolder:
			return depthOf(name) <= 1
		}
		return isStaticFolder(name) || strings.HasPrefix(optionsFile, name+"/")
	}
	if top == resultsFolder {
		return isPage(name)
	}
	return isRunFile(name) || name == optionsFile
}

func profileReads(name string, isFolder bool) bool {
	return !isFolder && isRunFile(name) || profileChainReads(name, isFolder)
}

func pagesReads(name string, isFolder bool) bool {
	if !isFolder && depthOf(name) == 0 {
		return isPage(name)
	}
	return detailPageReads(name, isFolder)
}

func promptReads(name string, isFolder bool) bool {
	if isFolder {
		return depthOf(name) < maxPromptDepth
	}
	return path.Base(name) == regionsFile
}
