package ingest

import (
	"fmt"
	"path"
	"path/filepath"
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
	// replaced lists the stored reports that copies take the place of.
	replaced []string
	copies   []*reportCopy
	reports  []Loaded
	// notes tell the user of names that are not those in the export, or are no longer what they were.
	notes []string
}

func (plan *importPlan) notef(format string, args ...any) {
	plan.notes = append(plan.notes, fmt.Sprintf(format, args...))
}

type rename struct{ from, to string }

// reportCopy is one report to take from an export.
type reportCopy struct {
	exported *catalog.Entry
	stored   *catalog.Entry // What it is to be in the database.
	replaces bool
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
				plan.notef("%s of %s is stored as %s: nothing shows that it continues the stored %[1]s", family, s.Place(), homes[family])
			}
		}
		l.planFamily(&plan, s, export.ByFamily[family], homes[family])
	}
	return plan
}

// importNames lists what an exported family may be called here, the best first.
// Beside another machine's report of the same name, it takes the export's folders.
func importNames(s *loaders.Source, family string) []string {
	var names []string
	if !s.Named {
		names = append(names, family)
	}
	for _, folder := range s.Names {
		names = append(names, folder+"/"+family)
	}
	return names
}

// findHomes returns the stored family that each exported one continues, if any. It goes
// from the surest evidence to the weakest, and no two exported families get the same home.
func (c knownReports) findHomes(s *loaders.Source, export *catalog.Catalog, families []string) map[string]string {
	namesakes := func(versions []*catalog.Entry) (entries []*catalog.Entry) {
		for _, name := range importNames(s, versions[0].Family) {
			entries = append(entries, c.ByFamily[name]...)
		}
		return entries
	}
	twins := func(versions []*catalog.Entry) (entries []*catalog.Entry) {
		for _, e := range versions {
			entries = append(entries, c.ByHash[e.Hash]...)
		}
		return entries
	}
	type evidence struct {
		candidates func(versions []*catalog.Entry) []*catalog.Entry
		links      func(exported, stored *catalog.Entry) bool
	}
	continuesNumbers := func(exported, stored *catalog.Entry) bool {
		return areOneHistory(export.ByFamily[exported.Family], c.ByFamily[stored.Family])
	}
	all := []evidence{
		{twins, areOneLoad},
		{namesakes, haveOneContent},
		{namesakes, haveOnePath},
		{twins, areOneFileNamedAlike},
		{namesakes, continuesNumbers},
	}
	if s.Named { // The user's word is enough.
		all = []evidence{{namesakes, func(_, _ *catalog.Entry) bool { return true }}}
	}
	homes, taken := map[string]string{}, map[string]bool{}
	for _, e := range all {
		for _, family := range families {
			versions := export.ByFamily[family]
			for _, stored := range e.candidates(versions) {
				isLinked := func(exported *catalog.Entry) bool { return e.links(exported, stored) }
				if homes[family] == "" && !taken[stored.Family] && slices.ContainsFunc(versions, isLinked) {
					homes[family] = stored.Family
					taken[stored.Family] = true
				}
			}
		}
	}
	return homes
}

func haveOneContent(a, b *catalog.Entry) bool { return a.Hash != "" && a.Hash == b.Hash }

// areOneLoad reports whether two entries come from the same load, however many exports they have passed through.
func areOneLoad(a, b *catalog.Entry) bool {
	return haveOneContent(a, b) && a.LoadedAt.Equal(b.LoadedAt)
}

func haveOnePath(a, b *catalog.Entry) bool { return a.Place == b.Place && filepath.IsAbs(a.Place) }

// areOneFileNamedAlike holds for a report that was loaded twice, as gcc and from the folder above as runs/gcc.
func areOneFileNamedAlike(a, b *catalog.Entry) bool {
	return haveOneContent(a, b) && a.Place == b.Place && path.Base(a.Family) == path.Base(b.Family)
}

// areOneHistory reports whether one list of versions takes up where the other ends,
// as when the older ones were removed from a database between two exports.
func areOneHistory(a, b []*catalog.Entry) bool {
	follows := func(later, earlier *catalog.Entry) bool {
		return later.Version > earlier.Version && later.LoadedAt.After(earlier.LoadedAt)
	}
	return follows(a[0], catalog.Last(b)) || follows(b[0], catalog.Last(a))
}

// planFamily merges the exported versions of one report into a stored family, which may be empty yet.
func (l *load) planFamily(plan *importPlan, s *loaders.Source, versions []*catalog.Entry, family string) {
	before := slices.Clone(l.known.ByFamily[family])
	floor := 0 // The position in the family before which no further version may go.
	for _, exported := range versions {
		e := *exported
		e.Family = family
		e.Tags = mergeTags(exported.Tags, l.options.Tags)
		outcome := Added
		if len(before) > 0 {
			outcome = Versioned
		}
		same := sameVersion(l.known.ByFamily[family], before, exported)
		switch {
		case same == nil:
			e.Version = l.known.makeRoom(plan, &e, floor)
			e.Name = catalog.VersionName(family, e.Version)
			l.gatherStray(plan, s, exported, &e)
		case l.options.Replace && !l.written[same.Name]:
			outcome = Replaced
			e.Name, e.Version, e.LoadedAt = same.Name, same.Version, same.LoadedAt
			e.Tags = mergeTags(mergeTags(exported.Tags, same.Tags), l.options.Tags)
			plan.replaced = append(plan.replaced, same.Name)
		default:
			outcome = Unchanged
			e = *same
		}
		if outcome != Unchanged {
			l.known.Add(&e)
			l.written[e.Name] = true
			plan.copies = append(plan.copies, &reportCopy{exported: exported, stored: &e, replaces: outcome == Replaced})
		}
		plan.reports = append(plan.reports, l.known.loaded(&e, outcome, s))
		position, _ := slices.BinarySearchFunc(l.known.ByFamily[family], &e, catalog.ByVersion)
		floor = max(floor, position+1)
	}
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
		if areOneLoad(stray, exported) && stray.Family != arriving.Family && strings.HasSuffix(stray.Name, "/"+exported.Name) {
			arriving.Tags = mergeTags(mergeTags(exported.Tags, stray.Tags), l.options.Tags)
			plan.replaced = append(plan.replaced, stray.Name)
			plan.notef("%s is now %s", stray.Name, arriving.Name)
			l.known.Drop(stray)
			return
		}
	}
}

// makeRoom returns the version for an imported report: its own number if that fits. Its position
// follows from when it was first loaded, so that an old export never brings a stale latest version.
// If later versions hold the numbers that it needs, each moves up by one.
func (c knownReports) makeRoom(plan *importPlan, e *catalog.Entry, floor int) int {
	family := slices.Clone(c.ByFamily[e.Family])
	position := len(family)
	for position > floor && family[position-1].LoadedAt.After(e.LoadedAt) {
		position--
	}
	lowest := 1
	if position > 0 {
		lowest = family[position-1].Version + 1
	}
	later := family[position:]
	if own := max(e.Version, lowest); len(later) == 0 || own < later[0].Version {
		return own
	}
	crowded := 0
	for crowded < len(later) && later[crowded].Version == lowest+crowded {
		crowded++
	}
	for _, old := range slices.Backward(later[:crowded]) {
		moved := *old
		moved.Version++
		moved.Name = catalog.VersionName(moved.Family, moved.Version)
		c.Add(&moved)
		plan.renames = append(plan.renames, rename{old.Name, moved.Name})
		plan.notef("%s is now %s, to make room for an older version from an export", old.Name, moved.Name)
	}
	return lowest
}
