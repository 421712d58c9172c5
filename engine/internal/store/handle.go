package store

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/duckdb/duckdb-go/v2"
	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/perfql/perfql/engine/internal/bulk"
	"github.com/perfql/perfql/schema"
)

// interruptOn interrupts DuckDB from the end of ctx until stop is called.
// Once is not enough, since each statement that starts clears the request.
func interruptOn(ctx context.Context, handle mapping.Connection) (stop func()) {
	finished := make(chan struct{})
	stopped := make(chan struct{})
	forget := context.AfterFunc(ctx, func() {
		defer close(stopped)
		for {
			mapping.Interrupt(handle)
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

// WithDriver calls work with the driver's own connection.
func (db *DB) WithDriver(work func(*duckdb.Conn) error) error {
	return db.conn.Raw(func(driverConn any) error {
		conn, ok := driverConn.(*duckdb.Conn)
		if !ok {
			return errUnknownDriver
		}
		return work(conn)
	})
}

var errUnknownDriver = errors.New("this version of the DuckDB driver is not supported; use the one in perfql's go.mod")

// handleOf returns the connection as DuckDB's C API has it. The driver publishes
// that API but not the handle, and a second connection could not share the transaction.
func handleOf(conn *duckdb.Conn) (mapping.Connection, error) {
	field := reflect.ValueOf(conn).Elem().FieldByName("conn")
	if !field.IsValid() || field.Type() != reflect.TypeFor[mapping.Connection]() {
		return mapping.Connection{}, errUnknownDriver
	}
	return mapping.Connection{Ptr: field.FieldByName("Ptr").UnsafePointer()}, nil
}

// WithHandle calls work with the C API's connection, and interrupts DuckDB if ctx ends meanwhile.
func (db *DB) WithHandle(ctx context.Context, work func(mapping.Connection) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return db.WithDriver(func(conn *duckdb.Conn) error {
		handle, err := handleOf(conn)
		if err != nil {
			return err
		}
		stop := interruptOn(ctx, handle)
		defer stop()
		return work(handle)
	})
}

// execAll runs many statements without parameters. The driver would prepare each one first, which costs as much again.
func (db *DB) execAll(ctx context.Context, statements string) error {
	return db.WithHandle(ctx, func(handle mapping.Connection) error {
		var result mapping.Result
		defer mapping.DestroyResult(&result)
		state := mapping.Query(handle, statements, &result)
		if state == mapping.StateError {
			return cmp.Or[error](ctx.Err(), &duckdb.Error{Msg: mapping.ResultError(&result)})
		}
		return nil
	})
}

// NewWriter returns a writer that appends to a table of a catalog, within the open transaction.
func (db *DB) NewWriter(catalog string, table *schema.Table) (*bulk.Writer, error) {
	var writer *bulk.Writer
	err := db.WithDriver(func(conn *duckdb.Conn) error {
		handle, err := handleOf(conn)
		if err != nil {
			return err
		}
		writer, err = bulk.New(handle, catalog, table)
		return err
	})
	return writer, err
}
