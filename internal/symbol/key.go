package symbol

import "strings"

// executable stands for the program in a key, since its file may have another name in each build.
const executable = "exe"

// ModuleKey is the same for two versions of a library, and for any two executables.
func ModuleKey(module string) string {
	if module != "" && IsPseudo(module) { // A comparison's loops have no module.
		return strings.ToLower(strings.ReplaceAll(module, "_", " "))
	}
	if name, shared := Library(module); shared {
		return name
	}
	return executable
}

// Family returns the function that a name is a clone or a part of.
func Family(name string) string {
	if IsUnknown(name) {
		return "unknown function"
	}
	own := WithoutClone(name)
	if own != name && !strings.HasSuffix(own, "__") {
		return strings.TrimSuffix(own, "_") // Reports drop Fortran's underscore, except in clones.
	}
	return own
}

// CodeKey is equal for the same function in two builds, and for its clones and outlined parts.
func CodeKey(module, function string) string { return CodeKeyIn(ModuleKey(module), function) }

// CodeKeyIn is CodeKey for a module whose key is at hand.
func CodeKeyIn(moduleKey, function string) string { return moduleKey + ":" + Family(function) }

// Bare returns a function's name without what a compiler adds to it: its arguments, the case of its letters,
// and Fortran's module and underscore. Unlike CodeKey it is only a hint, since different functions can share it.
func Bare(name string) string {
	name = strings.ToLower(Short(name))
	for _, moduleMark := range []string{"_mod_", "_mp_"} { // These are gfortran's and Intel's.
		if _, procedure, found := strings.Cut(name, moduleMark); found {
			name = procedure
		}
	}
	return strings.TrimSuffix(name, "_")
}
