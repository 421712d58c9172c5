package ingest

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"time"

	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/engine/internal/exchange"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/secret"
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
	sources, err := exchange.Stage(ctx, l.db, s, stage)
	if err != nil {
		return err
	}
	export, err := catalog.ReadFrom(ctx, l.db, sources[schema.Lookup("reports")])
	if err != nil {
		return err
	}
	plan := l.planImport(s, export)
	added := Summary{Reports: plan.reports}
	err = l.db.Transact(ctx, func() error { return l.carryOut(ctx, plan, sources, &added) })
	if err != nil {
		// The catalog has the plan in it, which did not come about.
		var reread error
		l.known.Catalog, reread = catalog.Read(ctx, l.db)
		return errors.Join(err, reread)
	}
	for _, note := range plan.notes {
		l.db.Notify(note)
	}
	l.answer(s)
	l.summary.merge(added)
	return nil
}

func (l *load) carryOut(ctx context.Context, plan importPlan, sources map[*schema.Table]string, added *Summary) error {
	if len(plan.copies) == 0 {
		return nil
	}
	for _, r := range plan.renames {
		if err := l.db.Rename(ctx, l.target, r.from.Name, r.to.Name); err != nil {
			return err
		}
		renumber := "UPDATE " + l.target + ".main.reports SET version = ? WHERE report = ?"
		if err := l.db.Exec(ctx, renumber, r.to.Version, r.to.Name); err != nil {
			return err
		}
	}
	labels, err := labelCopies(plan.copies)
	if err != nil {
		return err
	}
	replaced := plan.strays
	for _, c := range plan.copies {
		if c.old != nil {
			replaced = append(replaced, c.old.Name)
		}
	}
	if err := l.db.Delete(ctx, l.target, replaced); err != nil {
		return err
	}
	counts := map[string]*int{
		"runs": &added.Runs, "functions": &added.Functions, "loops": &added.Loops,
		"regions": &added.Regions, "notices": &added.Notices,
	}
	for _, t := range schema.Tables {
		rows, err := l.copyTable(ctx, t, sources[t], labels)
		if err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
		if counts[t.Name] != nil {
			*counts[t.Name] = rows
		}
	}
	for _, c := range plan.copies {
		if err := l.recountWorkers(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

// copyLabel is what a report's rows get in place of what the export has.
type copyLabel struct {
	ExportedName string            `json:"exported_name"`
	Name         string            `json:"new_name"`
	Family       string            `json:"new_family"`
	Version      int               `json:"new_version"`
	App          string            `json:"new_app,omitempty"`
	Tags         map[string]string `json:"new_tags,omitzero"`
	LoadedAt     time.Time         `json:"new_loaded_at,omitzero"`
}

// copyLabelTypes tells DuckDB the types in a list of labels.
const copyLabelTypes = `[{"exported_name": "VARCHAR", "new_name": "VARCHAR", "new_family": "VARCHAR",
	"new_version": "BIGINT", "new_app": "VARCHAR", "new_tags": "MAP(VARCHAR, VARCHAR)", "new_loaded_at": "TIMESTAMP"}]`

// labelCopies returns the labels of the reports to copy, as JSON.
func labelCopies(copies []reportCopy) (string, error) {
	var labels []copyLabel
	for _, c := range copies {
		e := c.entry
		label := copyLabel{
			ExportedName: c.exported.Name, Name: e.Name, Family: e.Family, Version: e.Version,
			App: secret.Text(e.GivenApp), LoadedAt: e.LoadedAt,
		}
		if !maps.Equal(e.Tags, c.exported.Tags) {
			label.Tags = map[string]string{}
			for _, tag := range (loaders.Options{Tags: e.Tags}).StoredTags() {
				label.Tags[tag.Key] = tag.Value
			}
		}
		labels = append(labels, label)
	}
	text, err := json.Marshal(labels)
	return string(text), err
}

func (l *load) copyTable(ctx context.Context, t *schema.Table, source, labels string) (rows int, err error) {
	changes := "coalesce(new_app, app) AS app"
	switch t.Name {
	case "reports":
		changes = `new_family AS family, new_version AS version, new_app AS given_app,
			coalesce(new_tags, tags) AS tags, new_loaded_at AS loaded_at`
	case "runs":
		changes += ", CASE WHEN new_app <> app THEN " + store.SetupKeyOf("new_app") + " ELSE setup_key END AS setup_key"
	}
	statement := fmt.Sprintf(`INSERT INTO %s.main.%s BY NAME
		SELECT exported.* REPLACE (new_name AS report, %s) FROM %s exported
		JOIN (SELECT unnest(from_json(?, '%s'), max_depth := 2)) ON report = exported_name`,
		l.target, t.Name, changes, source, copyLabelTypes)
	return l.db.ExecCount(ctx, statement, labels)
}

// recountWorkers applies the tags processes and threads, if they are new to an imported report.
func (l *load) recountWorkers(ctx context.Context, c reportCopy) error {
	options := loaders.Options{Tags: c.entry.Tags}
	if options.CountsWorkersLike(loaders.Options{Tags: c.exported.Tags}) {
		return nil
	}
	table := l.target + ".main.runs"
	runs := map[string]schema.Facts{}
	err := l.db.Each(ctx, func(rows *sql.Rows) error {
		var run string
		var f schema.Facts
		err := rows.Scan(&run, &f.Processes, &f.Threads, &f.ObservedProcesses, &f.ObservedThreads,
			&f.MPICommand, &f.Parallelism)
		runs[run] = f
		return err
	}, `SELECT run, processes, threads, observed_processes, observed_threads,
		coalesce(mpi_command, ''), coalesce(parallelism, '')
		FROM `+table+" WHERE report = ?", c.entry.Name)
	if err != nil {
		return err
	}
	for run, facts := range runs {
		if err := options.CountWorkers(&facts); err != nil {
			return err
		}
		update := "UPDATE " + table + " SET processes = ?, threads = ?, workers = ? WHERE report = ? AND run = ?"
		err := l.db.Exec(ctx, update, facts.Processes, facts.Threads, facts.Workers, c.entry.Name, run)
		if err != nil {
			return err
		}
	}
	return nil
}
