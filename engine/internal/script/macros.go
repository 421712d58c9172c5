package script

import (
	"cmp"
	"context"
	"slices"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

// Each canned query is also a table macro. Defining them all takes longer than most
// queries take to run (see BenchmarkMacros), so each waits until a statement needs it.
// They are temporary, so that they follow the program's version and never go into a file.

// goFunctions makes the functions in Go that macros call. Unlike macros, they belong to every connection.
var goFunctions = map[string]func() (duckdb.ScalarFunc, error){
	"_change_points": newChangePoints,
	"_main_lines":    newMainLines,
}

// commentReaders are the words by which a statement can come to see the comments on tables and columns.
var commentReaders = []string{"duckdb_columns", "duckdb_tables", "information_schema", "pg_description", "database"}

// prepare makes ready what a statement names, and notes what it may do to the connection.
func (s *Session) prepare(ctx context.Context, statement string) error {
	if err := s.store.Attach(ctx); err != nil {
		return err
	}
	var previous sqltext.Token
	for token := range sqltext.Code(statement) {
		if err := s.prepareToken(ctx, previous, token); err != nil {
			return err
		}
		previous = token
	}
	return nil
}

func (s *Session) prepareToken(ctx context.Context, previous, token sqltext.Token) error {
	name := token.Identifier()
	isFirst := previous.Text == ""
	switch {
	case token.Is("(") && previous.Identifier() != "":
		return s.define(ctx, previous.Identifier())
	case name == "duckdb_functions":
		return s.defineAll(ctx)
	case name == orderSetting:
		s.mayBeUnordered = true
	case name == "attach", name == "import":
		s.mayHaveOtherDatabase = true
	case previous.Is("drop") && (name == "macro" || name == "function"):
		clear(s.macros)
	case isFirst && (name == "begin" || name == "start"):
		s.mayBeInTransaction = true
	case slices.Contains(commentReaders, name):
		s.store.CommentLocal(ctx)
	}
	return nil
}

// prepareWithViews is prepare for a statement that may also reach macros
// through a view or a macro that a user has stored in a file.
func (s *Session) prepareWithViews(ctx context.Context, statement string, found traits) error {
	if err := s.prepare(ctx, statement); err != nil {
		return err
	}
	if !s.store.HasFile() && !s.mayHaveOtherDatabase {
		return nil
	}
	mayLack, err := s.mayLackMacro(ctx, statement, found)
	if mayLack {
		// If one cannot be defined, a statement that needs it says so itself.
		_ = s.defineAll(ctx)
	}
	return err
}

// mayLackMacro has DuckDB plan a statement without running it. Listing the stored views would take far longer.
func (s *Session) mayLackMacro(ctx context.Context, statement string, found traits) (bool, error) {
	if found.bindsOnce() {
		return true, nil
	}
	mayLack := false
	err := s.natively(ctx, func(n native) error {
		isComplete, err := n.plan(statement)
		mayLack = store.IsMissingFunction(err) || err == nil && !isComplete
		return nil
	})
	return mayLack, err
}

// define defines a macro, and those that it calls. A function in Go is defined in the same way.
// It does nothing for any other name.
func (s *Session) define(ctx context.Context, macro string) error {
	definedIn, isKnown := s.macros[macro]
	if isKnown && definedIn == store.NoTransaction {
		return nil
	}
	q := queries.ForMacro(macro)
	if q == nil && goFunctions[macro] == nil {
		s.macros[macro] = store.NoTransaction
		return nil
	}
	transaction, err := s.transaction(ctx)
	if err != nil {
		return err
	}
	if isKnown && definedIn == transaction {
		return nil
	}
	// The macro is entered first, since its definition names it too.
	s.macros[macro] = transaction
	if q == nil {
		err = s.defineFunction(macro)
	} else {
		err = s.defineMacro(ctx, q.Macro())
	}
	if err != nil {
		delete(s.macros, macro)
	}
	return err
}

func (s *Session) defineMacro(ctx context.Context, definition string) error {
	if err := s.prepare(ctx, definition); err != nil {
		return err
	}
	return s.store.Exec(ctx, definition)
}

func (s *Session) defineFunction(name string) error {
	function, err := goFunctions[name]()
	if err != nil {
		return err
	}
	return s.store.DefineFunction(name, function)
}

// defineAll defines all the macros that it can, and returns the first error.
func (s *Session) defineAll(ctx context.Context) error {
	var first error
	for _, name := range queries.CannedNames() {
		err := s.define(ctx, queries.MacroName(name))
		first = cmp.Or(first, err)
	}
	return first
}
