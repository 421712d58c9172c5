package engine

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/duckdb/duckdb-go/v2"
	"github.com/duckdb/duckdb-go/v2/mapping"
)

// native is the connection as DuckDB's C API has it. Three things cannot be had through database/sql:
// whether a result is rows or a count of changes, the rows of a statement that DuckDB expands into several,
// and values that have not been turned into Go's types, which cannot hold them all.
type native struct{ conn mapping.Connection }

// natively calls work with the connection, and interrupts DuckDB if ctx ends meanwhile.
func (db *DB) natively(ctx context.Context, work func(native) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return db.conn.Raw(func(driverConn any) error {
		// The driver publishes the C API, but not the handle of a connection.
		field := reflect.ValueOf(driverConn).Elem().FieldByName("conn")
		if !field.IsValid() || field.Type() != reflect.TypeFor[mapping.Connection]() {
			return errors.New("this version of the DuckDB driver is not supported")
		}
		n := native{mapping.Connection{Ptr: field.FieldByName("Ptr").UnsafePointer()}}
		defer n.interruptOn(ctx)()
		return work(n)
	})
}

// interruptOn interrupts DuckDB from the end of ctx until stop is called.
// Once is not enough, since each statement that starts clears the request.
func (n native) interruptOn(ctx context.Context) (stop func()) {
	finished := make(chan struct{})
	stopped := make(chan struct{})
	forget := context.AfterFunc(ctx, func() {
		defer close(stopped)
		for {
			mapping.Interrupt(n.conn)
			select {
			case <-finished:
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
	})
	return func() {
		close(finished)
		if !forget() {
			<-stopped
		}
	}
}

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
