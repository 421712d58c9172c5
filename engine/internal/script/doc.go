// Package script runs SQL: statements, parameters, macros and results.
package script
