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

// resolve returns the report that a name stands for: itself, or NAME@latest or NAME@prev.
func (c *catalog) resolve(name string) (string, error) {
	if c.byName[name] != nil {
		return name, nil
	}
	for suffix, back := range map[string]int{"@latest": 1, "@prev": 2} {
		if family, ok := strings.CutSuffix(name, suffix); ok && len(c.byFamily[family]) > 0 {
			if versions := c.byFamily[family]; len(versions) >= back {
				return versions[len(versions)-back].name, nil
			}
			return "", fmt.Errorf("no report %q: %s has only one version", name, family)
		}
	}
	hint := suggest.Near(name, c.names)
	if hint == "" && len(c.names) > 0 {
		hint = "; there are " + suggest.List(c.names)
	}
	return "", fmt.Errorf("no report %q%s", name, hint)
}

// matching is resolve for a name in which * may match any text.
func (c *catalog) matching(pattern string) ([]string, error) {
	name, err := c.resolve(pattern)
	if err == nil || !strings.Contains(pattern, "*") {
		return []string{name}, err
	}
	glob, _ := regexp.Compile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
	if names := slices.DeleteFunc(slices.Clone(c.names), func(n string) bool { return glob == nil || !glob.MatchString(n) }); len(names) > 0 {
		return names, nil
	}
	return nil, err
}

// Remove deletes reports from every table: all of them, or none if one is
// unknown. It returns their names, with @latest and @prev resolved.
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
