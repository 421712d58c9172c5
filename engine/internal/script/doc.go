// Package script runs SQL that a user or a canned query has written.
//
// A Session belongs to one database. Execute splits a Script into statements, and takes each through these steps:
//
//  1. Its parameters, which arrive as text, become typed arguments (params.go, arguments.go).
//  2. The canned queries that it calls are defined as temporary macros (macros.go).
//  3. It is refused if it would overwrite the database or use up a pipe (guard.go).
//  4. A query is not run yet, but becomes a Result. Any other statement runs at once,
//     and the rows that it gives, if any, are held in a temporary table (hold.go).
//  5. The filters report, app, run and top are wrapped around the result (filter.go).
//
// A Result is thus a piece of SQL, its source, and not rows. Whoever wants the rows
// as text, as a file or as a count wraps more SQL around the source, and DuckDB
// does the work, so a result need not fit in Go's memory (result.go, write.go).
// Some statements can run only once, such as one that reads a pipe. Their text
// shows that (traits.go), and their rows are held before anything looks at them.
//
// An error points at the line that the user wrote, whatever was wrapped around
// it (sqlerror.go). Explain says what a result leaves out (explain.go, latest.go).
package script
