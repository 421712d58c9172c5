package compare

import (
	"context"
	"database/sql"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/internal/symbol"
)

// whyUnrelated says why two sides are different programs. It is empty if they may be one.
func whyUnrelated(ctx context.Context, db *script.Session, old, next program, functions []match) (string, error) {
	oldScript := old.script()
	newScript := next.script()
	if oldScript != "" && newScript != "" && oldScript != newScript {
		return fmt.Sprintf("%s runs %s, and %s runs %s", old.report, oldScript, next.report, newScript), nil
	}
	if len(old.functions) == 0 || len(next.functions) == 0 {
		if mayShareNames(old, next) || shareSource(old, next) {
			return "", nil
		}
	} else if !old.hasSymbols || !next.hasSymbols || !slices.Contains(haveKin(functions, 2), false) {
		return "", nil
	}
	if old.isAllMain() || next.isAllMain() || slices.ContainsFunc(functions, isUnderOtherNames) {
		// Inlining may have left no function in common, so the names around the code must decide.
		if shareSource(old, next) || shareExecutable(old, next) {
			return "", nil
		}
		isOne, err := haveOneApp(ctx, db, old.report, next.report)
		if isOne || err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%s and %s share no function of their own, main aside", old.report, next.report), nil
}

// haveKin reports, for each side, whether another has a function that tells its program from others. Many programs
// call the same libraries, so those count only if they have at least half of the side's own time.
func haveKin(functions []match, sides int) []bool {
	hasKin := make([]bool, sides)
	own := make([]float64, sides)
	inSharedLibraries := make([]float64, sides)
	for _, m := range functions {
		if !isOwn(m.role) {
			continue
		}
		isShared := isShared(m)
		for position, times := range m.times {
			time := median(times).Float64
			own[position] += time
			switch {
			case !isShared || times == nil:
			case slices.ContainsFunc(m.functions, isInExecutable):
				hasKin[position] = true
			default:
				inSharedLibraries[position] += time
			}
		}
	}
	for position, time := range inSharedLibraries {
		hasKin[position] = hasKin[position] || time > 0 && time >= own[position]/2
	}
	return hasKin
}

// isShared reports whether several sides have a function that tells their program from others, or have inlined one.
func isShared(m match) bool {
	tells := func(function *row) bool { return isTelling(m.role, shortName(function.heaviest())) }
	return slices.ContainsFunc(m.functions, isOnSeveralSides) && slices.ContainsFunc(m.functions, tells)
}

// isUnderOtherNames reports whether a match rests on the lines of loops alone.
func isUnderOtherNames(m match) bool {
	return len(m.functions) > 1 && !slices.ContainsFunc(m.functions, isOnSeveralSides)
}

func isOnSeveralSides(function *row) bool { return len(function.groups) > 1 }

func isInExecutable(function *row) bool {
	return slices.ContainsFunc(function.groups, func(g *group) bool { return !isLibrary(g.module) })
}

func isLibrary(module string) bool {
	_, shared := symbol.Library(module)
	return shared
}

// mayShareNames reports whether the functions that two sides name, if only in their loops and regions, have one in
// common. It is also true if a side names none.
func mayShareNames(old, next program) bool {
	oldNames := old.tellingNames()
	newNames := next.tellingNames()
	return len(oldNames) == 0 || len(newNames) == 0 ||
		slices.ContainsFunc(newNames, func(name string) bool { return slices.Contains(oldNames, name) })
}

func (p program) tellingNames() (names []string) {
	for _, it := range slices.Concat(p.functions, p.places) {
		if isTelling(it.role, symbol.Short(it.name)) {
			names = append(names, symbol.Bare(it.name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// shareExecutable reports whether both ran a file of one name, which is not the compiler's default.
func shareExecutable(old, next program) bool {
	modules := map[string]bool{}
	for _, it := range old.functions {
		modules[it.module] = isOwn(it.role) && !symbol.IsPseudo(it.module) && !isLibrary(it.module) && it.module != "a.out"
	}
	return slices.ContainsFunc(next.functions, func(it item) bool { return modules[it.module] })
}

// shareSource reports whether both have code of their own from a source file whose name is not every program's.
func shareSource(old, next program) bool {
	files := map[string]bool{}
	for _, it := range slices.Concat(old.functions, old.places) {
		isHeader := path.Ext(it.file) == "" || strings.HasPrefix(path.Ext(it.file), ".h")
		if isOwn(it.role) && !isHeader && !strings.HasPrefix(it.file, "main.") {
			files[it.file] = true
		}
	}
	return slices.ContainsFunc(slices.Concat(next.functions, next.places), func(it item) bool {
		return isOwn(it.role) && files[it.file]
	})
}

// haveOneApp reports whether two reports are one, or are of an application whose name is not the compiler's default.
func haveOneApp(ctx context.Context, db *script.Session, old, next string) (isOne bool, err error) {
	const query = `SELECT count(*) > 0 FROM runs a JOIN runs b USING (app)
		WHERE a.report = $1 AND b.report = $2 AND (app <> 'a.out' OR a.report = b.report)`
	err = db.Each(ctx, func(rows *sql.Rows) error { return rows.Scan(&isOne) }, query, old, next)
	return isOne, err
}
