package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/loaders"
)

// importPlan is what becomes of the reports of an export.
type importPlan struct {
	// renames make room for versions that are older than stored ones. They run in order, and first.
	renames []rename
	// strays lists the stored reports that arrive again, in their own family.
	strays  []string
	copies  []reportCopy
	reports []Loaded
	// notes tell the user of names that are not those in the export, or are no longer what they were.
	notes []string
}

func (plan *importPlan) notef(format string, args ...any) {
	plan.notes = append(plan.notes, fmt.Sprintf(format, args...))
}

type rename struct{ from, to *catalog.Entry }

// reportCopy is one report to take from an export.
type reportCopy struct {
	exported *catalog.Entry
	decision
}

// planImport decides where each report of an export goes, and enters it in the catalog.
func (l *load) planImport(s *loaders.Source, export *catalog.Catalog) importPlan {
	var families []string
	for _, name := range export.Names {
		if e := export.ByName[name]; e == export.ByFamily[e.Family][0] {
			families = append(families, e.Family)
		}
	}
	homes := l.known.findHomes(s, export, families)
	var plan importPlan
	for _, family := range families {
		if homes[family] == "" {
			homes[family] = l.known.FreeName(importNames(s, family))
			if !s.Named && homes[family] != family {
				plan.notef("%s of %s is stored as %s: nothing shows that it continues the stored %[1]s",
					family, s.Place(), homes[family])
			}
		}
		l.planFamily(&plan, s, export.ByFamily[family], homes[family])
	}
	return plan
}

// planFamily merges the exported versions of one report into a stored family, which may be empty yet.
func (l *load) planFamily(plan *importPlan, s *loaders.Source, versions []*catalog.Entry, family string) {
	before := slices.Clone(l.known.ByFamily[family])
	floor := 0 // The position in the family before which no further version may go.
	for _, exported := range versions {
		d := l.decideImport(exported, sameVersion(l.known.ByFamily[family], before, exported))
		if d.old == nil {
			d.entry.SetVersion(family, l.known.makeRoom(plan, family, exported, floor))
			l.gatherStray(plan, s, exported, d.entry)
			if len(before) > 0 {
				d.outcome = Versioned
			}
		}
		if d.outcome != Unchanged {
			l.known.Add(d.entry)
			l.written[d.entry.Name] = true
			plan.copies = append(plan.copies, reportCopy{exported, d})
		}
		plan.reports = append(plan.reports, l.loaded(d.entry, d.outcome, s))
		position, _ := slices.BinarySearchFunc(l.known.ByFamily[family], d.entry, catalog.ByVersion)
		floor = max(floor, position+1)
	}
}

// decideImport says what becomes of an exported report, given the stored one with its content, or nil.
// New content is always added: an export is a history, and none of it is meant to replace anything.
func (l *load) decideImport(exported, same *catalog.Entry) decision {
	e := *exported
	d := decision{outcome: Added, entry: &e, old: same}
	if same != nil {
		switch {
		case l.written[same.Name] || same.LoaderVersion > exported.LoaderVersion:
			return decision{Unchanged, same, same}
		case l.options.Replace:
			d.outcome = Replaced
		case hasMoreToGive(same, exported.LoaderVersion, exported.FilesRead) && l.mayRefresh(same):
			d.outcome = Refreshed
		default:
			return decision{Unchanged, same, same}
		}
		e.SetVersion(same.Family, same.Version)
		e.LoadedAt = same.LoadedAt
		e.Tags = mergeTags(exported.Tags, same.Tags)
		e.GivenApp = cmp.Or(same.GivenApp, exported.GivenApp)
	}
	if d.outcome != Refreshed {
		e.Tags = mergeTags(e.Tags, l.options.Tags)
		e.GivenApp = cmp.Or(l.options.App, e.GivenApp)
	}
	return d
}

// sameVersion returns the member of a family that has the exported content, if the family had it before this import.
func sameVersion(family, before []*catalog.Entry, exported *catalog.Entry) *catalog.Entry {
	hasContent := func(e *catalog.Entry) bool { return haveOneContent(e, exported) }
	if !slices.ContainsFunc(before, hasContent) {
		return nil
	}
	if i := slices.IndexFunc(family, func(e *catalog.Entry) bool { return areOneLoad(e, exported) }); i >= 0 {
		return family[i]
	}
	return family[slices.IndexFunc(family, hasContent)]
}

// gatherStray removes a version that an earlier import left outside its family, as ex/n@3 beside n, now that it
// arrives in its place.
func (l *load) gatherStray(plan *importPlan, s *loaders.Source, exported, arriving *catalog.Entry) {
	if s.Named || l.db.HasFile() && l.target == store.Local {
		return
	}
	for _, stray := range l.known.ByHash[exported.Hash] {
		isOutside := stray.Family != arriving.Family && strings.HasSuffix(stray.Name, "/"+exported.Name)
		if isOutside && areOneLoad(stray, exported) {
			arriving.Tags = mergeTags(mergeTags(exported.Tags, stray.Tags), l.options.Tags)
			plan.strays = append(plan.strays, stray.Name)
			plan.notef("%s is now %s", stray.Name, arriving.Name)
			l.known.Drop(stray)
			return
		}
	}
}

// makeRoom returns the version for an imported report: its own number if that fits. Its position
// follows from when it was first loaded, so that an old export never brings a stale latest version.
// If later versions hold the numbers that it needs, each moves up by one.
func (c knownReports) makeRoom(plan *importPlan, family string, e *catalog.Entry, floor int) int {
	versions := c.ByFamily[family]
	position := len(versions)
	for position > floor && versions[position-1].LoadedAt.After(e.LoadedAt) {
		position--
	}
	lowest := 1
	if position > 0 {
		lowest = versions[position-1].Version + 1
	}
	later := versions[position:]
	if own := c.FreeVersion(family, max(e.Version, lowest)); len(later) == 0 || own < later[0].Version {
		return own
	}
	lowest = c.FreeVersion(family, lowest)
	var renames []rename
	taken := lowest
	for _, old := range later {
		if old.Version > taken {
			break
		}
		taken = c.FreeVersion(family, taken+1)
		moved := *old
		moved.SetVersion(family, taken)
		renames = append(renames, rename{old, &moved})
	}
	for _, r := range slices.Backward(renames) {
		c.Add(r.to)
		plan.renames = append(plan.renames, r)
		plan.notef("%s is now %s, to make room for an older version from an export", r.from.Name, r.to.Name)
	}
	return lowest
}
