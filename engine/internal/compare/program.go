package compare

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/schema"
)

// program is what one side's functions tell of the program that ran.
type program struct {
	*config
	functions []item
	places    []item // its loops and regions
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

// programOf returns the program of the side at a position in the tables.
func programOf(c *config, tables []*table, position int) program {
	itemsOf := func(kind string) []item { return tables[kindPosition(kind)].sides[position].items }
	p := program{config: c, functions: itemsOf(functionKind), places: slices.Concat(itemsOf(loopKind), itemsOf(regionKind))}
	var own naming
	byModule := map[string]naming{}
	for _, it := range p.functions {
		byModule[it.module] = byModule[it.module].with(it)
		if isOwn(it.role) {
			own = own.with(it)
		}
	}
	p.hasSymbols = !own.isStripped()
	for module, names := range byModule {
		switch {
		case symbol.IsPseudo(module):
		case names.isStripped():
			p.stripped = append(p.stripped, symbol.ModuleKey(module))
		case !isLibrary(module) && names.named > 0:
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
