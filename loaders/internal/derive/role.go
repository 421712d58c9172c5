package derive

import (
	"regexp"
	"strings"
	"sync"

	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/schema"
)

// categoryRoles has the categories that are not the program's own. Any other, such
// as a library that the user made a category, counts as the program.
var categoryRoles = map[string]string{
	"MPI": schema.MPI, "OMP": schema.Sync, "Pthread": schema.Sync, "TBB": schema.Sync, "Math": schema.MathLibrary,
	"System": schema.System, "IO": schema.System, "Memory": schema.System, "String": schema.System,
}

// libraryRoles lists the runtime libraries, by their names without extension and version.
var libraryRoles = []struct{ role, pattern string }{
	{schema.MPI, `mca_.*|pmix_.*|lib(mpi.*|open-(pal|rte)|pmi.*|uc[mpst].*|fabric|.*-fi|psm.*|ibverbs|mlx\d)`},
	{schema.Sync, `lib((g|i|nv)?omp\d*|pthread|tbb)`},
	{schema.MathLibrary, `lib(m|mvec|svml|imf|amdlibm|alm|quadmath|mkl_.*|(open|c|flexi)?blas.*|blis.*|lapacke?|fftw.*|armpl.*)`},
	{schema.System, `ld|ld-linux.*|linux-vdso|` +
		`lib(c|dl|rt|gcc_s|stdc\+\+|c\+\+|gfortran|flang.*|ifcore.*|intlc|irc|tbbmalloc.*|hwloc|numa)`},
}

// libraryPatterns are compiled when they are first needed, to keep start-up short.
var libraryPatterns = sync.OnceValue(func() (patterns []*regexp.Regexp) {
	for _, libraries := range libraryRoles {
		patterns = append(patterns, regexp.MustCompile(`(?i)^(`+libraries.pattern+`)$`))
	}
	return patterns
})

// atomicPrefixes start the names of atomic updates and critical sections, after any underscores.
var atomicPrefixes = []string{
	"kmpc_atomic", "kmpc_critical", "kmpc_end_critical", "GOMP_atomic", "GOMP_critical",
	"atomic_load", "atomic_store", "atomic_fetch", "atomic_compare", "atomic_exchange",
	"aarch64_cas", "aarch64_ldadd", "aarch64_swp",
}

// linkedRoles lists the names of runtime code that can be linked into the program's own modules.
var linkedRoles = []struct{ role, pattern string }{
	{schema.MPI, `P?MPI(R|D|DI)?_\w+|p?mpi_\w+_`},
	{schema.Sync, `(GOMP_|__kmp)\w+`},
	{schema.MathLibrary, `(__libm_|__svml_|mkl_(blas|lapack|dft|vml|serv)_)\w+`},
	{schema.System, `_start|__libc_start_(call_)?main(_impl)?|start_thread|(__GI_)?(__)?clone3?`},
}

var linkedPatterns = sync.OnceValue(func() (patterns []*regexp.Regexp) {
	for _, names := range linkedRoles {
		patterns = append(patterns, regexp.MustCompile(`^(`+names.pattern+`)(@plt)?$`))
	}
	return patterns
})

// linkedRole returns the role that a name in one of the program's own modules implies.
func linkedRole(function string) string {
	for i, pattern := range linkedPatterns() {
		if pattern.MatchString(function) {
			return linkedRoles[i].role
		}
	}
	return schema.Program
}

// isReserved reports whether a name belongs to a runtime even where its source is known.
func isReserved(function string) bool {
	return strings.HasPrefix(function, "_") || strings.HasPrefix(function, "GOMP_") || strings.HasPrefix(function, "PMPI_")
}

// CategoryRole returns what the time in a category is spent on.
func CategoryRole(category string) string {
	if role, ok := categoryRoles[category]; ok {
		return role
	}
	return schema.Program
}

func moduleRole(module string) string {
	if module != "" && symbol.IsPseudo(module) {
		return schema.System
	}
	if name, shared := symbol.Library(module); shared {
		for i, pattern := range libraryPatterns() {
			if pattern.MatchString(name) {
				return libraryRoles[i].role
			}
		}
	}
	return schema.Program
}

// Role returns what a function's time is spent on.
func Role(module, function, category string) string {
	return roleIn(moduleRole(module), function, category, false)
}

// roleIn lets the module and the category decide wherever they can, since a name
// in a stripped library is only the nearest symbol. Where the two differ, the more
// specific one holds: the C library's time inside MPI is MPI's.
func roleIn(ofModule, function, category string, hasSource bool) string {
	bare := strings.TrimLeft(function, "_")
	for _, prefix := range atomicPrefixes {
		if strings.HasPrefix(bare, prefix) {
			return schema.Atomics
		}
	}
	ofCategory := CategoryRole(category)
	if ofModule == schema.Program {
		isUsers := hasSource && !isReserved(function)
		if !isUsers {
			ofModule = linkedRole(function)
		} else if ofCategory == schema.System {
			// A profiler may pick the category by the name alone, and take the user's init or read for the system's.
			return schema.Program
		}
	}
	for _, role := range [...]string{schema.MPI, schema.Sync, schema.MathLibrary, schema.System} {
		if role != ofModule && role != ofCategory {
			continue
		}
		if role == schema.Sync && managesMemory(function) {
			return schema.System
		}
		return role
	}
	return schema.Program
}

// managesMemory finds the allocator that a threading runtime brings along, which waits for nobody.
func managesMemory(function string) bool {
	name := strings.ToLower(function)
	return strings.Contains(name, "alloc") || strings.Contains(name, "free")
}

// AppOfModule returns the application that a module suggests, or "" for a runtime library.
func AppOfModule(module string) string {
	if moduleRole(module) != schema.Program {
		return ""
	}
	if _, shared := symbol.Library(module); !shared {
		return module
	}
	name, _, _ := strings.Cut(module, ".so")
	return strings.TrimPrefix(strings.TrimSuffix(name, ".dylib"), "lib")
}
