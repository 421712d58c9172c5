package engine

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

// importExport loads a folder that Export wrote, whole or not at all.
func (l *load) importExport(ctx context.Context, s *loaders.Source) error {
	// DuckDB takes * ? [ and = in a path for patterns, and cannot look into archives.
	stage, err := os.MkdirTemp("", "perfql-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	sources, err := l.db.stageExport(ctx, s, stage)
	if err != nil {
		return err
	}
	var exported []*entry
	err = l.db.each(ctx, func(rows *sql.Rows) error {
		var name, place, hash string
		err := rows.Scan(&name, &place, &hash)
		exported = append(exported, newEntry(name, place, hash, ""))
		return err
	}, "SELECT report, coalesce(path, ''), coalesce(content_hash, '') FROM "+sources[schema.Lookup("reports")]+" ORDER BY loaded_at, report")
	if err != nil {
		return err
	}
	added, from, to := l.nameExported(s, exported)
	err = l.db.transact(ctx, func() error { return l.copyExported(ctx, sources, from, to, &added) })
	if err != nil {
		var reread error
		l.known, reread = l.db.catalog(ctx)
		return errors.Join(err, reread)
	}
	l.answer(s)
	l.summary.merge(added)
	return nil
}

// nameExported decides what becomes of each report, and returns the old and new names of those to copy.
func (l *load) nameExported(s *loaders.Source, exported []*entry) (added Summary, from, to []string) {
	fresh := map[*entry]bool{} // from this export
	for _, e := range exported {
		loaded := Loaded{e.name, Added, s.Args}
		family := l.known.byFamily[e.family]
		related := slices.DeleteFunc(slices.Clone(l.known.byPlace[e.place]), func(o *entry) bool { return fresh[o] })
		same := slices.IndexFunc(related, func(o *entry) bool { return o.hash == e.hash })
		switch {
		case same >= 0:
			loaded.Name, loaded.Outcome = related[same].name, Unchanged
		case s.Named:
			loaded.Name = l.known.free([]string{s.Names[0] + "/" + e.name})
		case len(family) == 0 || l.known.byName[e.name] == nil && (fresh[family[0]] || family[0].place == e.place):
		case family[0].place == e.place:
			loaded.Name, loaded.Outcome = l.known.next(e.family), Versioned
		default: // another machine's report of the same name
			var names []string
			for _, folder := range s.Names {
				names = append(names, folder+"/"+e.name)
			}
			loaded.Name = l.known.free(names)
		}
		if added.Reports = append(added.Reports, loaded); loaded.Outcome != Unchanged {
			renamed := newEntry(loaded.Name, e.place, e.hash, "")
			l.known.add(renamed)
			from, to, fresh[renamed] = append(from, e.name), append(to, loaded.Name), true
		}
	}
	return added, from, to
}

func (l *load) copyExported(ctx context.Context, sources map[*schema.Table]string, from, to []string, added *Summary) error {
	if len(from) == 0 {
		return nil
	}
	counts := map[string]*int{"runs": &added.Runs, "functions": &added.Functions, "loops": &added.Loops, "regions": &added.Regions, "notices": &added.Notices}
	for _, t := range schema.Tables {
		result, err := l.db.conn.ExecContext(ctx, fmt.Sprintf(`INSERT INTO %s.main.%s BY NAME
			SELECT exported.* REPLACE (new_name AS report) FROM %s exported
			JOIN (SELECT unnest(?::VARCHAR[]) AS old_name, unnest(?::VARCHAR[]) AS new_name) ON report = old_name`,
			l.target, t.Name, sources[t]), from, to)
		if err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
		if n, err := result.RowsAffected(); err == nil && counts[t.Name] != nil {
			*counts[t.Name] = int(n)
		}
	}
	return nil
}
