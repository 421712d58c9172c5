package symbol

import (
	"cmp"
	"slices"
	"strings"
)

// keepApart gives keys of their own to the different functions among those that have come to share one.
func keepApart(group []*reading, spelling Spelling) {
	var routines, others []*reading
	for _, r := range group {
		if r.isFortran {
			routines = append(routines, r)
		} else {
			others = append(others, r)
		}
	}
	isForeign := func(r *reading) bool { return spelling == LinkerNames || isForeignFile(r.File) }
	keepsUnderscore := func(r *reading) bool { return hasUnderscore(r.Name) }
	// Among source names, one that shows no language is the routine itself, unless that is there as well.
	hasBoth := len(others) > 0 && slices.ContainsFunc(routines, keepsUnderscore)
	hasForeign := hasBoth || slices.ContainsFunc(others, isForeign)
	scopes := scopesOf(routines)
	costs := map[string]float64{}
	total := 0.0
	for i, r := range routines {
		costs[scopes[i]] += r.Cost
		total += r.Cost
	}
	for i, r := range routines {
		// A namesake that is sampled now and then must not change the key of the routine that takes the time.
		standsAlone := len(costs) == 1 || costs[scopes[i]] > (1-strayShare)*total
		switch {
		case standsAlone && !hasForeign:
		case r.module == "" && r.host == "" && hasForeign && standsAlone:
			r.key = r.name + "_"
			if hasUnderscore(r.owner) {
				r.short = r.owner
			}
		case scopes[i] != "":
			r.key = scopes[i] + "::" + r.name
		}
	}
}

// strayShare is the part of the cost of a name below which its other bearers leave the plain key to the first.
const strayShare = 0.02

// scopesOf returns what sets each of some routines of one name apart: its module and host, or else its file.
func scopesOf(routines []*reading) []string {
	inFile := map[string][]string{}
	var all []string
	note := func(r *reading, scope string) {
		inFile[r.File] = append(inFile[r.File], scope)
		all = append(all, scope)
	}
	scopes := make([]string, len(routines))
	for i, r := range routines {
		scopes[i] = strings.Trim(r.module+"::"+r.host, ":")
		if scopes[i] != "" {
			note(r, scopes[i])
		}
	}
	for i, r := range routines {
		// The file of a part, or of a caller that was never sampled, may be that of inlined code.
		isSure := !r.isPart() && r.Cost > 0 && isFortranFile(r.File)
		isExternal := hasUnderscore(r.Name) || r.Symbol == r.name+"_"
		switch {
		case scopes[i] != "":
		case isExternal:
			scopes[i] = external
			note(r, external)
		case isSure:
			scopes[i] = cmp.Or(sole(inFile[r.File]), stem(r.File))
			note(r, scopes[i])
		}
	}
	for i, r := range routines {
		scopes[i] = cmp.Or(scopes[i], sole(inFile[r.File]), sole(all))
	}
	return scopes
}

// external is the scope of a routine outside any module.
const external = "external"

// sole returns the text that all of a list are, or "".
func sole(texts []string) string {
	if len(texts) == 0 || slices.Min(texts) != slices.Max(texts) {
		return ""
	}
	return texts[0]
}
