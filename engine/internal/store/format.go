package store

import (
	"context"
	"fmt"

	"github.com/perfql/perfql/schema"
)

// formats is what the connection has set up for the format of the file.
type formats struct {
	// shown is the format that the temporary views were made for, or 0 while there are none for an older one.
	shown    int
	hasRules bool
}

func (db *DB) notOurs() error {
	return fmt.Errorf("%s is not a perfql database, and is left as it is", db.options.Path)
}

// checkFormat refuses a file that is not perfql's, or is from a later release.
// A writer migrates an older one, and a reader gets views that show it as if it were migrated.
func (db *DB) checkFormat(ctx context.Context, write bool) error {
	format, err := db.Integer(ctx, "SELECT version FROM "+Stored+".main."+schema.FormatTable)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case isIOError(err):
		return fmt.Errorf("cannot read %s: %w", db.options.Path, err)
	case err != nil, format < 1:
		return db.notOurs()
	case format > schema.Format:
		return fmt.Errorf("%s has format %d, and this perfql reads up to format %d; upgrade perfql",
			db.options.Path, format, schema.Format)
	case db.options.Mode == ReadOnly:
		return db.showFormat(ctx, int(format))
	case write && format < schema.Format:
		return db.migrate(ctx, int(format))
	}
	return nil
}

// showFormat makes the views anew if the file's format is not the one that they show.
// Another process may migrate the file while this one has let go of it.
func (db *DB) showFormat(ctx context.Context, format int) error {
	if format == schema.Format {
		format = 0
	}
	if format == db.formats.shown {
		return nil
	}
	db.formats.shown = format
	if err := db.DefineRules(); err != nil {
		return err
	}
	return db.defineViews(ctx)
}

// defineViews puts a temporary view before each stored table that does not show all by itself:
// one with the columns that an older format lacks, and with the reports that are only in memory.
func (db *DB) defineViews(ctx context.Context) error {
	var statements string
	for _, t := range schema.Tables {
		table := Stored + ".main." + t.Name
		rows := table
		if format := db.formats.shown; format != 0 {
			own, err := db.withoutNamesakes(ctx, t, format)
			if err != nil {
				return err
			}
			rows = Project(t, format, own)
		}
		if db.hasLocal {
			// Another process may store a report under a name that is in use here.
			rows = fmt.Sprintf(`(FROM %s WHERE report NOT IN (SELECT report FROM %s.main.reports)
				UNION ALL BY NAME FROM %[2]s.main.%s)`, rows, Local, t.Name)
		}
		if rows == table {
			statements += "DROP VIEW IF EXISTS temp.main." + t.Name + ";"
		} else {
			statements += "CREATE OR REPLACE TEMP VIEW " + t.Name + " AS FROM " + rows + ";"
		}
	}
	return db.Exec(ctx, statements)
}
