package symbol

import (
	"regexp"
	"strings"
)

var (
	sharedObject = regexp.MustCompile(`\.so(\.[\w.]*)?$|\.dylib$`)
	// As in libc-2.31, libgomp-a34b3233 and _tree.cpython-39-x86_64-linux-gnu.
	libraryVersion = regexp.MustCompile(`\.cpython-.*$|\.abi3$|(-r?\d[\w.]*|-[0-9a-f]{8})+$`)
)

// Library returns a shared library's name without its extension and version:
// libc for libc-2.31.so and for libc.so.6. For any other module ok is false.
func Library(module string) (name string, ok bool) {
	at := sharedObject.FindStringIndex(module)
	if at == nil {
		return module, false
	}
	return libraryVersion.ReplaceAllString(module[:at[0]], ""), true
}

// IsPseudo reports whether a module is no file: the kernel, or code that MAQAO could not place.
func IsPseudo(module string) bool {
	lower := strings.ToLower(module)
	return lower == "" || lower == "kernel" || lower == "system call" || lower[0] == '[' || IsUnknown(lower)
}

// IsUnknown reports whether a name is one of MAQAO's spellings for code that it could not name.
func IsUnknown(name string) bool {
	const start = "unknown"
	if len(name) < len(start) || !strings.EqualFold(name[:len(start)], start) {
		return false
	}
	switch strings.ToLower(strings.ReplaceAll(name, " ", "_")) {
	case "unknown_function", "unknown_module", "unknown_kernel_region":
		return true
	}
	return false
}
