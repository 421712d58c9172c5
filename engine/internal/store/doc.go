// Package store owns the DuckDB connection and the database file.
package store
