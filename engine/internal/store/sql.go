package store

import (
	"context"
	"database/sql"
)

// Exec runs statements that give no rows. DuckDB must have been started, as Attach and Query do.
func (db *DB) Exec(ctx context.Context, statements string, args ...any) error {
	_, err := db.conn.ExecContext(ctx, statements, args...)
	return err
}

// rollback ends the transaction, if there is one.
func (db *DB) rollback() { _ = db.Exec(context.Background(), "ROLLBACK") }

// Transact runs work in a transaction, which is rolled back if work fails or ctx ends.
func (db *DB) Transact(ctx context.Context, work func() error) error {
	if err := db.Exec(ctx, "BEGIN"); err != nil {
		return err
	}
	err := work()
	if err == nil {
		err = ctx.Err()
	}
	if err == nil {
		// If a commit were interrupted, nobody could tell whether it took place.
		err = db.Exec(context.WithoutCancel(ctx), "COMMIT")
	}
	if err != nil {
		db.rollback()
	}
	return err
}

// NoTransaction is what Transaction returns if none is open.
const NoTransaction = 0

// Transaction returns the number of the transaction that is open.
func (db *DB) Transaction(ctx context.Context) (int64, error) {
	// Outside a transaction, each statement has a number of its own.
	const query = "SELECT current_transaction_id()::BIGINT"
	first, err := db.Integer(ctx, query)
	if err != nil {
		return NoTransaction, err
	}
	second, err := db.Integer(ctx, query)
	if err != nil || first != second {
		return NoTransaction, err
	}
	return first, nil
}

// Query runs SQL as it stands, and defines no macro for it.
func (db *DB) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if err := db.Attach(ctx); err != nil {
		return nil, err
	}
	return db.conn.QueryContext(ctx, query, args...)
}

// Each calls scan for every row of a query.
func (db *DB) Each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := db.Query(ctx, query, args...)
	if err != nil {
		return err
	}
	return ScanAll(rows, scan)
}

// ScanAll calls scan for every row, and closes the rows.
func ScanAll(rows *sql.Rows, scan func(*sql.Rows) error) error {
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Strings returns the first column of a query's rows as text, without the NULLs.
func (db *DB) Strings(ctx context.Context, query string, args ...any) ([]string, error) {
	rows, err := db.Query(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	return ScanStrings(rows)
}

// ScanStrings returns the first column of the rows as text, without the NULLs, and closes the rows.
func ScanStrings(rows *sql.Rows) ([]string, error) {
	var values []string
	err := ScanAll(rows, func(rows *sql.Rows) error {
		var value sql.NullString
		err := rows.Scan(&value)
		if value.Valid {
			values = append(values, value.String)
		}
		return err
	})
	return values, err
}

// Integer returns the one whole number that a query gives.
func (db *DB) Integer(ctx context.Context, query string) (int64, error) {
	var n int64
	err := db.conn.QueryRowContext(ctx, query).Scan(&n)
	return n, err
}

// Count returns the number of rows in a table or a subquery.
func (db *DB) Count(ctx context.Context, source string) (int, error) {
	n, err := db.Integer(ctx, "SELECT count(*) FROM "+source)
	return int(n), err
}

// ExecCount runs a statement, and returns how many rows it changed.
func (db *DB) ExecCount(ctx context.Context, statement string, args ...any) (int, error) {
	result, err := db.conn.ExecContext(ctx, statement, args...)
	if err != nil {
		return 0, err
	}
	n, err := result.RowsAffected()
	return int(n), err
}
