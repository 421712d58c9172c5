package script

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/perfql/perfql/internal/suggest"
)

// namedCode has every name that the filter function takes. Canned queries put a module in place of
// a function where a library's names cannot be trusted.
const namedCode = `(SELECT function, short_name FROM functions
	UNION ALL SELECT function, short_name FROM loops
	UNION ALL SELECT function, short_name FROM regions
	UNION ALL SELECT module, module FROM functions WHERE role <> 'program')`

// functionConditions has the columns that the filter function can work on. The first that a result has is used.
var functionConditions = []struct{ column, condition string }{
	{"stack", `list_has_any(stack,
		(SELECT list(DISTINCT short_name) FROM ` + namedCode + ` WHERE $perfql_function IN (function, short_name)))`},
	{"function", `(function = $perfql_function
		OR function IN (SELECT function FROM ` + namedCode + ` WHERE short_name = $perfql_function))`},
	{"short_name", `short_name IN
		(SELECT short_name FROM ` + namedCode + ` WHERE $perfql_function IN (function, short_name))`},
}

// setFunction sets the filter function, if some code has that full or short name.
func (f *filters) setFunction(ctx context.Context, s *Session, name string) error {
	known, err := s.store.Strings(ctx, "SELECT DISTINCT name FROM (SELECT unnest([function, short_name]) AS name FROM "+
		namedCode+") WHERE name <> '' ORDER BY 1")
	if err != nil {
		return err
	}
	if slices.Contains(known, name) {
		f.function = name
		return nil
	}
	hint := suggest.Near(name, known)
	if hint == "" {
		hint = "; the query hotspots lists the costliest"
	}
	return fmt.Errorf("no function %q%s", name, hint)
}

// functionCondition returns what the filter function adds to a WHERE clause, with its arguments.
// The script's last result must have a column for it.
func (r *Result) functionCondition(ctx context.Context, isLast bool) (string, arguments, error) {
	if r.filters.function == "" {
		return "", nil, nil
	}
	columns, err := r.Columns(ctx)
	if err != nil {
		return "", nil, err
	}
	for _, way := range functionConditions {
		if slices.ContainsFunc(columns, func(c Column) bool { return c.Name == way.column }) {
			return " AND " + way.condition, arguments{sql.Named("perfql_function", r.filters.function)}, nil
		}
	}
	if isLast {
		return "", nil, paramErrorf("the result has no column function, short_name or stack to filter by")
	}
	return "", nil, nil
}
