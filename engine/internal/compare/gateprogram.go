package compare

import (
	"context"
	"database/sql"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/schema"
)

// program is what one side's functions tell of the program that ran.
type program struct {
	*config
	functions []item
	// stripped has the keys of the modules that are mostly without symbols.
	stripped []string
	// hasSymbols is true if its executable, or else its own code as a whole, is mostly named.
	hasSymbols bool
}

// naming adds up code by whether it has a name.
type naming struct{ named, unnamed float64 }

func (n naming) with(it item) naming {
	if isUnnamed(it.name) {
		n.unnamed += it.amount
	} else {
		n.named += it.amount
	}
	return n
}

func (n naming) isStripped() bool { return n.unnamed > n.named }

func programOf(c *config, functions side) program {
	p := program{config: c, functions: functions.items}
	var own naming
	byModule := map[string]naming{}
	for _, it := range functions.items {
		byModule[it.module] = byModule[it.module].with(it)
		if isOwn(it.role) {
			own = own.with(it)
		}
	}
	p.hasSymbols = !own.isStripped()
	for module, names := range byModule {
		_, isLibrary := symbol.Library(module)
		switch {
		case symbol.IsPseudo(module):
		case names.isStripped():
			p.stripped = append(p.stripped, symbol.ModuleKey(module))
		case !isLibrary && names.named > 0:
			p.hasSymbols = true
		}
	}
	return p
}

// blindness says why the program's functions tell nothing. It is empty if they do.
func (p program) blindness() string {
	switch {
	case len(p.functions) == 0:
		return p.report + " lists no functions"
	case !p.hasSymbols:
		return p.report + " has no symbols"
	}
	return ""
}

// isOwn reports whether code of a role is the program's. A row that the user's SQL has added may have no role.
func isOwn(role string) bool { return role == schema.Program || role == "" }

// isUnnamed reports whether a name only stands in for a missing symbol: an address, or the start of a section.
func isUnnamed(name string) bool {
	return name == "" || symbol.IsUnknown(name) || strings.HasPrefix(name, "0x") || strings.HasSuffix(name, "@start")
}

// commonNames matches the short names that any two programs may share.
var commonNames = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(` + strings.Join([]string{
		// Entry points in C, Fortran and Go, with their lambdas and closures.
		`_*(qq)?main_*(::.*)?`, `main\.main(\..*)?`,
		// What runs before and after them.
		`_(start|init|fini)`, `__libc_.*`, `_GLOBAL__.*`, `__static_initialization.*`, `__do_global.*`, `frame_dummy`,
		`(de)?register_tm_clones`,
		// What a linker, compiler or profiler makes up, such as .omp_outlined., <no region> and (below main).
		`[.<(\[].*`, `.*@plt`, `omp_outlined.*`,
		// The standard libraries of C++, Rust and Go, which are compiled into the program.
		`(std|__gnu_cxx|core|alloc)::.*`, `operator (new|delete).*`, `(runtime|syscall|sync|time|internal)[./].*`,
	}, "|") + `)$`)
})

// isTelling reports whether a function tells its program from others.
func isTelling(role, shortName string) bool {
	return isOwn(role) && !isUnnamed(shortName) && !commonNames().MatchString(shortName)
}

// whyUnrelated says why two sides are different programs. It is empty if they may be one.
func whyUnrelated(ctx context.Context, db *script.Session, old, next program, functions []match) (string, error) {
	oldScript := old.script()
	newScript := next.script()
	if oldScript != "" && newScript != "" && oldScript != newScript {
		return fmt.Sprintf("%s runs %s, and %s runs %s", old.report, oldScript, next.report, newScript), nil
	}
	if old.blindness() != "" || next.blindness() != "" || slices.ContainsFunc(functions, isShared) {
		return "", nil
	}
	if old.isAllMain() || next.isAllMain() {
		// Inlining may have left no other function, so the names around the code must decide.
		if shareSource(old, next) {
			return "", nil
		}
		isOne, err := haveOneApp(ctx, db, old.report, next.report)
		if isOne || err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%s and %s share no function of their own, main aside", old.report, next.report), nil
}

// isShared reports whether two sides or more have a function that tells their program from others.
func isShared(m match) bool {
	sides := 0
	for _, times := range m.times {
		if times != nil {
			sides++
		}
	}
	if sides < 2 {
		return false
	}
	name, _, _ := strings.Cut(m.label, " in ") // The module follows where two rows have one name.
	return isTelling(m.role, name) || m.inlined != "" && isTelling(m.role, m.inlined)
}

// isAllMain reports whether the program's own time is in main and the like, but for a few stray samples.
func (p program) isAllMain() bool {
	const strayShare = 0.05
	var own, telling float64
	for _, it := range p.functions {
		if isOwn(it.role) {
			own += it.amount
		}
		if isTelling(it.role, shortName(&group{item: it})) {
			telling += it.amount
		}
	}
	return telling == 0 || telling < strayShare*own
}

// shareSource reports whether both have code of their own from a source file whose name is not every program's.
func shareSource(old, next program) bool {
	files := map[string]bool{}
	for _, it := range old.functions {
		isHeader := path.Ext(it.file) == "" || strings.HasPrefix(path.Ext(it.file), ".h")
		if isOwn(it.role) && !isHeader && !strings.HasPrefix(it.file, "main.") {
			files[it.file] = true
		}
	}
	return slices.ContainsFunc(next.functions, func(it item) bool { return isOwn(it.role) && files[it.file] })
}

// haveOneApp reports whether two reports are one, or are of an application whose name is not the compiler's default.
func haveOneApp(ctx context.Context, db *script.Session, old, next string) (isOne bool, err error) {
	const query = `SELECT count(*) > 0 FROM runs a JOIN runs b USING (app)
		WHERE a.report = $1 AND b.report = $2 AND (app <> 'a.out' OR a.report = b.report)`
	err = db.Each(ctx, func(rows *sql.Rows) error { return rows.Scan(&isOne) }, query, old, next)
	return isOne, err
}

var interpreters = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(lib)?(python|pypy|perl|ruby|R|Rscript|julia|lua|luajit|node)[\d.]*(\.so[\d.]*)?$`)
})

var scriptExtensions = []string{".py", ".pl", ".rb", ".r", ".jl", ".lua", ".js"}

// script returns the name of what an interpreter was given to run, or "". All scripts share the functions of
// their interpreter, so those cannot tell them apart.
func (p program) script() string {
	words := strings.Fields(p.facts["command"])
	at := slices.IndexFunc(words, func(word string) bool {
		return slices.Contains(scriptExtensions, strings.ToLower(path.Ext(word)))
	})
	if option := slices.Index(words, "-m"); at < 0 && option == 1 && len(words) > 2 {
		at = option + 1
	}
	if at < 0 {
		return ""
	}
	isInterpreter := func(it item) bool { return interpreters().MatchString(it.module) }
	if !interpreters().MatchString(path.Base(words[0])) && !slices.ContainsFunc(p.functions, isInterpreter) {
		return ""
	}
	return path.Base(words[at])
}
