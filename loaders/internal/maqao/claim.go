package maqao

import (
	"bytes"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
)

// SearchedSize is how much of a file met in a folder is searched for a header.
const SearchedSize = 16 << 20

// The kinds of claim.
const (
	experimentKind = "experiment" // A directory that MAQAO wrote.
	flatKind       = "flat"       // One of 2019, whose profile has no folder of its own.
	profileKind    = "profile"    // A folder of lprof's files, taken out of one.
	pagesKind      = "pages"
	promptKind     = "prompt" // A folder of PrOMPT's results.
	fileKind       = "file"
)

// Claim knows a folder by the names that MAQAO gives its files, and a lone file by its content.
func (Format) Claim(c format.Candidate) (format.Claim, bool) {
	if c.IsFolder() {
		return claimFolder(c)
	}
	claim := format.Claim{Kind: fileKind}
	if isPage(c.Name()) {
		claim.NamedAbove = levelsToExperiment(c.Segments, 3)
	}
	// A file that the user names is read whole, so that the error can say what it lacks.
	// A zip file that turns out to be no archive is a workbook.
	if c.Given || isZip(c.Head) {
		claim.Tentative = true
		return claim, true
	}
	return claim, !isSourceCode(c.Name()) && grid.IsText(c.Head) && hasHeader(c.Start(SearchedSize))
}

var sourceExtensions = strings.Fields(".c .cc .cpp .cxx .cu .h .hpp .f .f90 .go .rs .java .py .jl .pl .rb .sh")

// isSourceCode goes by the name. A table may stand among any text, so the content cannot tell a
// report from a program that quotes one.
func isSourceCode(name string) bool {
	return slices.Contains(sourceExtensions, strings.ToLower(path.Ext(name)))
}

func claimFolder(c format.Candidate) (format.Claim, bool) {
	switch {
	case c.Has(sharedFolder) && isExperiment(c.Folder):
		return format.Claim{
			Kind:     experimentKind,
			Covers:   experimentCovers,
			Reads:    experimentReads,
			Identity: experimentIdentity,
		}, true
	case c.Has(sharedFolder) && isFlatExperiment(c.Folder):
		return format.Claim{Kind: flatKind, Covers: experimentCovers, Reads: flatReads, Identity: flatIdentity}, true
	case c.Has(functionsFile):
		return format.Claim{
			Kind:     profileKind,
			Owns:     func(entry string) bool { return strings.HasPrefix(entry, "lprof_") },
			Reads:    profileReads,
			Identity: profileIdentity,
		}, true
	case hasPageNames(c.Entries) && (c.Has(treePage) || c.Has(loopsPage) || fileHasHeader(c.Folder.Join(indexPage))):
		return format.Claim{
			Kind:       pagesKind,
			NamedAbove: levelsToExperiment(c.Segments, 2),
			Owns:       func(entry string) bool { return isPage(entry) || slices.Contains(pageAssets, entry) },
			Reads:      pagesReads,
			Identity:   pagesIdentity,
		}, true
	case path.Base(c.Folder.Name) == promptResults:
		return format.Claim{Kind: promptKind, Reads: promptReads, Identity: promptIdentity}, true
	}
	return format.Claim{}, false
}

// experimentCovers picks out the pages and the profiles, which would be reports by themselves.
func experimentCovers(name string) bool {
	return strings.HasPrefix(name, resultsFolder+"/") || strings.HasPrefix(name, sharedFolder+"/")
}

// levelsToExperiment returns levels if the folder that far above a path has it in its RESULTS, and
// otherwise 0. Pages are named after their experiment.
func levelsToExperiment(segments []string, levels int) int {
	if len(segments) > levels && segments[len(segments)-levels] == resultsFolder {
		return levels
	}
	return 0
}

func isExperiment(root files.Path) bool {
	shared := root.Join(sharedFolder)
	entries, _ := shared.List() // If it is unreadable, the search says so on its way down.
	for _, entry := range entries {
		if _, isProfile, _ := parseRunFolder(entry.Name); isProfile {
			return true
		}
	}
	entries, _ = shared.Join("run_0").List()
	return slices.ContainsFunc(entries, func(entry files.Entry) bool {
		return slices.Contains([]string{"config.lua", "config.json", "content.lua", "content.json"}, entry.Name)
	})
}

func hasPageNames(entries []files.Entry) bool {
	has := func(name string) bool { return files.Has(entries, name) }
	if has(treePage) || has(loopsPage) {
		return true
	}
	return has(indexPage) && (has("functions.html") || has("loops.html") || has("application.html"))
}

func isZip(head []byte) bool { return bytes.HasPrefix(head, []byte("PK\x03\x04")) }

func fileHasHeader(file files.Path) bool {
	opened, err := file.Open()
	if err != nil {
		return false
	}
	defer opened.Close()
	start, _ := io.ReadAll(io.LimitReader(opened, SearchedSize)) // Loading reports what cannot be read.
	return hasHeader(start)
}

// hasHeader reports whether the start of a text file has the header of one of MAQAO's tables.
func hasHeader(start []byte) bool {
	text := grid.Text(start)
	if grid.IsHTML(text) {
		return vocab.MayBePage(text)
	}
	return vocab.HasTable(text)
}
