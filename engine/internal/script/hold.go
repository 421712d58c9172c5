package script

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/duckdb/duckdb-go/v2"
	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/perfql/perfql/engine/internal/store"
)

// KeptTable is the temporary view of the result on which Keep was last called.
const KeptTable = "_"

// heldTables are the temporary tables that hold results, one for each.
type heldTables struct {
	made int
	kept string // the one that KeptTable shows

	mutex    sync.Mutex // the garbage collector adds to unwanted
	unwanted []string
}

// ownPrefix starts the names of the temporary tables that perfql makes for itself.
const ownPrefix = "_perfql_"

func (h *heldTables) newName() string {
	h.made++
	return fmt.Sprint(ownPrefix, "result_", h.made)
}

// hideOwnTables takes perfql's temporary tables out of a list of tables. DuckDB has no hidden place for them.
func (r *Result) hideOwnTables() {
	r.source = "FROM (\n" + r.source + "\n) WHERE NOT starts_with(name, '" + ownPrefix + "')"
	r.wrapped++
}

func (h *heldTables) release(table string) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.unwanted = append(h.unwanted, table)
}

// dropUnwanted frees the tables that neither a Result nor KeptTable needs.
func (db *Session) dropUnwanted(ctx context.Context) {
	h := &db.state.held
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.unwanted = slices.DeleteFunc(h.unwanted, func(table string) bool {
		return table != h.kept && db.store.Exec(ctx, "DROP TABLE IF EXISTS "+inTemp(table)) == nil
	})
}

func inTemp(table string) string { return "temp.main." + table }

// isHeld reports whether the rows are those of r.table, with no filter since.
func (r *Result) isHeld() bool { return r.source == "FROM "+inTemp(r.table) }

// hold computes the rows, once, into a table of their own.
func (r *Result) hold(ctx context.Context) error {
	if r.isHeld() {
		return nil
	}
	table := r.db.state.held.newName()
	err := r.runNatively(ctx, "CREATE TEMP TABLE "+table+" AS FROM (\n"+r.source+"\n)", nil)
	if store.IsUnstorable(err) && !r.traits.mayReadPipe { // it failed before it ran
		_, err = r.capture(ctx)
		return err
	}
	if err != nil {
		return r.locate(ctx, err, r.wrapped+1)
	}
	return r.adopt(ctx, table)
}

// capture runs the source as it stands, which need not be a query. If it gives rows, they are held.
func (r *Result) capture(ctx context.Context) (hasRows bool, err error) {
	table := r.db.state.held.newName()
	err = r.runNatively(ctx, r.source, func(n native, result *mapping.Result) error {
		hasRows = !isOnlySuccess(result)
		if !hasRows {
			return nil
		}
		return n.store(ctx, result, table)
	})
	if err != nil {
		r.db.state.held.release(table)
		return false, r.locate(ctx, err, r.wrapped)
	}
	if !hasRows {
		return false, nil
	}
	return true, r.adopt(ctx, table)
}

// isOnlySuccess reports whether a result is how DuckDB says that CHECKPOINT or the like has no rows to give.
func isOnlySuccess(result *mapping.Result) bool {
	kind := mapping.ResultStatementType(*result)
	isAction := kind == mapping.StatementTypeCall || kind == mapping.StatementTypePragma
	return isAction && mapping.ColumnCount(result) == 1 && mapping.ColumnName(result, 0) == "Success"
}

// adopt makes a table the result's source, for as long as the result is in use.
func (r *Result) adopt(ctx context.Context, table string) error {
	r.Discard()
	r.table = table
	r.source = "FROM " + inTemp(table)
	r.args = nil
	r.wrapped = 0
	r.columns = nil
	r.traits = traits{}
	runtime.AddCleanup(r, r.db.state.held.release, table)
	r.db.dropUnwanted(ctx)
	var err error
	r.count, err = r.db.store.Count(ctx, inTemp(table))
	r.counted = err == nil
	return err
}

// Keep computes the rows once, and shows them as KeptTable in place of the result kept before.
// They stay as they are whatever is run later, unless a ROLLBACK takes them.
func (r *Result) Keep(ctx context.Context) error {
	if r.kept && r.isHeld() {
		return nil
	}
	if err := r.hold(ctx); err != nil {
		return err
	}
	view := "CREATE OR REPLACE TEMP VIEW " + KeptTable + " AS " + r.source
	err := r.db.store.Exec(ctx, view)
	if store.IsTableInTheWay(err) {
		err = r.db.store.Exec(ctx, "DROP TABLE "+inTemp(KeptTable)+"; "+view)
	}
	if err != nil {
		return r.locate(ctx, err, 0)
	}
	r.kept = true
	r.db.state.held.kept = r.table
	return nil
}

// Discard says that the result will not be used again, so that its rows
// can be freed without waiting for the garbage collector.
func (r *Result) Discard() {
	if r.table != "" {
		r.db.state.held.release(r.table)
	}
}

// SpoolTable is the temporary table that Spool fills.
const SpoolTable = ownPrefix + "spool"

// Spool puts rows that Go holds into a temporary table, so that they take the same path as any result.
func (db *Session) Spool(ctx context.Context, columns string, fill func(add func([]any) error) error) error {
	if err := db.store.Exec(ctx, "CREATE OR REPLACE TEMP TABLE "+SpoolTable+" ("+columns+")"); err != nil {
		return err
	}
	var appender *duckdb.Appender
	err := db.store.WithDriver(func(c *duckdb.Conn) (err error) {
		appender, err = duckdb.NewAppender(c, "temp", "main", SpoolTable)
		return err
	})
	if err != nil {
		return err
	}
	var row []driver.Value
	err = fill(func(values []any) error {
		row = row[:0]
		for _, v := range values {
			row = append(row, v)
		}
		return appender.AppendRow(row...)
	})
	return errors.Join(err, appender.Close())
}
