package maqao

import (
	"cmp"
	"html"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// tooltipAttribute holds the index of a truncated name in the page's array of whole names.
const tooltipAttribute = "tooltip_id"

// pages reads a folder of pages.
func (r *reader) pages(folder files.Path) error {
	entries, err := r.input.List(folder)
	if err != nil {
		return err
	}
	r.Info.Format = "pages"
	for _, name := range tablePages {
		if files.Has(entries, name) {
			if err := r.page(folder.Join(name), false); err != nil {
				return err
			}
		}
	}
	if len(r.Runs) == 0 {
		return nil
	}
	if err := r.regionPages(folder, entries); err != nil {
		return err
	}
	if err := r.pageSettings(folder, entries); err != nil {
		return err
	}
	listed, err := r.list(folder)
	if err != nil {
		return err
	}
	if err := r.pageFacts(listed); err != nil {
		return err
	}
	return r.details(detailFolders{pages: listed})
}

// page adds the tables of one page. With fillOnly, they bring no new rows.
func (r *reader) page(file files.Path, fillOnly bool) error {
	tables, err := r.tables(file)
	if err != nil {
		return err
	}
	for _, t := range tables {
		// Neither position nor label would tell whose figures these are.
		if len(r.Runs) > 0 && len(t.Runs) != len(r.Runs) && slices.ContainsFunc(t.Runs, lacksLabel) {
			r.warnOfReport(file.String(), "a table has %d runs and the report %d; it is passed over",
				len(t.Runs), len(r.Runs))
			continue
		}
		r.AddByPosition(t, fillOnly)
	}
	if len(tables) > 0 {
		return nil
	}
	if path.Base(file.Name) == treePage {
		return grid.Errorf(file.String(), 0, "the page has no table of functions; is it cut short?")
	}
	if reason := r.whyNoReport(file); reason != "" {
		return grid.Errorf(file.String(), 0, "%s", reason)
	}
	return nil
}

func lacksLabel(run *schema.Run) bool { return run.Label == "" }

// regionPages adds the OpenMP regions from any page that has no other known use.
func (r *reader) regionPages(folder files.Path, entries []files.Entry) error {
	for _, e := range entries {
		isKnown := minorPages.MatchString(e.Name) || slices.Contains(tablePages, e.Name)
		if !isPage(e.Name) || e.Type.IsDir() || isKnown {
			continue
		}
		file := folder.Join(e.Name)
		if !fileHasHeader(file) {
			continue
		}
		tables, err := r.tables(file)
		if err != nil {
			return err
		}
		for _, t := range tables {
			if t.Kind == vocab.Regions {
				r.AddByPosition(t, false)
			} else if t.Kind != vocab.Facts {
				r.Noticef(t.Origin,
					"this page is not one of the report's own and is passed over; give it as a PATH to load it")
			}
		}
	}
	return nil
}

// pageSettings reads what only the minor pages tell of a single run: its
// variables, which a report of several runs lists above its tables.
func (r *reader) pageSettings(folder files.Path, entries []files.Entry) error {
	for _, name := range []string{"topology.html", "env.html"} {
		if len(r.Runs) > 1 || !files.Has(entries, name) {
			continue
		}
		text, err := r.text(folder.Join(name))
		if err != nil {
			return err
		}
		page, err := grid.HTML(folder.Join(name).String(), text, tooltipAttribute)
		if err != nil {
			return err
		}
		run := r.Runs[0]
		if name == "topology.html" {
			if at := strings.Index(page.Prose, "Run Command:"); at >= 0 {
				settings, _, _ := strings.Cut(page.Prose[at:], "\n ") // A blank follows the last of them.
				vocab.Describe(run, settings+"\n")
			}
			continue
		}
		readEnvPage(run, page)
	}
	return nil
}

func readEnvPage(run *schema.Run, page *grid.Page) {
	vocab.ReadEnvDump(run, page.Prose)
	for _, table := range page.Tables {
		for _, row := range table.Rows {
			if cells := row.Filled(); len(cells) > 1 {
				vocab.SetDumpedEnv(run, cells[0], cells[1])
			}
		}
	}
}

var unescapeScript = strings.NewReplacer(`\'`, `'`, `\\`, `\`)

// restoreNames replaces each name that a page cut short by the whole one in its
// tooltip: an entry of the script's array tooltips_texts or, in old pages, a title.
func restoreNames(page *grid.Page) {
	if len(page.Hints) == 0 {
		return
	}
	var tooltips []string
	for _, script := range page.Scripts {
		if entries := tooltipEntries(script); entries != nil {
			tooltips = entries
		}
	}
	for _, hint := range page.Hints {
		whole := hint.Title
		if id, err := strconv.Atoi(hint.ID); err == nil && id >= 0 && id < len(tooltips) {
			whole = cmp.Or(html.UnescapeString(unescapeScript.Replace(tooltips[id])), whole)
		}
		lines := strings.Split(*hint.Cell, "\n") // A tree's marks stand on lines of their own.
		for i, line := range lines {
			lines[i] = restoreName(line, whole)
		}
		*hint.Cell = strings.Join(lines, "\n")
	}
}

// restoreName puts whole in the place of a name that is its start followed by three dots.
func restoreName(line, whole string) string {
	start, isCut := strings.CutSuffix(strings.TrimSpace(line), "...")
	start = strings.TrimLeft(start, "○►▼")
	// The cut may fall within an entity such as &lt;.
	if !isCut || start == "" || !strings.HasPrefix(whole, start[:max(1, len(start)-len("&quot"))]) {
		return line
	}
	return strings.Replace(line, start+"...", whole, 1)
}
