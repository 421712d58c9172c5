package script

import (
	"context"

	"github.com/perfql/perfql/internal/sqltext"
)

// guardPipe refuses a PIVOT or SUMMARIZE that would use up a pipe in looking for its columns.
func (r *Result) guardPipe(ctx context.Context) error {
	const remedy = "put the input into a table first: CREATE TEMP TABLE t AS FROM ..."
	if !r.traits.namesPipe {
		return nil
	}
	if r.traits.summarizes {
		return r.errorAtStart("SUMMARIZE reads its input twice, and a pipe can be read once; " + remedy)
	}
	if !r.traits.pivots {
		return nil
	}
	// DuckDB expands a PIVOT into several statements if it must first find the columns.
	count, err := r.parse(ctx, r.source)
	if err != nil {
		return r.locate(ctx, err, 0)
	}
	if count > 1 {
		return r.errorAtStart("this PIVOT reads its input twice, and a pipe can be read once; " +
			"list its columns with IN, or " + remedy)
	}
	return nil
}

// guardCopy refuses a COPY onto the database file, which DuckDB would overwrite even if it is open read-only.
func (r *Result) guardCopy() error {
	db := r.session.store
	for _, path := range sqltext.CopyTargets(r.args.inline(r.source)) {
		if db.IsDatabase(path) {
			return db.CheckOutput(path)
		}
	}
	return nil
}
