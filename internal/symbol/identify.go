package symbol

import (
	"cmp"
	"slices"
	"strings"
)

// Function is what a run tells of a function. What is unknown is empty.
type Function struct {
	Module string
	Name   string // as Readable gives it
	Symbol string // as linked, where that differs
	File   string
	First  int64 // its first line
	Last   int64
	Cost   float64 // its own, in any unit
	Opener string  // the function that opens it on every stack that tells, if it is an ownerless body
}

// Identity is what a function is known by.
type Identity struct {
	// Key has the form MODULE:NAME. It is equal for a function, its clones and its outlined bodies in any build.
	Key string
	// Short is empty where the run adds nothing to what the function Short makes of the name.
	Short string
}

// Spelling is how a profiler names Fortran routines.
type Spelling int

const (
	// SourceNames have no module or underscore, except in some bodies. A key then has a module only where it must.
	SourceNames Spelling = iota
	// LinkerNames are as the compiler wrote them. A key has the module, as classic flang and NVHPC spell it.
	LinkerNames
)

// Identify returns the identity of each function of one run. Their order does not matter.
func Identify(functions []Function, spelling Spelling) []Identity {
	rowsOf := map[string][]int{}
	for i, f := range functions {
		rowsOf[f.Module] = append(rowsOf[f.Module], i)
	}
	identities := make([]Identity, len(functions))
	for module, key := range moduleKeys(functions) {
		rows := rowsOf[module]
		own := make([]Function, len(rows))
		for i, row := range rows {
			own[i] = functions[row]
		}
		for i, identity := range identifyInModule(own, spelling) {
			identities[rows[i]] = Identity{Key: key + ":" + identity.Key, Short: identity.Short}
		}
	}
	return identities
}

// A reading is a function with what its name was found to mean.
type reading struct {
	Function
	routine
	owner     string // Name without what marks a clone or a body
	isFortran bool
	key       string
	short     string
}

func (r *reading) isPart() bool { return r.owner != r.Name }

// identifyInModule returns keys that still lack their module.
func identifyInModule(functions []Function, spelling Spelling) []Identity {
	hasFortran := slices.ContainsFunc(functions, showsFortran)
	readings := make([]*reading, len(functions))
	for i, f := range functions {
		readings[i] = read(f, hasFortran)
	}
	adoptSourceNames(readings)
	namesakes := make(map[string][]*reading, len(readings))
	for _, r := range readings {
		r.key = r.name
		if spelling == LinkerNames && r.module != "" && r.host == "" { // gfortran hides a contained routine's module.
			r.key = r.module + "_" + r.name
		}
		if r.isFortran || r.isPart() || !strings.Contains(r.name, "(") && r.name != unknownFunction {
			r.short = withoutSignature(r.name)
		}
		namesakes[r.key] = append(namesakes[r.key], r)
	}
	for _, group := range namesakes {
		if len(group) > 1 {
			keepApart(group, spelling)
		}
	}
	adoptOwnerless(readings)
	identities := make([]Identity, len(readings))
	for i, r := range readings {
		identities[i] = Identity{Key: r.key, Short: r.short}
	}
	return identities
}

func showsFortran(f Function) bool {
	_, isMarked := markedRoutine(f.Name)
	return isMarked || isFortranFile(f.File)
}

// read takes a function by itself. hasFortran tells whether its module has any Fortran.
func read(f Function, hasFortran bool) *reading {
	r := &reading{Function: f, owner: WithoutClone(f.Name)}
	r.name = r.owner
	if IsUnknown(f.Name) {
		r.name = unknownFunction
		return r
	}
	if strings.HasPrefix(f.Symbol, "_Z") && !strings.Contains(r.owner, "(") && withoutSuffix(f.Symbol) != f.Symbol {
		r.name = Readable(withoutSuffix(f.Symbol)) // Only the symbol has the arguments.
	}
	if isForeignFile(f.File) || f.Module != "" && IsPseudo(f.Module) {
		return r
	}
	if found, ok := routineOf(r, hasFortran); ok {
		r.routine = found
		r.isFortran = true
	}
	return r
}

func routineOf(r *reading, hasFortran bool) (routine, bool) {
	if found, ok := markedRoutine(r.owner); ok {
		return found, true
	}
	linked := WithoutClone(r.Symbol)
	if found, ok := markedRoutine(linked); ok && isIdentifier(r.owner) {
		if linked != r.owner+"_" { // The profiler has the name from the source, and has not just cut the underscore.
			found.name = strings.ToLower(r.owner)
		}
		return found, true
	}
	if hasUnderscore(r.owner) && linked != r.owner+"_" {
		return routine{name: strings.TrimSuffix(r.owner, "_")}, true
	}
	if hasUnderscore(linked) && strings.HasSuffix("_"+linked, "_"+r.owner+"_") {
		// Classic flang and NVHPC join the module to the name with no mark.
		module := strings.TrimSuffix(strings.TrimSuffix(linked, r.owner+"_"), "_")
		return routine{name: r.owner, module: module}, true
	}
	if hasFortran && strings.Contains(r.owner, ".") {
		if m := containedForm().FindStringSubmatch(r.owner); m != nil {
			return routine{name: m[1], host: m[2]}, true
		}
	}
	if isFortranFile(r.File) && isIdentifier(r.owner) && !strings.HasPrefix(r.owner, "MPI_") {
		return routine{name: strings.ToLower(r.owner)}, true
	}
	return routine{}, false
}

// adoptSourceNames gives a body, which has its routine's linked name, the name that the routine has in the source.
func adoptSourceNames(readings []*reading) {
	byLinkedName := map[string]routine{}
	for _, r := range readings {
		if !r.isFortran || r.isPart() {
			continue
		}
		linked := r.Symbol
		if linked == "" && r.File != "" { // A module usually has the name of its file.
			linked = stem(r.File) + "_" + r.name + "_"
		}
		byLinkedName[cmp.Or(mainOr(linked), r.Name)] = r.routine
	}
	for _, r := range readings {
		if r.isFortran && !r.isPart() && r.Symbol == "" { // A routine that has the very name comes before that guess.
			byLinkedName[r.name+"_"] = r.routine
		}
	}
	for _, r := range readings {
		found, ok := byLinkedName[mainOr(r.owner)]
		if ok && r.isFortran && r.isPart() && r.module == "" {
			r.name = found.name
			r.module = found.module
		}
	}
}

// mainOr returns one spelling for all those of a main program, and any other name as it is.
func mainOr(linked string) string {
	if r, _ := markedRoutine(linked); r.name == mainProgram {
		return mainProgram
	}
	return linked
}
