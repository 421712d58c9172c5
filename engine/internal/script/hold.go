package script

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/perfql/perfql/engine/internal/store"
)

// KeptTable is the temporary view of the result on which Keep was last called.
const KeptTable = "_"

// ownPrefix starts the names of the temporary tables that perfql makes for itself.
const ownPrefix = "_perfql_"

// heldTables are the temporary tables that hold results, one for each.
type heldTables struct {
	made int
	// kept is the table that KeptTable shows.
	kept string

	// mutex guards unwanted, to which the garbage collector adds.
	mutex    sync.Mutex
	unwanted []string
}

func (h *heldTables) newName() string {
	h.made++
	return fmt.Sprint(ownPrefix, "result_", h.made)
}

// release marks a table as one that no Result needs.
func (h *heldTables) release(table string) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.unwanted = append(h.unwanted, table)
}

// dropUnwanted frees the tables that neither a Result nor KeptTable needs.
// One that cannot be dropped now, as in an aborted transaction, waits for the next call.
func (s *Session) dropUnwanted(ctx context.Context) {
	s.held.mutex.Lock()
	defer s.held.mutex.Unlock()
	var remaining []string
	for _, table := range s.held.unwanted {
		if table == s.held.kept {
			remaining = append(remaining, table)
			continue
		}
		if err := s.store.Exec(ctx, "DROP TABLE IF EXISTS "+inTemp(table)); err != nil {
			remaining = append(remaining, table)
		}
	}
	s.held.unwanted = remaining
}

func inTemp(table string) string { return "temp.main." + table }

// hideOwnTables takes perfql's temporary tables out of a list of tables. DuckDB has no hidden place for them.
func (r *Result) hideOwnTables() {
	r.wrap("FROM ", " WHERE NOT starts_with(name, '"+ownPrefix+"')")
}

// isHeld reports whether the rows are those of r.table, with no filter since.
func (r *Result) isHeld() bool { return r.source == "FROM "+inTemp(r.table) }

func (r *Result) holdIfRunsOnce(ctx context.Context) error {
	if !r.traits.runsOnce() {
		return nil
	}
	return r.hold(ctx)
}

// hold computes the rows of a query, once, into a table of their own.
func (r *Result) hold(ctx context.Context) error {
	if r.isHeld() {
		return nil
	}
	table := r.session.held.newName()
	err := r.runNatively(ctx, r.enclosed("CREATE TEMP TABLE "+table+" AS FROM ", ""), nil)
	if store.IsUnstorable(err) && !r.traits.mayReadPipe {
		// DuckDB refuses such a type before it runs the query, and capture holds it as text.
		_, err = r.capture(ctx)
		return err
	}
	if err != nil {
		return r.locate(ctx, err, r.linesBefore+1)
	}
	return r.adopt(ctx, table)
}

// capture runs the source as it stands, which need not be a query. If it gives rows, they are held.
func (r *Result) capture(ctx context.Context) (hasRows bool, err error) {
	table := r.session.held.newName()
	err = r.runNatively(ctx, r.source, func(n native, result *mapping.Result) error {
		if isOnlySuccess(result) {
			return nil
		}
		hasRows = true
		return n.copyToTable(ctx, result, table)
	})
	if err != nil {
		r.session.held.release(table)
		return false, r.locate(ctx, err, r.linesBefore)
	}
	if !hasRows {
		return false, nil
	}
	return true, r.adopt(ctx, table)
}

// runNatively runs SQL that has the result's source in it. If it gives rows, it calls use, which may be nil.
func (r *Result) runNatively(ctx context.Context, statement string, use nativeRowsFunc) error {
	return r.run(ctx, statement, func(statement string, args arguments) error {
		return r.session.natively(ctx, func(n native) error { return n.run(statement, args, use) })
	})
}

// adopt makes a table the result's source, for as long as the result is in use.
func (r *Result) adopt(ctx context.Context, table string) error {
	r.Discard()
	r.table = table
	r.source = "FROM " + inTemp(table)
	r.args = nil
	r.linesBefore = 0
	r.columns = nil
	r.traits = traits{}
	runtime.AddCleanup(r, r.session.held.release, table)
	r.session.dropUnwanted(ctx)

	count, err := r.session.store.Count(ctx, inTemp(table))
	r.count = count
	r.isCounted = err == nil
	return err
}

// Keep computes the rows once, and shows them as KeptTable in place of the result kept before.
// They stay as they are whatever is run later, unless a ROLLBACK takes them.
func (r *Result) Keep(ctx context.Context) error {
	if r.isKept && r.isHeld() {
		return nil
	}
	if err := r.hold(ctx); err != nil {
		return err
	}
	db := r.session.store
	createView := "CREATE OR REPLACE TEMP VIEW " + KeptTable + " AS " + r.source
	err := db.Exec(ctx, createView)
	if store.IsTableInTheWay(err) {
		err = db.Exec(ctx, "DROP TABLE "+inTemp(KeptTable)+"; "+createView)
	}
	if err != nil {
		return r.locate(ctx, err, 0)
	}
	r.isKept = true
	r.session.held.kept = r.table
	return nil
}

// Table computes the rows once, and returns the table that holds them until the result is discarded.
func (r *Result) Table(ctx context.Context) (string, error) {
	err := r.hold(ctx)
	return inTemp(r.table), err
}

// Discard says that the result will not be used again, so that its rows
// can be freed without waiting for the garbage collector.
func (r *Result) Discard() {
	if r.table != "" {
		r.session.held.release(r.table)
	}
}
