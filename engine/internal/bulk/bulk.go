// Package bulk appends rows of the schema's types to DuckDB, a column at a time.
//
// The driver's Appender makes a C call and boxes a value for every cell, and
// manages a few hundred thousand rows a second. This writes straight into
// DuckDB's vectors, in the layout that duckdb.h documents, through the driver's
// own bindings to the C API.
package bulk

import (
	"errors"
	"reflect"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/perfql/perfql/schema"
)

// Writer appends to one table, within the connection's transaction.
type Writer struct {
	appender mapping.Appender
	chunk    mapping.DataChunk
	types    []mapping.LogicalType
	keys     int // how many of the columns are the key
	columns  []column
	rows     int // in the chunk
	capacity int
	chunks   int // filled so far
	text     arena
}

// New returns a Writer for a table in a catalog. Columns that the user has added get their defaults.
func New(c mapping.Connection, catalog string, table *schema.Table) (*Writer, error) {
	var err error
	w := &Writer{keys: len(table.Key), capacity: int(mapping.VectorSize())}
	if err := w.check(mapping.AppenderCreateExt(c, catalog, "main", table.Name, &w.appender)); err != nil {
		mapping.AppenderDestroy(&w.appender)
		return nil, err
	}
	for _, c := range table.Columns() {
		w.columns, w.types = append(w.columns, column{Column: c}), append(w.types, logicalType(c.Type))
		if err == nil {
			err = w.check(mapping.AppenderAddColumn(w.appender, c.Name))
		}
	}
	w.chunk = mapping.CreateDataChunk(w.types)
	if w.start(); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func logicalType(t schema.Type) mapping.LogicalType {
	if t != schema.TextMap && t != schema.DoubleMap {
		return mapping.CreateLogicalType(map[schema.Type]mapping.Type{
			schema.Text: mapping.TypeVarchar, schema.Double: mapping.TypeDouble, schema.BigInt: mapping.TypeBigInt,
			schema.Boolean: mapping.TypeBoolean, schema.Timestamp: mapping.TypeTimestamp,
		}[t])
	}
	valueType := schema.Text
	if t == schema.DoubleMap {
		valueType = schema.Double
	}
	key, value := logicalType(schema.Text), logicalType(valueType)
	defer mapping.DestroyLogicalType(&key)
	defer mapping.DestroyLogicalType(&value)
	return mapping.CreateMapType(key, value)
}

func (w *Writer) check(state mapping.State) error {
	if state == mapping.StateSuccess {
		return nil
	}
	return errors.New(mapping.AppenderError(w.appender))
}

func (w *Writer) start() {
	for i := range w.columns {
		w.columns[i].start(mapping.DataChunkGetVector(w.chunk, mapping.IdxT(i)))
	}
	w.rows = 0
	w.text.reset()
}

// Append adds a slice of the table's row type. key is the rows' app, report and run.
func (w *Writer) Append(key [3]string, rows reflect.Value) error {
	for done := 0; done < rows.Len(); {
		n := min(rows.Len()-done, w.capacity-w.rows)
		from := cells{rows.Index(done).Addr().UnsafePointer(), rows.Type().Elem().Size(), n}
		for i := range w.columns {
			if c := &w.columns[i]; i < w.keys {
				c.fill(w.rows, n, key[i], &w.text)
			} else {
				c.write(w.rows, from, &w.text)
			}
		}
		if done, w.rows = done+n, w.rows+n; w.rows == w.capacity {
			// Left to itself, the appender would hold a hundred chunks.
			const held = 8
			send := w.send
			if w.chunks++; w.chunks%held == 0 {
				send = w.Flush
			}
			if err := send(); err != nil {
				return err
			}
		}
	}
	return nil
}

// send hands the chunk to the appender, which copies it.
func (w *Writer) send() error {
	for i := range w.columns {
		w.columns[i].finish()
	}
	mapping.DataChunkSetSize(w.chunk, mapping.IdxT(w.rows))
	err := w.check(mapping.AppendDataChunk(w.appender, w.chunk))
	mapping.DataChunkReset(w.chunk)
	w.start()
	return err
}

// Flush puts everything appended so far into the table.
func (w *Writer) Flush() error {
	if w.rows > 0 {
		if err := w.send(); err != nil {
			return err
		}
	}
	return w.check(mapping.AppenderFlush(w.appender))
}

// Close frees the writer. Rows that were not flushed are dropped: left to
// itself, the appender would commit them after a rollback.
func (w *Writer) Close() {
	mapping.AppenderClear(w.appender)
	mapping.AppenderDestroy(&w.appender)
	mapping.DestroyDataChunk(&w.chunk)
	for i := range w.types {
		mapping.DestroyLogicalType(&w.types[i])
	}
	w.text.pins.Unpin()
}
