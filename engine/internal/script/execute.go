package script

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

// Script is statements to execute.
type Script struct {
	Query *queries.Query
	// Params must each be a parameter of the query, or one of queries.Filters.
	Params Params
	// Defaults are used where the query has such a parameter and Params does not set it.
	Defaults Params
	// FirstLine is the line of Query.File on which Query.Text starts, if not the first.
	FirstLine int
}

// Execute runs a script's statements in order and stops at the first error. It
// calls use for each one that gives rows; a query only runs if use asks for them.
func (s *Session) Execute(ctx context.Context, script Script, use func(*Result) error) error {
	values, err := script.values()
	if err != nil {
		return err
	}
	filters, err := s.readFilters(ctx, script)
	if err != nil {
		return err
	}
	s.announceOlder(ctx, script)

	statements, _ := sqltext.Split(script.Query.Text)
	for i, statement := range statements {
		statement.Line += max(script.FirstLine, 1) - 1
		r := &Result{Query: script.Query, session: s, statement: statement, source: statement.Text, filters: filters}
		hasRows, err := r.start(ctx, values)
		if err != nil {
			return err
		}
		if !hasRows {
			continue
		}
		isLast := i == len(statements)-1
		if err := r.applyFilters(ctx, isLast); err != nil {
			return err
		}
		if err := use(r); err != nil {
			return err
		}
	}
	return nil
}

// start readies a query, and runs any other statement.
func (r *Result) start(ctx context.Context, values Params) (hasRows bool, err error) {
	r.session.dropUnwanted(ctx)
	r.args = argumentsOf(r.source, values)
	// A canned query reads only perfql's tables, and its numbers are numbers.
	if !r.Query.IsCanned() {
		r.traits = r.session.traitsOf(r.source, r.args.forDriver())
		r.keepCodesAsText(ctx, values)
		if err := r.session.prepareWithViews(ctx, r.args.inline(r.source), r.traits); err != nil {
			return false, r.locate(ctx, err, 0)
		}
	}
	if err := r.guardPipe(ctx); err != nil {
		return false, err
	}
	if sqltext.ListsTables(r.source) {
		r.hideOwnTables()
	}
	if sqltext.IsQuery(r.source) {
		return true, nil
	}
	r.session.mayHaveOwnState = true
	if err := r.guardCopy(); err != nil {
		return false, err
	}
	return r.capture(ctx)
}

// Run runs a canned or saved query, given by its name or its file, and returns its last result.
// What Result.Explain has to say goes to the database's Notify.
func (s *Session) Run(ctx context.Context, name string, params Params) (*sql.Rows, error) {
	q, err := queries.Find(name)
	if err != nil {
		return nil, err
	}
	var last *Result
	err = s.Execute(ctx, Script{Query: q, Params: params}, func(r *Result) error {
		if last != nil {
			last.Discard()
		}
		last = r
		return r.Keep(ctx)
	})
	if err != nil {
		return nil, err
	}
	if last == nil {
		return nil, fmt.Errorf("%s has no statement that returns rows", name)
	}
	defer last.Discard()
	remark, err := last.Explain(ctx)
	if err != nil {
		return nil, err
	}
	if remark != "" {
		s.store.Notify(remark)
	}
	return last.Rows(ctx) //nolint:sqlclosecheck // The caller closes them.
}
