package maqao_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/perfql/perfql/schema"
)

// null is how a test writes an unknown value.
const null = "NULL"

// row maps the names of columns to their values as text. A map is there whole,
// as "a=1, b=2", and by key, as in extra[Joules].
type row map[string]string

// runTables names the field of schema.Run that holds each table.
var runTables = map[string]string{
	"functions":         "Functions",
	"loops":             "Loops",
	"regions":           "Regions",
	"thread_functions":  "ThreadFunctions",
	"thread_loops":      "ThreadLoops",
	"thread_categories": "ThreadCategories",
	"categories":        "Categories",
	"run_metrics":       "Metrics",
	"notices":           "Notices",
	"call_paths":        "CallPaths",
	"call_frames":       "CallFrames",
	"call_edges":        "CallEdges",
	"advice":            "Advice",
	"activity":          "Activity",
}

// rowType returns the struct that declares a table's columns, or nil.
func rowType(table string) reflect.Type {
	switch table {
	case "reports":
		return reflect.TypeFor[schema.Info]()
	case "runs":
		return reflect.TypeFor[schema.Facts]()
	}
	field, ok := reflect.TypeFor[schema.Run]().FieldByName(runTables[table])
	if !ok {
		return nil
	}
	return field.Type.Elem()
}

// columnsOf returns the columns that a struct declares, with those of the structs in it.
func columnsOf(declaration reflect.Type) map[string]reflect.StructField {
	columns := map[string]reflect.StructField{}
	for field := range declaration.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("col"), ",")
		switch {
		case name != "":
			columns[name] = field
		case field.Anonymous:
			for name, inner := range columnsOf(field.Type) {
				inner.Index = slices.Concat(field.Index, inner.Index)
				columns[name] = inner
			}
		}
	}
	return columns
}

// rows returns a table of the report. Each row of a run also has the run's app, run and run_index.
func (l loaded) rows(table string) []row {
	l.t.Helper()
	if rowType(table) == nil {
		l.t.Fatalf("there is no table %q", table)
	}
	columns := columnsOf(rowType(table))
	var rows []row
	add := func(key row, value reflect.Value) {
		r := maps.Clone(key)
		for name, field := range columns {
			r.set(name, value.FieldByIndex(field.Index))
		}
		rows = append(rows, r)
	}
	noRun := row{"app": null, "run": null, "run_index": null}
	switch table {
	case "reports":
		add(noRun, reflect.ValueOf(l.Info))
		return rows
	case "notices":
		for _, notice := range l.Notices {
			add(noRun, reflect.ValueOf(notice))
		}
	}
	for _, run := range l.Runs {
		key := row{"run": run.Label}
		key.set("app", reflect.ValueOf(run.App))
		key.set("run_index", reflect.ValueOf(run.Index))
		if table == "runs" {
			add(key, reflect.ValueOf(run.Facts))
			continue
		}
		for _, value := range reflect.ValueOf(*run).FieldByName(runTables[table]).Seq2() {
			add(key, value)
		}
	}
	return rows
}

// set stores a field as the database would: an empty string and a zero time are NULL.
func (r row) set(column string, field reflect.Value) {
	r[column] = null
	switch value := field.Interface().(type) {
	case schema.Float:
		if value.Valid {
			r[column] = strconv.FormatFloat(value.V, 'f', -1, 64)
		}
	case schema.Int:
		if value.Valid {
			r[column] = strconv.FormatInt(value.V, 10)
		}
	case time.Time:
		if !value.IsZero() {
			r[column] = value.Format(time.DateTime)
		}
	case schema.Map[string]:
		setMap(r, column, value)
	case schema.Map[float64]:
		setMap(r, column, value)
	default:
		if text := fmt.Sprint(value); text != "" {
			r[column] = text
		}
	}
}

func setMap[V string | float64](r row, column string, entries schema.Map[V]) {
	var pairs []string
	for _, entry := range entries {
		value := fmt.Sprint(entry.Value)
		r[column+"["+entry.Key+"]"] = value
		pairs = append(pairs, entry.Key+"="+value)
	}
	if len(pairs) > 0 {
		slices.Sort(pairs)
		r[column] = strings.Join(pairs, ", ")
	}
}
