package engine

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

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
	exported *entry
	stored   *entry // What it is to be in the database.
	replaces bool
}

// planImport decides where each report of an export goes, and enters it in the catalog.
func (l *load) planImport(s *loaders.Source, export *catalog) importPlan {
	var families []string
	for _, name := range export.names {
		if e := export.byName[name]; e == export.byFamily[e.family][0] {
			families = append(families, e.family)
		}
	}
	homes := l.known.findHomes(s, export, families)
	var plan importPlan
	for _, family := range families {
		if homes[family] == "" {
			homes[family] = l.known.freeName(importNames(s, family))
			if !s.Named && homes[family] != family {
				plan.notef("%s of %s is stored as %s: nothing shows that it continues the stored %[1]s", family, s.Place(), homes[family])
			}
		}
		l.planFamily(&plan, s, export.byFamily[family], homes[family])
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
func (c *catalog) findHomes(s *loaders.Source, export *catalog, families []string) map[string]string {
	namesakes := func(versions []*entry) (entries []*entry) {
		for _, name := range importNames(s, versions[0].family) {
			entries = append(entries, c.byFamily[name]...)
		}
		return entries
	}
	twins := func(versions []*entry) (entries []*entry) {
		for _, e := range versions {
			entries = append(entries, c.byHash[e.hash]...)
		}
		return entries
	}
	type evidence struct {
		candidates func(versions []*entry) []*entry
		links      func(exported, stored *entry) bool
	}
	continuesNumbers := func(exported, stored *entry) bool {
		return areOneHistory(export.byFamily[exported.family], c.byFamily[stored.family])
	}
	all := []evidence{
		{twins, areOneLoad},
		{namesakes, haveOneContent},
		{namesakes, haveOnePath},
		{twins, areOneFileNamedAlike},
		{namesakes, continuesNumbers},
	}
	if s.Named { // The user's word is enough.
		all = []evidence{{namesakes, func(_, _ *entry) bool { return true }}}
	}
	homes, taken := map[string]string{}, map[string]bool{}
	for _, e := range all {
		for _, family := range families {
			versions := export.byFamily[family]
			for _, stored := range e.candidates(versions) {
				isLinked := func(exported *entry) bool { return e.links(exported, stored) }
				if homes[family] == "" && !taken[stored.family] && slices.ContainsFunc(versions, isLinked) {
					homes[family] = stored.family
					taken[stored.family] = true
				}
			}
		}
	}
	return homes
}

func haveOneContent(a, b *entry) bool { return a.hash != "" && a.hash == b.hash }

// areOneLoad reports whether two entries come from the same load, however many exports they have passed through.
func areOneLoad(a, b *entry) bool { return haveOneContent(a, b) && a.loadedAt.Equal(b.loadedAt) }

func haveOnePath(a, b *entry) bool { return a.place == b.place && filepath.IsAbs(a.place) }

// areOneFileNamedAlike holds for a report that was loaded twice, as gcc and from the folder above as runs/gcc.
func areOneFileNamedAlike(a, b *entry) bool {
	return haveOneContent(a, b) && a.place == b.place && path.Base(a.family) == path.Base(b.family)
}

// areOneHistory reports whether one list of versions takes up where the other ends,
// as when the older ones were removed from a database between two exports.
func areOneHistory(a, b []*entry) bool {
	follows := func(later, earlier *entry) bool {
		return later.version > earlier.version && later.loadedAt.After(earlier.loadedAt)
	}
	return follows(a[0], last(b)) || follows(b[0], last(a))
}

// planFamily merges the exported versions of one report into a stored family, which may be empty yet.
func (l *load) planFamily(plan *importPlan, s *loaders.Source, versions []*entry, family string) {
	before := slices.Clone(l.known.byFamily[family])
	floor := 0 // The position in the family before which no further version may go.
	for _, exported := range versions {
		e := *exported
		e.family = family
		e.tags = mergeTags(exported.tags, l.options.Tags)
		outcome := Added
		if len(before) > 0 {
			outcome = Versioned
		}
		same := sameVersion(l.known.byFamily[family], before, exported)
		switch {
		case same == nil:
			e.version = l.known.makeRoom(plan, &e, floor)
			e.name = versionName(family, e.version)
			l.gatherStray(plan, s, exported, &e)
		case l.options.Replace && !l.written[same.name]:
			outcome = Replaced
			e.name, e.version, e.loadedAt = same.name, same.version, same.loadedAt
			e.tags = mergeTags(mergeTags(exported.tags, same.tags), l.options.Tags)
			plan.replaced = append(plan.replaced, same.name)
		default:
			outcome = Unchanged
			e = *same
		}
		if outcome != Unchanged {
			l.known.add(&e)
			l.written[e.name] = true
			plan.copies = append(plan.copies, &reportCopy{exported: exported, stored: &e, replaces: outcome == Replaced})
		}
		plan.reports = append(plan.reports, l.known.loaded(&e, outcome, s))
		position, _ := slices.BinarySearchFunc(l.known.byFamily[family], &e, byVersion)
		floor = max(floor, position+1)
	}
}

// sameVersion returns the member of a family that has the exported content, if the family had it before this import.
func sameVersion(family, before []*entry, exported *entry) *entry {
	hasContent := func(e *entry) bool { return haveOneContent(e, exported) }
	if !slices.ContainsFunc(before, hasContent) {
		return nil
	}
	if i := slices.IndexFunc(family, func(e *entry) bool { return areOneLoad(e, exported) }); i >= 0 {
		return family[i]
	}
	return family[slices.IndexFunc(family, hasContent)]
}

// gatherStray removes a version that an earlier import left outside its family, as ex/n@3 beside n, now that it
// arrives in its place.
func (l *load) gatherStray(plan *importPlan, s *loaders.Source, exported, arriving *entry) {
	if s.Named || l.db.file != nil && l.target == local {
		return
	}
	for _, stray := range l.known.byHash[exported.hash] {
		if areOneLoad(stray, exported) && stray.family != arriving.family && strings.HasSuffix(stray.name, "/"+exported.name) {
			arriving.tags = mergeTags(mergeTags(exported.tags, stray.tags), l.options.Tags)
			plan.replaced = append(plan.replaced, stray.name)
			plan.notef("%s is now %s", stray.name, arriving.name)
			l.known.drop(stray)
			return
		}
	}
}

// makeRoom returns the version for an imported report: its own number if that fits. Its position
// follows from when it was first loaded, so that an old export never brings a stale latest version.
// If later versions hold the numbers that it needs, each moves up by one.
func (c *catalog) makeRoom(plan *importPlan, e *entry, floor int) int {
	family := slices.Clone(c.byFamily[e.family])
	position := len(family)
	for position > floor && family[position-1].loadedAt.After(e.loadedAt) {
		position--
	}
	lowest := 1
	if position > 0 {
		lowest = family[position-1].version + 1
	}
	later := family[position:]
	if own := max(e.version, lowest); len(later) == 0 || own < later[0].version {
		return own
	}
	crowded := 0
	for crowded < len(later) && later[crowded].version == lowest+crowded {
		crowded++
	}
	for _, old := range slices.Backward(later[:crowded]) {
		moved := *old
		moved.version++
		moved.name = versionName(moved.family, moved.version)
		c.add(&moved)
		plan.renames = append(plan.renames, rename{old.name, moved.name})
		plan.notef("%s is now %s, to make room for an older version from an export", old.name, moved.name)
	}
	return lowest
}
