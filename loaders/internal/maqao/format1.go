package maqao

import (
	"context"
	"encoding/hex"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/zeebo/xxh3"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
)

// Version 1 of the loaders hashed whichever files it opened, in that order. The files format1*.go replay
// its choices, faults included, so that a report it stored can be recognised. They are frozen: do not
// mend them, and do not make them share a name or a rule with the readers. All that they take from
// elsewhere is how a file becomes cells (gridsOf) and what a cell means (package vocab).

// Format1Hash returns the hash that version 1 of the loaders gave the file or folder of a claim.
func Format1Hash(ctx context.Context, root files.Path, claim format.Claim) (string, error) {
	r := &replay{ctx: ctx, root: root, hash: xxh3.New()}
	switch claim.Kind {
	case experimentKind:
		r.experiment()
	case profileKind:
		r.profile(&replayedRun{}, r.list(root))
	case pagesKind:
		r.pages(r.list(root))
	case promptKind:
		r.regions(&replayedRun{}, root, 3)
	default:
		r.read(root)
	}
	if r.err != nil {
		return "", r.err
	}
	sum := r.hash.Sum128().Bytes()
	return hex.EncodeToString(sum[:]), nil
}

// replay opens files as version 1 did. After its first error, every file and folder seems empty.
type replay struct {
	ctx   context.Context
	root  files.Path
	hash  *xxh3.Hasher
	vocab vocab.Reader
	err   error
}

// ok keeps the first error, and reports whether there has been none.
func (r *replay) ok(err error) bool {
	if r.err == nil {
		r.err = err
	}
	return r.err == nil
}

func (r *replay) list(p files.Path) folder {
	entries, err := p.List()
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || !r.ok(err) {
		return folder{Path: p}
	}
	return folder{p, entries}
}

// read adds a file to the hash. One that does not exist counted as empty.
func (r *replay) read(file files.Path) []byte {
	if !r.ok(r.ctx.Err()) {
		return nil
	}
	data, err := file.Read(nil)
	if !errors.Is(err, fs.ErrNotExist) || file.Name == r.root.Name {
		r.ok(err)
	}
	below := strings.TrimPrefix(strings.TrimPrefix(file.Name, r.root.Name), "/")
	_, _ = r.hash.WriteString(below + "\x00" + strconv.Itoa(len(data))) // A hash never fails.
	_, _ = r.hash.Write(data)
	return data
}

// readFirst reads the first of names that a folder has, if any.
func (r *replay) readFirst(f folder, names ...string) {
	if file, ok := f.first(names...); ok {
		r.read(file)
	}
}

// readCSV reads a table of MAQAO's own. One that was saved again with other separators was read twice.
func (r *replay) readCSV(file files.Path) []byte {
	data := r.read(file)
	header, _, _ := strings.Cut(strings.TrimSpace(grid.Text(data)), "\n")
	if !strings.Contains(header, ";") {
		r.read(file)
	}
	return data
}

func (r *replay) tablesIn(file files.Path, data []byte) (tables []vocab.Table) {
	grids, err := gridsOf(r.ctx, file.String(), data)
	r.ok(err)
	for _, g := range grids {
		found, err := r.vocab.Read(g)
		r.ok(err)
		tables = append(tables, found...)
	}
	return tables
}

var (
	format1TablePages = []string{
		"index.html", "fcts_and_loops.html", "functions.html", "loops_index.html", "loops.html", "application.html",
	}
	format1MinorPage = regexp.MustCompile(
		`^(summary|expert_summary|topology|help|config|env|log|outputs|tools_status)(_\w*)?\.html$`)
	format1Header = regexp.MustCompile(`_tab_global_metrics|(?i:>\s*` +
		`(loop id|start addr|asm loop id|walltime sum.{0,280}|binary ?\(%\)|[a-z ]*coverage[^<>]*\(%[^<>]*\))\s*<)`)
)

func (r *replay) pages(f folder) {
	runs := 0
	for _, name := range format1TablePages {
		if !f.has(name) {
			continue
		}
		data := r.read(f.Join(name))
		if runs > 0 {
			continue
		}
		if tables := r.tablesIn(f.Join(name), data); len(tables) > 0 {
			runs = len(tables[0].Runs)
		}
	}
	r.otherPages(f)
	if runs == 1 {
		r.readFirst(f, "topology.html")
		r.readFirst(f, "env.html")
	}
}

// otherPages reads the pages that were searched for regions: those with a header and no known use.
func (r *replay) otherPages(f folder) {
	for _, entry := range f.entries {
		isKnown := format1MinorPage.MatchString(entry.Name) || slices.Contains(format1TablePages, entry.Name)
		if !strings.HasSuffix(entry.Name, ".html") || entry.Type.IsDir() || isKnown {
			continue
		}
		data, _ := f.Join(entry.Name).Read(nil) // An unreadable page was passed over.
		text := grid.Text(data[:min(len(data), 16<<20)])
		isHTML := grid.IsHTML(text)
		if isHTML && format1Header.MatchString(text) || !isHTML && len(vocab.Separated(text)) > 0 {
			r.read(f.Join(entry.Name))
		}
	}
}
