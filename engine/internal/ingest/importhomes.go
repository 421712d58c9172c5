package ingest

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/loaders"
)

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
	byFamilyID := map[string][]*catalog.Entry{}
	for _, name := range c.Names {
		e := c.ByName[name]
		byFamilyID[e.FamilyID] = append(byFamilyID[e.FamilyID], e)
	}
	kin := func(versions []*catalog.Entry) (entries []*catalog.Entry) {
		seen := map[string]bool{}
		for _, e := range versions {
			if !seen[e.FamilyID] {
				seen[e.FamilyID] = true
				entries = append(entries, byFamilyID[e.FamilyID]...)
			}
		}
		return entries
	}
	all := []evidence{
		{namesakes, haveOneFamilyID},
		{kin, haveOneFamilyID},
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

func haveOneFamilyID(a, b *catalog.Entry) bool { return a.FamilyID != "" && a.FamilyID == b.FamilyID }

// haveOneContent also holds for a report before and after a refresh, which may change its hash and keeps its load time.
func haveOneContent(a, b *catalog.Entry) bool {
	if a.LoaderVersion != b.LoaderVersion && haveOneFamilyID(a, b) && a.LoadedAt.Equal(b.LoadedAt) {
		return true
	}
	return a.Hash != "" && a.Hash == b.Hash
}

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
