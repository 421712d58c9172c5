package schema

import (
	"database/sql"
	"database/sql/driver"
)

// Scan reads a value of a query's result.
func (n *Null[T]) Scan(value any) error { return (*sql.Null[T])(n).Scan(value) }

// Value makes n an argument of a query.
func (n Null[T]) Value() (driver.Value, error) { return sql.Null[T](n).Value() }
