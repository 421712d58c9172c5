package engine

import (
	"context"
	"database/sql"
	"encoding/json"
	"maps"
	"math"
	"strings"

	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/secret"
	"github.com/perfql/perfql/queries"
)

// whyReader runs the queries of a diagnosis, each once for all reports.
type whyReader struct {
	db      *DB
	filters Params
	// mask takes out the secrets that an earlier release may have stored in names, which sentences may quote.
	mask *strings.Replacer
}

// runKey is the columns that say which run a row is about.
type runKey struct {
	Report string `json:"report"`
	Run    string `json:"run"`
}

func (d Diagnosis) key() runKey { return runKey{Report: d.Report, Run: d.Run} }

func (db *DB) newWhyReader(ctx context.Context, filters Params) (*whyReader, error) {
	var replacements []string
	err := db.session.Each(ctx, func(rows *sql.Rows) error {
		var name string
		var isRun bool
		if err := rows.Scan(&name, &isRun); err != nil {
			return err
		}
		masked := secret.Text(name)
		if isRun {
			masked = secret.Label(name)
		}
		if masked != name {
			replacements = append(replacements, name, masked)
		}
		return nil
	}, queries.Internal("why/labels"))
	return &whyReader{db: db, filters: filters, mask: strings.NewReplacer(replacements...)}, err
}

// whyQuery returns a file of queries/why. It has a name and no file, so that it runs as a canned query does.
func whyQuery(name string) *queries.Query {
	q, err := queries.Parse("why", "", queries.Internal("why/"+name))
	if err != nil {
		panic(err) // The files are part of the program, and tests run them all.
	}
	return q
}

// script returns a query with the filters, and with values for parameters of its own.
func (w *whyReader) script(q *queries.Query, own Params) Script {
	defaults := Params{"which": "sides"}
	maps.Copy(defaults, w.filters)
	if _, isNamed := w.filters["run"]; isNamed {
		defaults["which"] = "all"
	}
	return Script{Query: q, Params: own, Defaults: defaults}
}

// readRows runs a script and returns its rows as structs, whose JSON names are the columns.
func readRows[Row any](ctx context.Context, w *whyReader, script Script) ([]Row, error) {
	var all []Row
	err := w.db.Execute(ctx, script, func(r *Result) error {
		rows, err := r.Rows(ctx) //nolint:rowserrcheck // Package store reads and checks them.
		if err != nil {
			return err
		}
		return store.ScanAll(rows, func(rows *sql.Rows) error {
			text, err := w.rowAsJSON(rows)
			if err != nil {
				return err
			}
			all = append(all, *new(Row))
			return json.Unmarshal(text, &all[len(all)-1])
		})
	})
	return all, err
}

func (w *whyReader) rowAsJSON(rows *sql.Rows) ([]byte, error) {
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	values := make([]any, len(columns))
	targets := make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	if err := rows.Scan(targets...); err != nil {
		return nil, err
	}
	row := map[string]any{}
	for i, column := range columns {
		row[column] = values[i]
	}
	return json.Marshal(w.clean(row))
}

// clean masks the text in a value of the driver's, and makes a number that is not finite unknown.
func (w *whyReader) clean(value any) any {
	switch v := value.(type) {
	case string:
		return w.mask.Replace(v)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
	case []any:
		for i := range v {
			v[i] = w.clean(v[i])
		}
	case map[string]any:
		for name := range v {
			v[name] = w.clean(v[name])
		}
	}
	return value
}
