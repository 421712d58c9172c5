package script

import (
	"database/sql/driver"
	"errors"
	"math"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/perfql/perfql/engine/internal/stats"
)

// changePoints is the function by which queries/_changes.sql reaches package stats:
//
//	_change_points(run DOUBLE[], whole DOUBLE[], nights DOUBLE[][], amounts DOUBLE[][], sample DOUBLE, share DOUBLE)
//
// The arguments are those of stats.Series, with NULL for an unknown value. A function has a list in nights and
// one in amounts, in any order; amounts of one night add up. The result is a list of the fields of stats.Change.
// As in SQL's lists, nights and functions count from 1, so the run is code 0.
type changePoints struct{ config duckdb.ScalarFuncConfig }

func newChangePoints() (duckdb.ScalarFunc, error) {
	number, numberErr := duckdb.NewTypeInfo(duckdb.TYPE_DOUBLE)
	integer, integerErr := duckdb.NewTypeInfo(duckdb.TYPE_BIGINT)
	list, listErr := duckdb.NewListInfo(number)
	lists, listsErr := duckdb.NewListInfo(list)
	failures := []error{numberErr, integerErr, listErr, listsErr}
	field := func(name string, info duckdb.TypeInfo) duckdb.StructEntry {
		entry, err := duckdb.NewStructEntry(info, name)
		failures = append(failures, err)
		return entry
	}
	change, changeErr := duckdb.NewStructInfo(field("code", integer), field("night", integer),
		field("old", number), field("new", number), field("nights_before", integer), field("nights_after", integer))
	result, resultErr := duckdb.NewListInfo(change)
	config := duckdb.ScalarFuncConfig{
		InputTypeInfos: []duckdb.TypeInfo{list, list, lists, lists, number, number},
		ResultTypeInfo: result,
	}
	return &changePoints{config}, errors.Join(append(failures, changeErr, resultErr)...)
}

// Config is part of duckdb.ScalarFunc.
func (f *changePoints) Config() duckdb.ScalarFuncConfig { return f.config }

// Executor is part of duckdb.ScalarFunc.
func (f *changePoints) Executor() duckdb.ScalarFuncExecutor {
	return duckdb.ScalarFuncExecutor{RowExecutor: func(values []driver.Value) (any, error) {
		series, err := seriesOf(values)
		if err != nil {
			return nil, err
		}
		found := []any{}
		for _, c := range series.Changes() {
			found = append(found, map[string]any{
				"code": int64(c.Code + 1), "night": int64(c.Night + 1), "old": c.Old, "new": c.New,
				"nights_before": int64(c.Before), "nights_after": int64(c.After),
			})
		}
		return found, nil
	}}
}

var errListsDiffer = errors.New("_change_points: the lists do not fit each other")

// seriesOf reads the function's arguments. It checks them, since a panic here would end the program.
func seriesOf(values []driver.Value) (stats.Series, error) {
	series := stats.Series{Run: numbersOf(values[0]), Whole: numbersOf(values[1])}
	nights, _ := values[2].([]any)
	amounts, _ := values[3].([]any)
	series.Sample, _ = values[4].(float64)
	series.LeastShare, _ = values[5].(float64)
	if len(series.Run) != len(series.Whole) || len(nights) != len(amounts) {
		return series, errListsDiffer
	}
	for i := range nights {
		sums, err := sumByNight(numbersOf(nights[i]), numbersOf(amounts[i]), series.Whole)
		if err != nil {
			return series, err
		}
		series.Code = append(series.Code, sums)
	}
	return series, nil
}

// sumByNight adds up a function's parts. Different threads may be the slowest in each, so no sum exceeds the whole.
func sumByNight(nights, amounts, wholes []float64) ([]float64, error) {
	if len(nights) != len(amounts) {
		return nil, errListsDiffer
	}
	length := len(wholes)
	sums := make([]float64, length)
	for i, night := range nights {
		if math.IsNaN(night) || night < 1 || night > float64(length) {
			return nil, errListsDiffer
		}
		at := int(night) - 1
		sums[at] = stats.AddWithin(sums[at], amounts[i], wholes[at])
	}
	return sums, nil
}

// numbersOf reads a list of DOUBLE, with NaN for NULL.
func numbersOf(list driver.Value) []float64 {
	items, _ := list.([]any)
	numbers := make([]float64, len(items))
	for i, item := range items {
		number, isKnown := item.(float64)
		if !isKnown {
			number = math.NaN()
		}
		numbers[i] = number
	}
	return numbers
}
