package script

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/internal/suggest"
	"github.com/perfql/perfql/queries"
)

// Explain says which reports lack what the query needs, or what it means that there are no rows,
// and how many older versions were left out. It returns "" if there is nothing to say.
func (r *Result) Explain(ctx context.Context) (string, error) {
	remarks, err := r.explainQuery(ctx)
	if err != nil {
		return "", err
	}
	if !r.Query.IsCanned() && sqltext.IsQuery(r.statement.Text) {
		more, err := r.session.olderInMacros(ctx, r.statement.Text, r.filters)
		if err != nil {
			return "", err
		}
		remarks = append(remarks, more...)
	}
	remarks = slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" })
	return strings.Join(remarks, ". "), nil
}

// explainQuery returns the remarks that follow from the query's header.
func (r *Result) explainQuery(ctx context.Context) ([]string, error) {
	q := r.Query
	if q.Needs.Source == "" && q.Versions == queries.AllVersions {
		return nil, nil
	}
	found, err := r.survey(ctx)
	if err != nil {
		return nil, err
	}
	lack, err := r.explainLack(ctx, found)
	if err != nil || found.older == 0 {
		return []string{lack}, err
	}
	return []string{lack, olderRemark(q, q.Name, found.older, "the parameter versions=all")}, nil
}

// survey is what a query makes of the reports that the filters leave.
type survey struct {
	reports int
	// older counts those with runs that it does not see.
	older int
	// lacking names those that it sees, and that lack what it needs.
	lacking []string
}

func (r *Result) survey(ctx context.Context) (found survey, err error) {
	where, args := r.filters.where(r.filters.columns())
	query := fmt.Sprintf(`
		SELECT report, all_seen, any_seen AND report NOT IN (SELECT report FROM (FROM %s) WHERE %s)
		FROM (
			SELECT report, family, version, bool_and(seen) AS all_seen, bool_or(seen) AS any_seen
			FROM %s WHERE %[2]s GROUP BY ALL)
		ORDER BY family, version`,
		cmp.Or(r.Query.Needs.Source, "runs"), where, seenBy(r.Query, r.filters.versions))
	err = r.session.Each(ctx, func(rows *sql.Rows) error {
		var report string
		var allSeen, lacks bool
		if err := rows.Scan(&report, &allSeen, &lacks); err != nil {
			return err
		}
		found.reports++
		if !allSeen {
			found.older++
		}
		if lacks {
			found.lacking = append(found.lacking, report)
		}
		return nil
	}, query, args.forDriver()...)
	return found, err
}

// explainLack names the reports that lack what the query needs, or else says what an empty result means.
func (r *Result) explainLack(ctx context.Context, found survey) (string, error) {
	q := r.Query
	if q.Needs.Source == "" {
		return "", nil
	}
	count, err := r.Count(ctx)
	switch {
	case err != nil:
		return "", err
	case found.reports == 0:
		return q.Name + ": no report is loaded", nil
	case len(found.lacking) == 1:
		return fmt.Sprintf("%s needs %s; %s lacks that", q.Name, q.Needs.What, found.lacking[0]), nil
	case len(found.lacking) > 0:
		return fmt.Sprintf("%s needs %s; %s lack that", q.Name, q.Needs.What, suggest.List(found.lacking)), nil
	case count == 0 && r.filters.top != 0:
		return q.Name + ": " + cmp.Or(q.Empty, "no rows; it needs "+q.Needs.What), nil
	}
	return "", nil
}
