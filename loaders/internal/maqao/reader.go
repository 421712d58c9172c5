package maqao

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/literal"
	"github.com/perfql/perfql/loaders/internal/maqao/assemble"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// reader builds one report from its files.
type reader struct {
	assemble.Builder
	ctx   context.Context
	input *format.Input
	vocab vocab.Reader
	cqa   vocab.CQAReader
}

// folder is a folder with its listing. One that does not exist has no entries.
type folder struct {
	files.Path
	entries []files.Entry
}

func (f folder) has(name string) bool { return files.Has(f.entries, name) }

// first returns the first of names that the folder has.
func (f folder) first(names ...string) (files.Path, bool) {
	for _, name := range names {
		if f.has(name) {
			return f.Join(name), true
		}
	}
	return files.Path{}, false
}

func (r *reader) list(p files.Path) (folder, error) {
	entries, err := r.input.List(p)
	return folder{p, entries}, err
}

// firstListed returns the first of the report's folders that has entries.
func (r *reader) firstListed(names ...string) (folder, error) {
	for _, name := range names {
		f, err := r.list(r.input.Root.Join(name))
		if err != nil || len(f.entries) > 0 {
			return f, err
		}
	}
	return folder{}, nil
}

func (r *reader) text(file files.Path) (string, error) {
	data, err := r.input.ReadFile(r.ctx, file)
	return grid.Text(data), err
}

// anyCSV reads one of MAQAO's own CSV files, which may be empty.
func (r *reader) anyCSV(file files.Path) (*grid.Grid, error) {
	text, err := r.text(file)
	if err != nil {
		return nil, err
	}
	return grid.Delimited(file.String(), text, ';')
}

// csv reads one of MAQAO's own CSV files that always has a header.
func (r *reader) csv(file files.Path) (*grid.Grid, error) {
	g, err := r.anyCSV(file)
	if err == nil && len(g.Rows) == 0 {
		err = grid.Errorf(g.File, 0, "the file is empty")
	}
	return g, err
}

// literal reads a file of JSON or Lua, less the tables under the unused keys.
func (r *reader) literal(file files.Path, unused ...string) (literal.Value, error) {
	text, err := r.text(file)
	if err != nil {
		return literal.Value{}, err
	}
	if text == "" {
		return literal.Value{}, grid.Errorf(file.String(), 0, "the file is empty")
	}
	if len(unused) > 0 {
		text = literal.Without(text, unused...)
	}
	if strings.HasSuffix(file.Name, ".json") {
		// Most of a hierarchy file is src_regions, of which src has all that is needed.
		return literal.JSON(file.String(), text, "src_regions")
	}
	return literal.Lua(file.String(), text)
}

// tables returns the tables in a file of any kind.
func (r *reader) tables(file files.Path) ([]vocab.Table, error) {
	content, err := r.content(file)
	if err != nil {
		return nil, err
	}
	tables, _, err := r.tablesIn(content)
	return tables, err
}

// tablesIn also returns the value of reports.format for the file.
func (r *reader) tablesIn(content fileContent) (tables []vocab.Table, kind string, err error) {
	defer r.reclaim(content.size)
	for _, rows := range content.cursors() {
		found, err := r.vocab.ReadRows(rows)
		if err != nil {
			return nil, "", err
		}
		if len(found) > 0 && kind == "" {
			kind = rows.Grid.Format
			// The text report draws its tables with bars too, but begins with the facts of the run.
			if kind == "markdown" && found[0].Kind == vocab.Facts {
				kind = "text"
			}
		}
		tables = append(tables, found...)
	}
	return tables, kind, nil
}

// table reads a file that must hold one table of the given kind.
func (r *reader) table(file files.Path, kind vocab.Kind) (vocab.Table, error) {
	g, err := r.csv(file)
	if err != nil {
		return vocab.Table{}, err
	}
	tables, err := r.vocab.Read(g)
	if err == nil && len(tables) == 0 {
		tables, err = r.tables(file) // Someone may have saved it again with other separators.
	}
	if err != nil {
		return vocab.Table{}, err
	}
	return r.onlyTable(g, tables, kind)
}

// onlyTable returns the one table, of one run and of the given kind, that a file must have given.
func (r *reader) onlyTable(g *grid.Grid, tables []vocab.Table, kind vocab.Kind) (vocab.Table, error) {
	header := g.Rows[0]
	if len(tables) != 1 || tables[0].Kind != kind || len(tables[0].Runs) != 1 || header.Open {
		return vocab.Table{}, grid.Errorf(g.File, header.Line,
			"the file is cut short, or this is not the header that MAQAO writes there")
	}
	r.Notices = append(r.Notices, tables[0].Notices...)
	return tables[0], nil
}

// loneFile reads a file that is a report by itself.
func (r *reader) loneFile(file files.Path) error {
	content, err := r.content(file)
	if err != nil {
		return err
	}
	tables, kind, err := r.tablesIn(content)
	if err != nil {
		return err
	}
	if len(tables) == 0 {
		const unknown = "it is no profile that perfql knows, and no table in it has MAQAO's headers"
		reason := cmp.Or(r.whyNoReport(file), unknown)
		return fmt.Errorf("%s: %w: %s", file, format.ErrNoReport, reason)
	}
	r.Info.Format = kind
	for _, t := range tables {
		if kind == "html" && len(r.Runs) == len(t.Runs) && (t.Kind == vocab.Facts || t.SideBySide) {
			r.AddByPosition(t, false)
		} else {
			r.AddByLabel(t)
		}
	}
	if !slices.ContainsFunc(r.Runs, hasFigures) {
		return grid.Errorf(file.String(), int(tables[0].OriginLine.V), "the table has a header and no rows")
	}
	if kind == "text" {
		r.textAnalysis(content.text)
	}
	return nil
}

func hasFigures(run *schema.Run) bool {
	return len(run.Functions)+len(run.Loops)+len(run.Regions)+len(run.Categories) > 0 || run.Wall.Valid
}

// whyNoReport explains why a file cannot be a report, where its bytes alone tell.
func (r *reader) whyNoReport(file files.Path) string {
	data, err := r.input.ReadFile(r.ctx, file)
	switch {
	case err != nil:
		return ""
	case len(bytes.TrimSpace(data)) == 0:
		return "the file is empty"
	case !grid.IsText(data) && !isZip(data):
		return "the file is binary, or UTF-16 without a byte-order mark"
	case vocab.ListsSyncRegions(grid.Text(data)):
		return "it lists barriers and other waits, not parallel regions; give the " + regionsFile + " beside it"
	}
	return ""
}
