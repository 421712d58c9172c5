package script

import (
	"cmp"
	"database/sql/driver"
	"slices"
	"strconv"
	"strings"

	"github.com/duckdb/duckdb-go/v2"
)

// mainLines is the function by which queries/_place.sql finds where in its file some code is:
//
//	_main_lines(file VARCHAR, ranges VARCHAR)
//
// It joins the source ranges of the file where at most 50 lines lie between them. The result is the cluster with most
// lines, or the last of equals, as 10-20 or 10. It is NULL if no range is in the file. In SQL, this takes longer to
// plan and to run than the rest of most queries.
type mainLines struct{ text duckdb.TypeInfo }

func newMainLines() (duckdb.ScalarFunc, error) {
	text, err := duckdb.NewTypeInfo(duckdb.TYPE_VARCHAR)
	return mainLines{text}, err
}

// Config is part of duckdb.ScalarFunc.
func (f mainLines) Config() duckdb.ScalarFuncConfig {
	return duckdb.ScalarFuncConfig{InputTypeInfos: []duckdb.TypeInfo{f.text, f.text}, ResultTypeInfo: f.text}
}

// Executor is part of duckdb.ScalarFunc.
func (mainLines) Executor() duckdb.ScalarFuncExecutor {
	return duckdb.ScalarFuncExecutor{RowExecutor: func(values []driver.Value) (any, error) {
		file, _ := values[0].(string)
		ranges, _ := values[1].(string)
		main := largestCluster(rangesIn(file, ranges))
		if main.lines == 0 {
			return nil, nil //nolint:nilnil // It is SQL's NULL.
		}
		text := strconv.Itoa(main.first)
		if main.last > main.first {
			text += "-" + strconv.Itoa(main.last)
		}
		return text, nil
	}}
}

// cluster is source ranges near each other. lines counts only those within the ranges.
type cluster struct{ first, last, lines int }

// rangesIn reads those of source_ranges that are in a file. It passes over any that is malformed.
func rangesIn(file, ranges string) (found []cluster) {
	for piece := range strings.SplitSeq(ranges, ",") {
		name := strings.TrimSpace(piece[strings.LastIndexByte(piece, '/')+1:])
		lines, isInFile := strings.CutPrefix(name, file+":")
		from, to, _ := strings.Cut(lines, "-")
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(cmp.Or(to, from))
		if isInFile && firstErr == nil && lastErr == nil && first > 0 {
			last = max(first, last)
			found = append(found, cluster{first, last, last - first + 1})
		}
	}
	return found
}

func largestCluster(ranges []cluster) (largest cluster) {
	const widestGap = 50
	slices.SortFunc(ranges, func(a, b cluster) int { return cmp.Compare(a.first, b.first) })
	var current cluster
	for i, next := range ranges {
		if i == 0 || next.first-current.last-1 > widestGap {
			current = next
		} else {
			current.last = max(current.last, next.last)
			current.lines += next.lines
		}
		if current.lines >= largest.lines {
			largest = current
		}
	}
	return largest
}
