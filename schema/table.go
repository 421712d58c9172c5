package schema

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Type is a column's SQL type.
type Type string

// The SQL types in use. Spark and Trino read all of them from Parquet.
const (
	Text       Type = "VARCHAR"
	Double     Type = "DOUBLE"
	BigInt     Type = "BIGINT"
	Boolean    Type = "BOOLEAN"
	Timestamp  Type = "TIMESTAMP"
	TextMap    Type = "MAP(VARCHAR, VARCHAR)"
	DoubleMap  Type = "MAP(VARCHAR, DOUBLE)"
	TextList   Type = "VARCHAR[]"
	BigIntList Type = "BIGINT[]"
)

var sqlTypes = map[reflect.Type]Type{
	reflect.TypeFor[string]():       Text,
	reflect.TypeFor[Float]():        Double,
	reflect.TypeFor[Int]():          BigInt,
	reflect.TypeFor[bool]():         Boolean,
	reflect.TypeFor[time.Time]():    Timestamp,
	reflect.TypeFor[Map[string]]():  TextMap,
	reflect.TypeFor[Map[float64]](): DoubleMap,
	reflect.TypeFor[[]string]():     TextList,
	reflect.TypeFor[[]int64]():      BigIntList,
}

// IsNested reports whether a value of the type holds several others.
func (t Type) IsNested() bool {
	return t == TextMap || t == DoubleMap || t == TextList || t == BigIntList
}

// Column describes one column.
type Column struct {
	Name     string
	Doc      string
	Type     Type
	Required bool    // never NULL: an empty map is stored as such
	Offset   uintptr // of the field in the table's row type
	Since    int     // the first database format that has it
}

// Table describes one table.
type Table struct {
	Name   string
	Doc    string
	Key    []Column // app, report and run; none in reports
	Fields []Column // from the row type, those of older formats first
	Since  int      // the first database format that has it

	// Rows returns the table's rows in one run of r, as a slice of the row type.
	// With a nil run it returns those that belong to the report as a whole.
	Rows func(r *Report, run *Run) reflect.Value
}

// Columns returns all the table's columns in their stored order.
func (t *Table) Columns() []Column {
	return append(t.Key[:len(t.Key):len(t.Key)], t.Fields...)
}

// Tables lists every table, in the order of the manual.
var Tables = []*Table{
	{
		Name: "reports", Doc: "One row per report.", Fields: columnsOf[Info](), Since: 1,
		Rows: func(r *Report, run *Run) reflect.Value {
			if run != nil {
				return reflect.ValueOf([]Info(nil))
			}
			return reflect.ValueOf([]Info{r.Info})
		},
	},
	perRun("runs", 1, "One row per run. Its key is (report, run).",
		func(r *Run) []Facts { return []Facts{r.Facts} }),
	perRun("functions", 1, "One row per function and run.",
		func(r *Run) []Function { return r.Functions }),
	perRun("loops", 1, "One row per loop and run.",
		func(r *Run) []Loop { return r.Loops }),
	perRun("regions", 1, "One row per OpenMP parallel region and run.",
		func(r *Run) []Region { return r.Regions }),
	perRun("thread_functions", 1, "One row per function and thread that was sampled in it.",
		func(r *Run) []ThreadFunction { return r.ThreadFunctions }),
	perRun("thread_loops", 1, "One row per loop and thread that was sampled in it, without nested loops.",
		func(r *Run) []ThreadLoop { return r.ThreadLoops }),
	perRun("thread_categories", 1,
		"One row per category and thread that was sampled in it. A thread's rows add up to its active time.",
		func(r *Run) []ThreadCategory { return r.ThreadCategories }),
	perRun("categories", 1, "One row per category of code and run.",
		func(r *Run) []Category { return r.Categories }),
	perRun("call_paths", 2,
		"One row per path of calls to the code that took time. The time in Y under X is the sum over the rows "+
			"with list_contains(stack, 'X') AND list_contains(stack, 'Y').",
		func(r *Run) []CallPath { return r.CallPaths }),
	perRun("call_frames", 2, "One row per function and line that a call path passes through.",
		func(r *Run) []CallFrame { return r.CallFrames }),
	perRun("call_edges", 2, "One row per caller, callee and call site.",
		func(r *Run) []CallEdge { return r.CallEdges }),
	perRun("counters", 2, "One row per function and event other than the run's main one.",
		func(r *Run) []Counter { return r.Counters }),
	perRun("advice", 2, "One row per problem that the profiler itself points out.",
		func(r *Run) []Advice { return r.Advice }),
	perRun("activity", 2, "One row per slice of a run's time.",
		func(r *Run) []Activity { return r.Activity }),
	perRun("run_metrics", 1, "One row per global metric and run.",
		func(r *Run) []Metric { return r.Metrics }),
	{
		Name: "notices", Doc: "One row per thing that a loader repaired or doubts.",
		Key:    runKey(false),
		Fields: columnsOf[Notice](),
		Since:  1,
		Rows: func(r *Report, run *Run) reflect.Value {
			if run != nil {
				return reflect.ValueOf(run.Notices)
			}
			return reflect.ValueOf(r.Notices)
		},
	},
}

// Lookup returns the table with the given name, or nil.
func Lookup(name string) *Table {
	for _, t := range Tables {
		if strings.EqualFold(t.Name, name) {
			return t
		}
	}
	return nil
}

// perRun declares a table whose rows belong to a run, and which exists since the given format.
func perRun[Row any](name string, since int, doc string, rows func(*Run) []Row) *Table {
	return &Table{
		Name: name, Doc: doc, Key: runKey(true), Fields: columnsOf[Row](), Since: since,
		Rows: func(_ *Report, run *Run) reflect.Value {
			if run == nil {
				return reflect.ValueOf([]Row(nil))
			}
			return reflect.ValueOf(rows(run))
		},
	}
}

// Has reports whether a database or an export of a format has a column of the table.
func (t *Table) Has(c Column, format int) bool { return max(t.Since, c.Since) <= format }

func runKey(runRequired bool) []Column {
	runDoc := "The run's label, unique in the report."
	if !runRequired {
		runDoc = "The run's label; NULL for a notice about the whole report."
	}
	return []Column{
		{Name: "app", Type: Text, Required: true, Doc: "The application: --app, else the executable, else the hottest module that is no runtime library, else the report's name."},
		{Name: "report", Type: Text, Required: true, Doc: "The report's name."},
		{Name: "run", Type: Text, Required: runRequired, Doc: runDoc},
	}
}

// columnsOf puts newer columns last, where a migration adds them to an old table.
func columnsOf[Row any]() []Column {
	columns := fieldsOf(reflect.TypeFor[Row](), 0)
	slices.SortStableFunc(columns, func(a, b Column) int { return a.Since - b.Since })
	return columns
}

func fieldsOf(row reflect.Type, offset uintptr) []Column {
	var columns []Column
	for f := range row.Fields() {
		if f.Anonymous {
			columns = append(columns, fieldsOf(f.Type, offset+f.Offset)...)
			continue
		}
		name, required := strings.CutSuffix(f.Tag.Get("col"), ",required")
		since, _ := strconv.Atoi(f.Tag.Get("since")) // Without the tag it is 0.
		columns = append(columns, Column{
			Name: name, Doc: f.Tag.Get("doc"), Type: sqlTypes[f.Type], Required: required,
			Offset: offset + f.Offset, Since: max(since, 1),
		})
	}
	return columns
}
