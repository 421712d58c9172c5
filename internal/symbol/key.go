package symbol

import "strings"

// Executable stands for the program in a key, since its file may have another name in each build.
const Executable = "exe"

const unknownFunction = "unknown function"

// ModuleKey is the same for two versions of a library, and for any two executables. It has no colon.
func ModuleKey(module string) string {
	if module != "" && IsPseudo(module) { // A comparison's loops have no module.
		return withoutColons(strings.ToLower(strings.ReplaceAll(module, "_", " ")))
	}
	if name, shared := Library(module); shared {
		return withoutColons(name)
	}
	return Executable
}

// withoutColons keeps a module's name from holding the mark that ends it in a key.
func withoutColons(module string) string { return strings.ReplaceAll(module, ":", " ") }

// Family returns the function that a name is a clone or a part of, without a Fortran module.
func Family(name string) string {
	if IsUnknown(name) {
		return unknownFunction
	}
	return ownName(name)
}

// ownName leaves the underscore on a name such as init_, which only its run can show to be Fortran's.
func ownName(name string) string {
	own := WithoutClone(name)
	if r, ok := markedRoutine(own); ok {
		return r.name
	}
	if own != name && hasUnderscore(own) {
		return strings.TrimSuffix(own, "_")
	}
	return own
}

// CodeKey is the key of a function that is alone in its run, and whose source is unknown.
func CodeKey(module, function string) string { return CodeKeyIn(ModuleKey(module), function) }

// CodeKeyIn is CodeKey for a module whose key is at hand.
func CodeKeyIn(moduleKey, function string) string {
	return moduleKey + ":" + identifyInModule([]Function{{Name: function}}, SourceNames)[0].Key
}

// Bare returns a function's name without what a compiler adds to it: its arguments, the case of its letters,
// and Fortran's module and underscore. Unlike a key it is only a hint, since different functions can share it.
func Bare(name string) string { return strings.TrimSuffix(strings.ToLower(Short(name)), "_") }

// ModuleKeyOf returns the part of a code key that stands for the module.
func ModuleKeyOf(codeKey string) string {
	moduleKey, _, _ := strings.Cut(codeKey, ":")
	return moduleKey
}
