// Package instance starts DuckDB, in memory and with perfql's settings.
//
// It imports nothing of perfql's, so that a program can start DuckDB before its other packages are initialised.
package instance

import (
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/duckdb/duckdb-go/v2"
)

// prepared returns the instance that Prepare has begun to start. It is nil once that is taken.
var prepared atomic.Pointer[func() (*duckdb.Connector, error)]

// Prepare starts an instance in the background, for the next call of New.
func Prepare() {
	startOnce := sync.OnceValues(start)
	prepared.Store(&startOnce)
	go startOnce() //nolint:errcheck // New returns the error.
}

// New returns an instance that nobody else has.
func New() (*duckdb.Connector, error) {
	if wait := prepared.Swap(nil); wait != nil {
		return (*wait)()
	}
	return start()
}

func start() (*duckdb.Connector, error) {
	// A file is attached and never opened by its path: the driver takes the path
	// for a URL, and silently drops the options after a # in it.
	settings := url.Values{
		"autoinstall_known_extensions": {"false"},
		"autoload_known_extensions":    {"false"},
		"write_buffer_row_group_count": {"1"},
		"temp_directory":               {filepath.Join(os.TempDir(), "perfql-"+rand.Text())},
	}
	return duckdb.NewConnector("?"+settings.Encode(), nil)
}
