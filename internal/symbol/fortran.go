package symbol

import (
	"path"
	"slices"
	"strings"
)

// mainProgram is the one name of a Fortran main program. It differs from main, which the compiler adds to call it.
const mainProgram = "MAIN__"

// A routine is what the name of a Fortran procedure tells.
type routine struct {
	name   string
	module string
	host   string // the routine that contains it, or gfortran's number for a contained routine
}

// Compilers write Fortran's names in lower case, which sets their marks apart.
const lowerName = `[a-z][a-z0-9_]*`

// markedForms are the spellings that show by themselves that a name is Fortran's. No submodule counts.
var markedForms = lazily(`^(?:` + strings.Join([]string{
	// gfortran and IBM
	`__(?P<module>` + lowerName + `)(?:\.` + lowerName + `)?_N?MOD_(?P<name>[a-z_]\w*)`,
	// LLVM's flang
	`_Q(?:M(?P<module>` + lowerName + `)(?:S` + lowerName + `)*)?(?P<host>F[a-z0-9_]*)?P(?P<name>` + lowerName + `)`,
	// Intel's contained routines
	`(?P<host>` + lowerName + `|MAIN_*)_IP_(?P<name>` + lowerName + `)_`,
	// Cray
	`(?P<name>` + lowerName + `)(?:\$(?P<host>` + lowerName + `))?\$(?P<module>` + lowerName + `)_`,
}, "|") + `)$`)

var (
	intelForm     = lazily(`^` + lowerName + `(?:\.` + lowerName + `)?_mp_` + lowerName + `_$`)
	containedForm = lazily(`^(` + lowerName + `)\.(\d+)$`)
)

// markedRoutine reads a name that has the mark of a Fortran compiler.
func markedRoutine(name string) (r routine, ok bool) {
	if name == mainProgram || name == "MAIN_" || name == "_QQmain" {
		return routine{name: mainProgram}, true
	}
	if strings.Contains(name, "_mp_") && intelForm().MatchString(name) {
		return intelRoutine(name), true
	}
	mayBeMarked := strings.HasPrefix(name, "_Q") || strings.Contains(name, "MOD_") ||
		strings.Contains(name, "_IP_") || strings.Contains(name, "$")
	if !mayBeMarked {
		return r, false
	}
	groups := markedForms().SubexpNames()
	parts := map[string]string{}
	for i, text := range markedForms().FindStringSubmatch(name) {
		parts[groups[i]] += text
	}
	return routine{name: parts["name"], module: parts["module"], host: parts["host"]}, parts["name"] != ""
}

// intelRoutine splits module_mp_name_. The mark may also be in either name, so it takes the middle one.
func intelRoutine(name string) routine {
	const mark = "_mp_"
	pieces := strings.Split(strings.TrimSuffix(name, "_"), mark)
	middle := (len(pieces) + 1) / 2
	module, _, _ := strings.Cut(strings.Join(pieces[:middle], mark), ".")
	return routine{name: strings.Join(pieces[middle:], mark), module: module}
}

// hasUnderscore reports whether a name is spelt as that of a Fortran routine outside any module.
func hasUnderscore(name string) bool {
	return strings.HasSuffix(name, "_") && !strings.HasSuffix(name, "__") &&
		isIdentifier(name) && name == strings.ToLower(name)
}

// isIdentifier reports whether Fortran allows a name.
func isIdentifier(name string) bool {
	for i := range len(name) {
		if !isWordByte(name[i]) {
			return false
		}
	}
	return name != "" && name[0] != '_' && name[0] > '9'
}

func extension(file string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(file), ".")) }

func stem(file string) string { return strings.ToLower(strings.TrimSuffix(file, path.Ext(file))) }

func isFortranFile(file string) bool {
	known := []string{"f", "for", "ftn", "fpp", "fypp", "f77", "f90", "f95", "f03", "f08", "f18", "cuf"}
	return slices.Contains(known, extension(file))
}

// isForeignFile reports whether a file is in another language. An included file may be in any.
func isForeignFile(file string) bool {
	return !isFortranFile(file) && !slices.Contains([]string{"", "h", "inc", "fh", "fi"}, extension(file))
}
