package engine

import (
	"context"
	"database/sql"
	"io"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/stacks"
	"github.com/perfql/perfql/queries"
)

// Result is the rows of one statement. They are computed when they are asked
// for, each time, unless Keep has been called or the statement can run only once.
type Result struct {
	// Query is the query or plain SQL that the statement is from.
	Query *queries.Query

	rows *script.Result
}

func publicResult(r *script.Result) *Result { return &Result{Query: r.Query, rows: r} }

// Column is a column of a result. Type is DuckDB's name for it.
type Column struct{ Name, Type string }

// IsFloat reports whether the column holds floating-point numbers.
func (c Column) IsFloat() bool {
	return script.Column(c).IsFloat()
}

// IsNumber reports whether the column holds numbers of any type.
func (c Column) IsNumber() bool {
	return script.Column(c).IsNumber()
}

// Rows runs the statement.
func (r *Result) Rows(ctx context.Context) (*sql.Rows, error) {
	rows, err := r.rows.Rows(ctx)
	return rows, publicError(err)
}

// Columns describes the result without computing it, unless the statement can run only once.
func (r *Result) Columns(ctx context.Context) ([]Column, error) {
	described, err := r.rows.Columns(ctx)
	var columns []Column
	for _, c := range described {
		columns = append(columns, Column(c))
	}
	return columns, publicError(err)
}

// Count returns how many rows the result has. It keeps the result, unless Write has counted them.
func (r *Result) Count(ctx context.Context) (n int, err error) {
	n, err = r.rows.Count(ctx)
	return n, publicError(err)
}

// Text keeps the result, and calls use for n rows from offset on, with each
// value as DuckDB prints it. The slice is reused.
func (r *Result) Text(ctx context.Context, offset, n int, use func([]sql.NullString) error) error {
	return publicError(r.rows.Text(ctx, offset, n, use))
}

// KeptTable is the temporary view of the result on which Keep was last called.
const KeptTable = "_"

// Keep computes the rows once, and shows them as KeptTable in place of the result kept before.
// They stay as they are whatever is run later, unless a ROLLBACK takes them.
func (r *Result) Keep(ctx context.Context) error {
	return publicError(r.rows.Keep(ctx))
}

// Discard says that the result will not be used again, so that its rows
// can be freed without waiting for the garbage collector.
func (r *Result) Discard() {
	r.rows.Discard()
}

// Explain says which reports lack what the query needs, or what it means that there are no rows,
// and how many older versions were left out. It returns "" if there is nothing to say.
func (r *Result) Explain(ctx context.Context) (string, error) {
	remark, err := r.rows.Explain(ctx)
	return remark, publicError(err)
}

// Format is a file format for programs.
type Format string

// The formats.
const (
	CSV     Format = "csv"
	TSV     Format = "tsv"
	JSON    Format = "json"
	JSONL   Format = "jsonl"
	Parquet Format = "parquet"
	// Folded and Pprof hold the call paths of one run. A result needs the columns stack, and cost or coverage_pct.
	Folded Format = "folded"
	Pprof  Format = "pprof"
)

// WriteOptions says how to write rows.
type WriteOptions struct {
	Format Format
	// Raw leaves out the ' before CSV and TSV text that a spreadsheet would run as a formula.
	Raw bool
	// NoHeader and Null are for CSV and TSV: no line of names, and the text for NULL.
	NoHeader bool
	Null     string
}

// Write writes the result to w. Except for Folded and Pprof, DuckDB does the writing, so the rows never
// gather in Go's memory, however many there are.
func (r *Result) Write(ctx context.Context, w io.Writer, o WriteOptions) error {
	options := script.WriteOptions{Format: script.Format(o.Format), Raw: o.Raw, NoHeader: o.NoHeader, Null: o.Null}
	if stacks.Writes(options.Format) {
		return publicError(stacks.WriteResult(ctx, r.rows, w, options.Format))
	}
	return publicError(r.rows.Write(ctx, w, options))
}
