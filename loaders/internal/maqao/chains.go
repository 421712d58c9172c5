package maqao

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/maqao/assemble"
	"github.com/perfql/perfql/schema"
)

// The files of call chains, in a folder within a run's profile.
const (
	chainsFolder       = "callchains"
	functionChainsFile = "cc_fcts.cc"
	loopChainsFile     = "cc_loops.cc"
	dictionaryFile     = "dictionary.txt"
)

// A chain is the callers that a part of one function's or loop's samples had.
type chain struct {
	share   float64  // It is of that code's samples, from 0 to 1.
	callers []caller // The nearest comes first.
}

// A caller is a frame as the report prints it.
type caller struct {
	module, name string
	file         string
	line         int64
}

// runChains has the chains of a run's functions and loops, by the positions of their rows.
type runChains struct {
	functions, loops [][]chain
}

func newRunChains(run *schema.Run) *runChains {
	return &runChains{make([][]chain, len(run.Functions)), make([][]chain, len(run.Loops))}
}

// callChains adds the paths to each run: from its own files or, where those are missing, from the pages.
func (r *reader) callChains(in detailFolders) error {
	found := make([]*runChains, len(r.Runs)) // It stays nil for a run of whose callers nothing tells.
	for n, folders := range in.runs {
		var err error
		found[n], err = r.profileChains(r.Runs[n], folders.profile)
		if err != nil {
			return err
		}
	}
	hasFiles := slices.ContainsFunc(found, func(c *runChains) bool { return c != nil })
	if slices.Contains(found, nil) {
		if err := r.pageChains(found, in); err != nil {
			return err
		}
	}
	for n, run := range r.Runs {
		switch {
		case found[n] != nil:
			r.explain(run, found[n])
		case hasFiles && !in.runs[n].profile.has(chainsFolder):
			r.warnOfChains(in.runs[n].profile.Join(chainsFolder),
				"the folder is missing, though other runs have it, so this run's callers are unknown")
		}
		assemble.LocateFunctions(run)
	}
	return nil
}

func (r *reader) warnOfChains(file files.Path, format string, args ...any) {
	notice := schema.Notice{Origin: schema.At(file.String(), 0), Message: fmt.Sprintf(format, args...), Warning: true}
	if !slices.Contains(r.Notices, notice) {
		r.Notices = append(r.Notices, notice)
	}
}

// plausible returns a row's chains, unless their shares cannot be parts of one whole.
func (r *reader) plausible(chains []chain, file files.Path) []chain {
	const rounding = 0.01 // A page has up to 100 chains, each with a hundredth of a percent.
	sum := 0.0
	isNegative := false
	for _, c := range chains {
		sum += c.share
		isNegative = isNegative || c.share < 0
	}
	if sum <= 1+rounding && !isNegative {
		return chains
	}
	r.warnOfChains(file, "some code's call chains have impossible shares, so its callers are unknown")
	return nil
}

func chainReads(name string, isFolder bool) bool {
	rest, isInProfile := strings.CutPrefix(name, sharedFolder+"/lprof")
	_, below, _ := strings.Cut(rest, "/")
	return isInProfile && profileChainReads(below, isFolder)
}

// profileChainReads is the same for the paths below a folder of lprof's files.
func profileChainReads(name string, isFolder bool) bool {
	if isFolder {
		return name == chainsFolder
	}
	base := path.Base(name)
	isChainFile := base == functionChainsFile || base == loopChainsFile || base == dictionaryFile
	return isChainFile && path.Dir(name) == chainsFolder
}

func chainPageReads(name string, isFolder bool) bool {
	if isFolder {
		return slices.Contains(modalFolders, name)
	}
	return slices.Contains(modalFolders, path.Dir(name)) && isPage(name)
}
