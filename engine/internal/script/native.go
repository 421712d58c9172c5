package script

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/duckdb/duckdb-go/v2"
	"github.com/duckdb/duckdb-go/v2/mapping"
)

// native is the connection as DuckDB's C API has it. Three things cannot be had through database/sql:
// whether a result is rows or a count of changes, the rows of a statement that DuckDB expands into several,
// and values that have not been turned into Go's types, which cannot hold them all.
type native struct{ conn mapping.Connection }

// run runs a statement, and calls use if it gives rows. Without arguments it is bound only once.
func (n native) run(statement string, args []any, use func(*mapping.Result) error) error {
	var result mapping.Result
	defer mapping.DestroyResult(&result)
	var state mapping.State
	if len(args) == 0 {
		state = mapping.Query(n.conn, statement, &result)
	} else {
		var prepared mapping.PreparedStatement
		defer mapping.DestroyPrepare(&prepared)
		if mapping.Prepare(n.conn, statement, &prepared) == mapping.StateError {
			return &duckdb.Error{Msg: mapping.PrepareError(prepared)}
		}
		if err := bindAll(prepared, args); err != nil {
			return err
		}
		state = mapping.ExecutePrepared(prepared, &result)
	}
	if state == mapping.StateError {
		return &duckdb.Error{Msg: mapping.ResultError(&result)}
	}
	if use == nil || mapping.ResultReturnType(result) != mapping.ResultTypeQueryResult {
		return nil
	}
	return use(&result)
}

func bindAll(prepared mapping.PreparedStatement, args []any) error {
	for _, arg := range args {
		named, _ := arg.(sql.NamedArg)
		var index mapping.IdxT
		if mapping.BindParameterIndex(prepared, &index, named.Name) == mapping.StateError {
			continue // the statement does not use it
		}
		state := mapping.StateError
		switch value := named.Value.(type) {
		case nil:
			state = mapping.BindNull(prepared, index)
		case int64:
			state = mapping.BindInt64(prepared, index, value)
		case float64:
			state = mapping.BindDouble(prepared, index, value)
		case string:
			state = mapping.BindVarcharLength(prepared, index, value, mapping.IdxT(len(value)))
		}
		if state == mapping.StateError {
			return &ParamError{fmt.Sprintf("the parameter %s cannot have the value %q", named.Name, fmt.Sprint(named.Value))}
		}
	}
	return nil
}

// parse returns how many statements DuckDB makes of one. It binds and runs none of them.
func (n native) parse(statement string) (int, error) {
	var extracted mapping.ExtractedStatements
	defer mapping.DestroyExtracted(&extracted)
	count := mapping.ExtractStatements(n.conn, statement, &extracted)
	if message := mapping.ExtractStatementsError(extracted); message != "" {
		return 0, &duckdb.Error{Msg: message}
	}
	return int(count), nil
}

// plan binds a statement and does not run it. DuckDB stops early at a parameter whose type it cannot resolve.
func (n native) plan(statement string) (resolved bool, err error) {
	var prepared mapping.PreparedStatement
	defer mapping.DestroyPrepare(&prepared)
	if mapping.Prepare(n.conn, statement, &prepared) == mapping.StateError {
		return false, &duckdb.Error{Msg: mapping.PrepareError(prepared)}
	}
	return mapping.PreparedStatementColumnType(prepared, 0) != duckdb.TYPE_INVALID, nil
}

// store copies a result into a new temporary table.
func (n native) store(ctx context.Context, result *mapping.Result, table string) error {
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
