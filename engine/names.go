package engine

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/suggest"
)

// ambiguousName is a family's name where one report is needed.
type ambiguousName struct{ versions []*entry }

func (e *ambiguousName) Error() string {
	first := e.versions[0]
	return fmt.Sprintf("%s has %d versions; name one, such as %s or %[1]s@latest", first.family, len(e.versions), numbered(first))
}

// numbered returns a report's name with its version, even if that is the first.
func numbered(e *entry) string { return fmt.Sprintf("%s@%d", e.family, e.version) }

// spellings returns the names that stand for one version and no other.
func (c *catalog) spellings(e *entry) []string {
	names := []string{numbered(e)}
	versions := c.byFamily[e.family]
	if e == versions[len(versions)-1] {
		names = append(names, e.family+"@latest")
	} else if e == versions[len(versions)-2] {
		names = append(names, e.family+"@prev")
	}
	return names
}

// resolve returns the one report that a name stands for: NAME@1, NAME@2, NAME@latest, NAME@prev,
// or a bare NAME that has one version.
func (c *catalog) resolve(name string) (string, error) {
	if versions := c.byFamily[name]; len(versions) > 1 {
		return "", &ambiguousName{versions}
	} else if len(versions) == 1 {
		return versions[0].name, nil
	}
	if c.byName[name] != nil {
		return name, nil
	}
	family := name[:max(0, strings.LastIndexByte(name, '@'))]
	var known []string
	for _, e := range c.byFamily[family] {
		if slices.Contains(c.spellings(e), name) {
			return e.name, nil
		}
		known = append(known, numbered(e))
	}
	if len(known) == 1 {
		return "", fmt.Errorf("no report %q: %s has only one version, %s", name, family, known[0])
	}
	if len(known) > 1 {
		return "", fmt.Errorf("no report %q; the versions are %s", name, suggest.List(known))
	}
	hint := suggest.Near(name, c.names)
	if hint == "" && len(c.names) > 0 {
		hint = "; there are " + suggest.List(c.names)
	}
	return "", fmt.Errorf("no report %q%s", name, hint)
}

// selection is the reports that the filter report leaves.
type selection struct {
	reports []*entry
	// exact is set if versions were named, and not whole families.
	exact bool
}

// matching returns the families that a pattern names or, failing those, the versions.
// In a pattern that is no name, * matches any text.
func (c *catalog) matching(pattern string) (selection, error) {
	if versions := c.byFamily[pattern]; len(versions) > 0 {
		return selection{reports: versions}, nil
	}
	name, unknown := c.resolve(pattern)
	if unknown == nil {
		return selection{reports: []*entry{c.byName[name]}, exact: true}, nil
	}
	glob, err := regexp.Compile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
	if err != nil {
		return selection{}, unknown
	}
	var families, versions []*entry
	for _, name := range c.names {
		e := c.byName[name]
		if glob.MatchString(e.family) {
			families = append(families, e)
		} else if len(families) == 0 && slices.ContainsFunc(c.spellings(e), glob.MatchString) {
			versions = append(versions, e)
		}
	}
	switch {
	case len(families) > 0:
		return selection{reports: families}, nil
	case len(versions) > 0:
		return selection{reports: versions, exact: true}, nil
	}
	return selection{}, unknown
}

// Remove deletes reports from every table: all of them, or none if one is
// unknown, or is a bare name with several versions. It returns the names that they were stored under.
func (db *DB) Remove(ctx context.Context, names ...string) ([]string, error) {
	if db.file != nil && db.options.Mode == ReadOnly {
		return nil, errors.New("the database is open read-only")
	}
	c, err := db.catalog(ctx)
	if err != nil {
		return nil, err
	}
	var removed []string
	for _, name := range names {
		if name, err = c.resolve(name); err != nil {
			return nil, err
		}
		if !slices.Contains(removed, name) {
			removed = append(removed, name)
		}
	}
	err = db.transact(ctx, func() error { return db.delete(ctx, db.target(false), removed) })
	if err == nil && db.file != nil && db.hasLocal {
		err = db.transact(ctx, func() error { return db.delete(ctx, local, removed) })
	}
	if err != nil {
		return nil, err
	}
	return removed, nil
}
