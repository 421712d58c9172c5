// Package headstart starts DuckDB on another core while Go initialises the rest of a program that imports it.
//
// Go initialises a package as soon as its imports allow, in the order of their paths. So this one
// comes before the readers and their libraries, which take half as long as DuckDB does to start.
package headstart

import "github.com/perfql/perfql/internal/instance"

func init() {
	instance.Prepare()
}
