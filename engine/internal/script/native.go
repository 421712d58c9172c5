package script

import (
	"context"
	"database/sql/driver"
	"fmt"

	"github.com/duckdb/duckdb-go/v2"
	"github.com/duckdb/duckdb-go/v2/mapping"
)

// native is the connection as DuckDB's C API has it. Three things cannot be had through database/sql:
// whether a result is rows or a count of changes, the rows of a statement that DuckDB expands into several,
// and values that have not been turned into Go's types, which cannot hold them all.
type native struct{ conn mapping.Connection }

// A nativeRowsFunc uses the rows of a statement, which are freed when it returns.
type nativeRowsFunc func(native, *mapping.Result) error

// natively calls work with the connection, and interrupts DuckDB if ctx ends meanwhile.
func (s *Session) natively(ctx context.Context, work func(native) error) error {
	return s.store.WithHandle(ctx, func(handle mapping.Connection) error { return work(native{conn: handle}) })
}

// run runs a statement. If that gives rows it calls use, which may be nil.
func (n native) run(statement string, args arguments, use nativeRowsFunc) error {
	var result mapping.Result
	defer mapping.DestroyResult(&result)
	var state mapping.State
	if len(args) == 0 {
		// A prepared statement would be bound twice, which a pipe does not survive.
		state = mapping.Query(n.conn, statement, &result)
	} else {
		prepared, err := n.prepare(statement)
		defer mapping.DestroyPrepare(prepared)
		if err != nil {
			return err
		}
		if err := bindAll(*prepared, args); err != nil {
			return err
		}
		state = mapping.ExecutePrepared(*prepared, &result)
	}
	if state == mapping.StateError {
		return &duckdb.Error{Msg: mapping.ResultError(&result)}
	}
	if use == nil || mapping.ResultReturnType(result) != mapping.ResultTypeQueryResult {
		return nil
	}
	return use(n, &result)
}

// prepare returns a statement that must be destroyed even if there is an error.
func (n native) prepare(statement string) (*mapping.PreparedStatement, error) {
	prepared := new(mapping.PreparedStatement)
	state := mapping.Prepare(n.conn, statement, prepared)
	if state == mapping.StateError {
		return prepared, &duckdb.Error{Msg: mapping.PrepareError(*prepared)}
	}
	return prepared, nil
}

// bindAll binds those of the arguments that the statement uses.
func bindAll(prepared mapping.PreparedStatement, args arguments) error {
	for _, arg := range args {
		var index mapping.IdxT
		state := mapping.BindParameterIndex(prepared, &index, arg.Name)
		if state == mapping.StateError {
			continue
		}
		state = bindValue(prepared, index, arg.Value)
		if state == mapping.StateError {
			return paramErrorf("the parameter %s cannot have the value %q", arg.Name, fmt.Sprint(arg.Value))
		}
	}
	return nil
}

func bindValue(prepared mapping.PreparedStatement, index mapping.IdxT, value driver.Value) mapping.State {
	switch v := value.(type) {
	case nil:
		return mapping.BindNull(prepared, index)
	case int64:
		return mapping.BindInt64(prepared, index, v)
	case float64:
		return mapping.BindDouble(prepared, index, v)
	case string:
		return mapping.BindVarcharLength(prepared, index, v, mapping.IdxT(len(v)))
	}
	return mapping.StateError
}

// parse returns how many statements DuckDB makes of one. It binds and runs none of them.
func (r *Result) parse(ctx context.Context, statement string) (int, error) {
	statement, _ = r.bind(statement)
	count := 0
	err := r.session.natively(ctx, func(n native) error {
		var extracted mapping.ExtractedStatements
		defer mapping.DestroyExtracted(&extracted)
		count = int(mapping.ExtractStatements(n.conn, statement, &extracted))
		if message := mapping.ExtractStatementsError(extracted); message != "" {
			return &duckdb.Error{Msg: message}
		}
		return nil
	})
	return count, err
}

// plan binds a statement and does not run it. DuckDB stops early at a parameter whose type it cannot resolve.
func (n native) plan(statement string) (isComplete bool, err error) {
	prepared, err := n.prepare(statement)
	defer mapping.DestroyPrepare(prepared)
	if err != nil {
		return false, err
	}
	return mapping.PreparedStatementColumnType(*prepared, 0) != duckdb.TYPE_INVALID, nil
}

// isOnlySuccess reports whether a result is how DuckDB says that CHECKPOINT or the like has no rows to give.
func isOnlySuccess(result *mapping.Result) bool {
	kind := mapping.ResultStatementType(*result)
	isAction := kind == mapping.StatementTypeCall || kind == mapping.StatementTypePragma
	return isAction && mapping.ColumnCount(result) == 1 && mapping.ColumnName(result, 0) == "Success"
}

// copyToTable copies a result into a new temporary table.
func (n native) copyToTable(ctx context.Context, result *mapping.Result, table string) error {
	if err := n.run("CREATE TEMP TABLE "+table+" AS "+emptyLike(result), nil, nil); err != nil {
		return err
	}
	var appender mapping.Appender
	defer mapping.AppenderDestroy(&appender)
	state := mapping.AppenderCreateExt(n.conn, "temp", "main", table, &appender)
	for state != mapping.StateError && ctx.Err() == nil {
		chunk := mapping.FetchChunk(*result)
		if chunk.Ptr == nil {
			state = mapping.AppenderClose(appender)
			break
		}
		state = mapping.AppendDataChunk(appender, chunk)
		mapping.DestroyDataChunk(&chunk)
	}
	if state == mapping.StateError {
		return &duckdb.Error{Msg: mapping.AppenderError(appender)}
	}
	return ctx.Err()
}
