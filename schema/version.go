package schema

import (
	"strconv"
	"strings"
)

// SplitVersion returns the family and version that a name of the form FAMILY@N spells.
// Any other name is the first version of its own family.
func SplitVersion(name string) (family string, version int) {
	at := strings.LastIndexByte(name, '@')
	if at <= 0 {
		return name, 1
	}
	digits := name[at+1:]
	version, err := strconv.Atoi(digits)
	if err != nil || version < 2 || strconv.Itoa(version) != digits {
		return name, 1
	}
	return name[:at], version
}

// VersionName is the inverse of SplitVersion.
func VersionName(family string, version int) string {
	if version == 1 {
		return family
	}
	return family + "@" + strconv.Itoa(version)
}
