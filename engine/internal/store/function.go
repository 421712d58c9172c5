package store

import "github.com/duckdb/duckdb-go/v2"

// DefineFunction lets SQL call a function of Go. Like a macro, it is lost if its transaction is rolled back.
func (db *DB) DefineFunction(name string, function duckdb.ScalarFunc) error {
	return duckdb.RegisterScalarUDF(db.conn, name, function)
}
