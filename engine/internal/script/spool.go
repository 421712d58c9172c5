package script

import (
	"context"
	"database/sql/driver"
	"errors"

	"github.com/duckdb/duckdb-go/v2"
)

// SpoolTable is the temporary table that Spool fills.
const SpoolTable = ownPrefix + "spool"

// Spool puts rows that Go holds into a temporary table, so that they take the same path as any result.
// columns defines the table's columns in SQL, and fill calls add for each row.
func (s *Session) Spool(ctx context.Context, columns string, fill func(add func([]any) error) error) error {
	if err := s.store.Exec(ctx, "CREATE OR REPLACE TEMP TABLE "+SpoolTable+" ("+columns+")"); err != nil {
		return err
	}
	var appender *duckdb.Appender
	err := s.store.WithDriver(func(conn *duckdb.Conn) error {
		var err error
		appender, err = duckdb.NewAppender(conn, "temp", "main", SpoolTable)
		return err
	})
	if err != nil {
		return err
	}
	err = fill(func(values []any) error {
		row := make([]driver.Value, len(values))
		for i, value := range values {
			row[i] = value
		}
		return appender.AppendRow(row...)
	})
	return errors.Join(err, appender.Close())
}
