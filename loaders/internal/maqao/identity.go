package maqao

import (
	"path"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/format"
)

// A report's identity is the hash of the files that this file selects: the measurements, and the facts
// of the runs. They are small, and reading opens them anyway. Static analysis is left out, and so are
// the pages of an experiment that has its profile, since MAQAO can make those again.
//
// Never change these sets, or every stored report comes back as a new version. That is why they spell
// out their own names, and share none with the readers.

var (
	identityProfilePrefixes = []string{"lprof_functions", "lprof_loops", "lprof_categorization"}
	identityFacts           = []string{
		"global_metrics.csv", "global_metrics.lua", "config.json", "config.lua", "local_vars.csv", "local_vars.txt",
	}
	identityPages = []string{
		"index.html", "fcts_and_loops.html", "functions.html", "loops_index.html", "loops.html", "application.html",
	}
)

const identityRegions = "par_regions.csv"

func isIdentityProfile(name string) bool {
	return hasAnyPrefix(name, identityProfilePrefixes) && strings.HasSuffix(name, ".csv")
}

func experimentIdentity(input *format.Input) ([]string, error) {
	names, err := input.Select(isExperimentMeasurement)
	hasProfile := slices.ContainsFunc(names, func(name string) bool { return path.Base(name) == "lprof_functions.csv" })
	if err != nil || hasProfile {
		return names, err
	}
	pages, err := input.Select(func(name string, isFolder bool) bool {
		if isFolder {
			return name == "RESULTS" || path.Dir(name) == "RESULTS"
		}
		return depthOf(name) == 2 && slices.Contains(identityPages, path.Base(name))
	})
	return append(names, pages...), err
}

func isExperimentMeasurement(name string, isFolder bool) bool {
	depth := depthOf(name)
	inProfile := strings.HasPrefix(name, "shared/lprof")
	if isFolder {
		top, _, _ := strings.Cut(name, "/")
		return name == "shared" ||
			inProfile && depth == 1 ||
			strings.HasPrefix(name, "shared/run_") && depth <= 5 ||
			top == "prompt_results" && depth <= 3
	}
	base := path.Base(name)
	if inProfile {
		return isIdentityProfile(base)
	}
	return base == identityRegions || slices.Contains(identityFacts, base) && depth <= 2
}

func flatIdentity(input *format.Input) ([]string, error) {
	return input.Select(func(name string, isFolder bool) bool {
		if isFolder {
			return name == "shared"
		}
		return name == "config.lua" || name == "local_vars.txt" ||
			hasAnyPrefix(name, []string{"shared/lprof_npsu.csv", "shared/lprof_fct_npsu.csv"})
	})
}

func profileIdentity(input *format.Input) ([]string, error) {
	return input.Select(func(name string, isFolder bool) bool { return !isFolder && isIdentityProfile(name) })
}

func pagesIdentity(input *format.Input) ([]string, error) {
	return input.Select(func(name string, isFolder bool) bool {
		return !isFolder && slices.Contains(identityPages, name)
	})
}

func promptIdentity(input *format.Input) ([]string, error) {
	return input.Select(func(name string, isFolder bool) bool {
		if isFolder {
			return depthOf(name) < 3
		}
		return path.Base(name) == identityRegions
	})
}
