// Package store owns the DuckDB connection and the database file.
//
// DuckDB always runs in memory, on one connection. The file, if there is one,
// is attached to it as a second catalog, so perfql's tables can be in two
// places: Stored, in the file, and Local, in memory. A report that must not go
// into the file goes to Local, and temporary views then show both as one.
//
// The file is locked for as long as it is attached, shared by readers or held
// by one writer (lock.go). Release detaches it, and the next query attaches it
// again (file.go). A new file appears whole or not at all (create.go). Every
// commit goes straight into the file, and a write-ahead log that belongs to
// another state of the file is never applied (wal.go, stalelog.go). The tables
// follow package schema (tables.go), and a file says which format it has (format.go).
//
// The package runs SQL as it stands (sql.go): parameters and macros belong to package script.
// It has the only access to the driver's C handle (handle.go), and the only
// code that reads the text of DuckDB's errors (errors.go).
package store
