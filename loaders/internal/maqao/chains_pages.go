package maqao

import (
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/maqao/assemble"
	"github.com/perfql/perfql/schema"
)

// modalFolders have a page for each hot function and loop. The newer place comes first.
var modalFolders = []string{"modals", "b_charts"}

// To 2.16 the chains have a page of their own, whose name ends so.
const ownPageSuffix = "_callchains.html"

// modals reads the chains in a folder of modals. Each file serves all runs, and is read once.
type modals struct {
	*reader
	folder     folder
	hasOwnPage bool
	read       map[string]map[int][]chain // By the file's name, and then by the run's position.
}

// pageChains fills the runs that have no chains yet from the modals, if those tell of them.
func (r *reader) pageChains(found []*runChains, in detailFolders) error {
	if !in.pages.has(treePage) {
		return nil
	}
	m, err := r.findModals(in.pages)
	if err != nil || m == nil {
		return err
	}
	tree := in.pages.Join(treePage)
	var keys map[int64]string
	if in.runs == nil {
		text, err := r.text(tree)
		if err != nil {
			return err
		}
		keys = rowKeys(text)
	}
	for n, run := range r.Runs {
		if found[n] != nil {
			continue
		}
		assemble.RenameBinary(run, run.Executable)
		found[n], err = m.runChains(n, tree, keys)
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) findModals(pages folder) (*modals, error) {
	for _, name := range modalFolders {
		f, err := r.list(pages.Join(name))
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(f.entries, func(e files.Entry) bool { return strings.HasPrefix(e.Name, "fct_") }) {
			isOwnPage := func(e files.Entry) bool { return strings.HasSuffix(e.Name, ownPageSuffix) }
			m := &modals{reader: r, folder: f, read: map[string]map[int][]chain{}}
			m.hasOwnPage = slices.ContainsFunc(f.entries, isOwnPage)
			return m, nil
		}
	}
	return nil, nil
}

// rowKeys returns, by the line on which a row of the tree starts, the key in the names of its modals.
// Rows that share a line cannot be told apart, and so have none.
func rowKeys(page string) map[int64]string {
	keys := map[int64]string{}
	line := int64(1)
	isFirstOnLine := true
	for part := range strings.SplitSeq(page, "<tr") {
		row, _, _ := strings.Cut(part, "</tr>")
		_, rest, hasKey := strings.Cut(row, `data-_p="`)
		if hasKey {
			key, _, _ := strings.Cut(rest, `"`)
			keys[line] = html.UnescapeString(key)
			if !isFirstOnLine {
				delete(keys, line)
			}
			isFirstOnLine = false
		}
		breaks := strings.Count(part, "\n")
		line += int64(breaks)
		isFirstOnLine = isFirstOnLine || breaks > 0
	}
	return keys
}

// runChains returns the chains of run n, or nil if no modal has a section for it.
func (m *modals) runChains(n int, tree files.Path, keys map[int64]string) (*runChains, error) {
	run := m.Runs[n]
	found := newRunChains(run)
	treeName := tree.String()
	isTold := false
	missing := 0
	for i := range run.Functions {
		f := &run.Functions[i]
		file, exists := m.fileOf(run, "fct_", f.Module, functionKey(f))
		key := keys[f.OriginLine.V]
		if key != "" && f.OriginFile == treeName {
			file, exists = m.folder.first(m.fileName("fct_" + key))
			if !exists {
				missing++
			}
		}
		if !exists {
			continue
		}
		chains, hasSection, err := m.chainsIn(file, n)
		if err != nil {
			return nil, err
		}
		found.functions[i] = chains
		isTold = isTold || hasSection
	}
	if !isTold {
		return nil, nil
	}
	if missing > 0 {
		m.warnOfChains(m.folder.Path, "the pages of %d functions are missing, so their callers are unknown", missing)
	}
	return found, m.loopChains(n, found)
}

func (m *modals) loopChains(n int, found *runChains) error {
	run := m.Runs[n]
	for i := range run.Loops {
		l := &run.Loops[i]
		file, exists := m.fileOf(run, "", l.Module, strconv.FormatInt(l.LoopID.V, 10))
		if !exists || !l.LoopID.Valid || l.Coverage.V == 0 {
			continue
		}
		var err error
		found.loops[i], _, err = m.chainsIn(file, n)
		if err != nil {
			return err
		}
	}
	return nil
}

// functionKey returns what follows the module in the name of a function's modal: its id, or else its name.
func functionKey(f *schema.Function) string {
	switch {
	case f.FunctionID.Valid:
		return strconv.FormatInt(f.FunctionID.V, 10)
	case symbol.IsUnknown(f.Function):
		return strings.ToLower(strings.ReplaceAll(f.Function, " ", "_"))
	}
	return f.Function
}

func (m *modals) fileOf(run *schema.Run, prefix, module, key string) (files.Path, bool) {
	return fileOf(m.folder, run, module, func(module string) []string {
		return []string{m.fileName(prefix + module + "_" + key)}
	})
}

func (m *modals) fileName(stem string) string {
	if m.hasOwnPage {
		return stem + ownPageSuffix
	}
	return stem + ".html"
}

// chainsIn returns the chains of run n in a modal, and whether it has a section for that run.
func (m *modals) chainsIn(file files.Path, n int) (chains []chain, hasSection bool, err error) {
	byRun, isRead := m.read[file.Name]
	if !isRead {
		text, err := m.text(file)
		if err != nil {
			return nil, false, err
		}
		byRun, err = parseModal(file.String(), text, m.hasOwnPage)
		if err != nil {
			return nil, false, err
		}
		m.read[file.Name] = byRun
	}
	chains, hasSection = byRun[n]
	return m.plausible(chains, file), hasSection, nil
}
