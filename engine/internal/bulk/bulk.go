// Package bulk appends rows of the schema's types to DuckDB, a column at a time.
//
// The driver's Appender makes a C call and boxes a value for every cell. This
// package reads the rows' fields by their offsets and writes straight into
// DuckDB's vectors, in the layout that duckdb.h documents, through the driver's
// own bindings to the C API. BenchmarkAppend shows what that gains, and
// TestWriterAgreesWithTheDriver checks that both store the same.
//
// A Writer fills one chunk, which is a vector for each column, and hands it to
// DuckDB's appender when it is full. DuckDB copies it, and the chunk is used again.
package bulk

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/perfql/perfql/schema"
)

// Writer appends to one table, within the connection's transaction.
type Writer struct {
	appender mapping.Appender
	types    []mapping.LogicalType
	columns  []column
	// keyColumns is how many of the columns, from the first, are the table's key.
	keyColumns int

	// chunk has room for capacity rows, of which rows are filled. Its long strings are in strings.
	chunk    mapping.DataChunk
	capacity int
	rows     int
	strings  arena

	chunksSent int
}

// chunksPerFlush bounds memory. Left to itself, the appender would hold a hundred chunks.
const chunksPerFlush = 8

// New returns a Writer for a table in a catalog. Columns that the user has added get their defaults.
func New(conn mapping.Connection, catalog string, table *schema.Table) (*Writer, error) {
	w := &Writer{keyColumns: len(table.Key), capacity: int(mapping.VectorSize())}
	if err := w.openAppender(conn, catalog, table); err != nil {
		mapping.AppenderDestroy(&w.appender)
		return nil, err
	}
	for _, c := range table.Columns() {
		w.columns = append(w.columns, column{Column: c})
		w.types = append(w.types, logicalType(c.Type))
	}
	w.chunk = mapping.CreateDataChunk(w.types)
	w.startChunk()
	return w, nil
}

func (w *Writer) openAppender(conn mapping.Connection, catalog string, table *schema.Table) error {
	state := mapping.AppenderCreateExt(conn, catalog, "main", table.Name, &w.appender)
	if err := w.check(state); err != nil {
		return err
	}
	for _, c := range table.Columns() {
		state := mapping.AppenderAddColumn(w.appender, c.Name)
		if err := w.check(state); err != nil {
			return fmt.Errorf("%s.%s: %w", table.Name, c.Name, err)
		}
	}
	return nil
}

// logicalType returns DuckDB's type for a column, which the caller destroys.
func logicalType(t schema.Type) mapping.LogicalType {
	switch t {
	case schema.Double:
		return mapping.CreateLogicalType(mapping.TypeDouble)
	case schema.BigInt:
		return mapping.CreateLogicalType(mapping.TypeBigInt)
	case schema.Boolean:
		return mapping.CreateLogicalType(mapping.TypeBoolean)
	case schema.Timestamp:
		return mapping.CreateLogicalType(mapping.TypeTimestamp)
	case schema.TextMap:
		return mapType(schema.Text)
	case schema.DoubleMap:
		return mapType(schema.Double)
	case schema.TextList:
		return listType(schema.Text)
	case schema.BigIntList:
		return listType(schema.BigInt)
	case schema.Text:
		return mapping.CreateLogicalType(mapping.TypeVarchar)
	}
	panic("bulk: no code for columns of type " + string(t))
}

func listType(elementType schema.Type) mapping.LogicalType {
	element := logicalType(elementType)
	defer mapping.DestroyLogicalType(&element)
	return mapping.CreateListType(element)
}

func mapType(valueType schema.Type) mapping.LogicalType {
	key := logicalType(schema.Text)
	defer mapping.DestroyLogicalType(&key)
	value := logicalType(valueType)
	defer mapping.DestroyLogicalType(&value)
	return mapping.CreateMapType(key, value)
}

func (w *Writer) check(state mapping.State) error {
	if state == mapping.StateSuccess {
		return nil
	}
	return errors.New(mapping.AppenderError(w.appender))
}

func (w *Writer) startChunk() {
	for i := range w.columns {
		w.columns[i].start(mapping.DataChunkGetVector(w.chunk, mapping.IdxT(i)))
	}
	w.rows = 0
	w.strings.reset()
}

// Append adds a slice of the table's row type. key is the rows' app, report and run.
func (w *Writer) Append(key [3]string, rows reflect.Value) error {
	for done := 0; done < rows.Len(); {
		from := rowSpan{
			first:  rows.Index(done).Addr().UnsafePointer(),
			stride: rows.Type().Elem().Size(),
			count:  min(rows.Len()-done, w.capacity-w.rows),
		}
		for i := range w.columns {
			if i < w.keyColumns {
				w.columns[i].fill(w.rows, from.count, key[i], &w.strings)
			} else {
				w.columns[i].write(w.rows, from, &w.strings)
			}
		}
		done += from.count
		w.rows += from.count
		if err := w.sendIfFull(); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) sendIfFull() error {
	if w.rows < w.capacity {
		return nil
	}
	w.chunksSent++
	if w.chunksSent%chunksPerFlush == 0 {
		return w.Flush()
	}
	return w.send()
}

// send hands the chunk to the appender, which copies it.
func (w *Writer) send() error {
	for i := range w.columns {
		w.columns[i].finish()
	}
	mapping.DataChunkSetSize(w.chunk, mapping.IdxT(w.rows))
	err := w.check(mapping.AppendDataChunk(w.appender, w.chunk))
	mapping.DataChunkReset(w.chunk)
	w.startChunk()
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
	w.strings.pins.Unpin()
}
