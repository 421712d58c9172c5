package catalog

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/suggest"
)

// ErrNotStored is a name that is no path, in a database that holds no reports.
var ErrNotStored = errors.New("no such file or directory")

// ErrNoEarlierVersion is NAME@prev, where NAME has only one version.
var ErrNoEarlierVersion = errors.New("only one version")

// AmbiguousName is a family's name where one report is needed.
type AmbiguousName struct{ versions []*Entry }

func (e *AmbiguousName) Error() string {
	first := e.versions[0]
	return fmt.Sprintf("%s has %d versions; name one, such as %s or %[1]s@latest",
		first.Family, len(e.versions), Numbered(first))
}

// Family returns the name that is ambiguous.
func (e *AmbiguousName) Family() string { return e.versions[0].Family }

// Numbered returns a report's name with its version, even if that is the first.
func Numbered(e *Entry) string { return fmt.Sprintf("%s@%d", e.Family, e.Version) }

// spellings returns the names that stand for one version and no other.
func (c *Catalog) spellings(e *Entry) []string {
	names := []string{Numbered(e)}
	versions := c.ByFamily[e.Family]
	if e == versions[len(versions)-1] {
		names = append(names, e.Family+"@latest")
	} else if e == versions[len(versions)-2] {
		names = append(names, e.Family+"@prev")
	}
	return names
}

// Resolve returns the one report that a name stands for: NAME@1, NAME@2, NAME@latest, NAME@prev,
// or a bare NAME that has one version.
func (c *Catalog) Resolve(name string) (string, error) {
	if versions := c.ByFamily[name]; len(versions) > 1 {
		return "", &AmbiguousName{versions}
	} else if len(versions) == 1 {
		return versions[0].Name, nil
	}
	if c.ByName[name] != nil {
		return name, nil
	}
	family := name[:max(0, strings.LastIndexByte(name, '@'))]
	var known []string
	for _, e := range c.ByFamily[family] {
		if slices.Contains(c.spellings(e), name) {
			return e.Name, nil
		}
		known = append(known, Numbered(e))
	}
	if len(known) == 1 && name == family+"@prev" {
		return "", fmt.Errorf("no report %q: %s has %w, %s", name, family, ErrNoEarlierVersion, known[0])
	}
	if len(known) == 1 {
		return "", fmt.Errorf("no report %q: %s has only one version, %s", name, family, known[0])
	}
	if len(known) > 1 {
		return "", fmt.Errorf("no report %q; the versions are %s", name, suggest.List(known))
	}
	hint := suggest.Near(name, c.Names)
	if hint == "" && len(c.Names) > 0 {
		hint = "; there are " + suggest.List(c.Names)
	}
	return "", fmt.Errorf("no report %q%s", name, hint)
}

// Selection is the reports that the filter report leaves.
type Selection struct {
	Reports []*Entry
	// Exact is set if versions were named, and not whole families.
	Exact bool
}

// Matching returns the families that a pattern names or, failing those, the versions.
// In a pattern that is no name, * matches any text.
func (c *Catalog) Matching(pattern string) (Selection, error) {
	if versions := c.ByFamily[pattern]; len(versions) > 0 {
		return Selection{Reports: versions}, nil
	}
	name, unknown := c.Resolve(pattern)
	if unknown == nil {
		return Selection{Reports: []*Entry{c.ByName[name]}, Exact: true}, nil
	}
	glob, err := regexp.Compile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
	if err != nil {
		return Selection{}, unknown
	}
	var families, versions []*Entry
	for _, name := range c.Names {
		e := c.ByName[name]
		if glob.MatchString(e.Family) {
			families = append(families, e)
		} else if len(families) == 0 && slices.ContainsFunc(c.spellings(e), glob.MatchString) {
			versions = append(versions, e)
		}
	}
	switch {
	case len(families) > 0:
		return Selection{Reports: families}, nil
	case len(versions) > 0:
		return Selection{Reports: versions, Exact: true}, nil
	}
	return Selection{}, unknown
}
