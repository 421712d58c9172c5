package script

import (
	"cmp"
	"context"
	"slices"

	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

// connState is what the statements so far have left on the connection.
type connState struct {
	// macros has the transaction in which each was defined, or 0 if no rollback can take it.
	macros map[string]int64
	held   heldTables
	// defined has the traits of the views, macros and prepared statements made here.
	defined traits

	mayBeInTransaction bool
	mayBeUnordered     bool // a statement has named orderSetting
	hasOtherDatabase   bool
}

// catalogReaders are the words by which a statement can come to see comments.
var catalogReaders = []string{"duckdb_columns", "duckdb_tables", "information_schema", "pg_description", "database"}

// prepare makes ready what a statement may need. Macros and comments take
// longer to define than most queries take to run, so each waits until it is named.
// Macros are temporary: they follow the program, and never go into a file.
func (db *Session) prepare(ctx context.Context, statement string) error {
	if err := db.store.Attach(ctx); err != nil {
		return err
	}
	var previous sqltext.Token
	for t := range sqltext.Code(statement) {
		var err error
		switch name := t.Identifier(); {
		case t.Is("(") && previous.Identifier() != "":
			err = db.define(ctx, previous.Identifier())
		case name == "duckdb_functions":
			err = db.defineAll(ctx)
		case name == orderSetting:
			db.state.mayBeUnordered = true
		case name == "attach", name == "import":
			db.state.hasOtherDatabase = true
		case previous.Is("drop") && (name == "macro" || name == "function"):
			clear(db.state.macros)
		case previous.Text == "" && (name == "begin" || name == "start"):
			db.state.mayBeInTransaction = true
		case slices.Contains(catalogReaders, name):
			db.store.CommentLocal(ctx)
		}
		if err != nil {
			return err
		}
		previous = t
	}
	return nil
}

// prepareStored defines all macros if a statement reaches one through a view or macro that a file holds.
// Listing those takes DuckDB longer than most queries, so it is asked to plan the statement, without running it.
func (db *Session) prepareStored(ctx context.Context, statement string, t traits) error {
	if err := db.prepare(ctx, statement); err != nil {
		return err
	}
	if !db.store.HasFile() && !db.state.hasOtherDatabase {
		return nil
	}
	inDoubt := t.bindsOnce()
	if !inDoubt {
		err := db.natively(ctx, func(n native) error {
			resolved, err := n.plan(statement)
			inDoubt = store.IsMissingFunction(err) || err == nil && !resolved
			return nil
		})
		if err != nil {
			return err
		}
	}
	if inDoubt {
		_ = db.defineAll(ctx) // a statement that needs the one that failed says so itself
	}
	return nil
}

func (db *Session) define(ctx context.Context, macro string) error {
	definedIn, known := db.state.macros[macro]
	if known && definedIn == 0 {
		return nil
	}
	q := queries.ForMacro(macro)
	if q == nil {
		db.state.macros[macro] = 0
		return nil
	}
	transaction, err := db.transaction(ctx)
	if err != nil || known && definedIn == transaction {
		return err
	}
	db.state.macros[macro] = transaction // first, since a definition names itself
	definition := q.Macro()
	err = db.prepare(ctx, definition)
	if err == nil {
		err = db.store.Exec(ctx, definition)
	}
	if err != nil {
		delete(db.state.macros, macro)
	}
	return err
}

func (db *Session) defineAll(ctx context.Context) error {
	var failures []error
	for _, name := range queries.CannedNames() {
		failures = append(failures, db.define(ctx, queries.MacroName(name)))
	}
	return cmp.Or(failures...)
}

// transaction returns the number of the transaction that a statement has begun, or 0 if there is none.
func (db *Session) transaction(ctx context.Context) (int64, error) {
	if !db.state.mayBeInTransaction {
		return 0, nil
	}
	// Outside a transaction, each statement has a number of its own.
	const query = "SELECT current_transaction_id()::BIGINT"
	first, err := db.store.Integer(ctx, query)
	if err != nil {
		return 0, err
	}
	second, err := db.store.Integer(ctx, query)
	if err != nil || first != second {
		return 0, err
	}
	return first, nil
}

// InTransaction reports whether a statement has begun a transaction that none has ended. Close rolls it back.
func (db *Session) InTransaction(ctx context.Context) bool {
	transaction, err := db.transaction(ctx)
	return transaction != 0 || store.IsAborted(err)
}

const orderSetting = "preserve_insertion_order"

// inOrder runs work with rows kept in their order. With the setting off, DuckDB
// honours only a statement's outermost ORDER BY, and perfql's SQL is around the user's.
func (db *Session) inOrder(ctx context.Context, work func() error) error {
	if !db.state.mayBeUnordered {
		return work()
	}
	ordered, err := db.store.Integer(ctx, "SELECT current_setting('"+orderSetting+"')::BIGINT")
	if err != nil || ordered == 1 {
		return work() // which reports an aborted transaction better
	}
	if err := db.store.Exec(ctx, "SET "+orderSetting+" = true"); err != nil {
		return err
	}
	err = work()
	return cmp.Or(err, db.store.Exec(context.WithoutCancel(ctx), "SET "+orderSetting+" = false"))
}
