package store

import "context"

// Twin opens a second connection to a database in memory, for another goroutine to read the reports through.
// It sees no temporary object of the first, and nothing that the first has not committed. Close closes both.
func (db *DB) Twin(ctx context.Context) (*DB, error) {
	if err := db.Attach(ctx); err != nil {
		return nil, err
	}
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	db.twin = conn
	return &DB{conn: conn, hasLocal: true}, nil
}
