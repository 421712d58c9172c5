package main

import (
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// detailChecks set the rows of a database beside what DuckDB finds in the files. FILES(x) stands for the files
// whose paths end in x, each with its report.
var detailChecks = []struct{ what, got, want string }{
	{
		"slices of activity",
		"SELECT count(*) FROM activity",
		"SELECT sum(json_array_length(content, '$.content')) FROM FILES(lprof_slices.json)",
	},
	{
		"issues of the summary",
		"SELECT count(*) FROM advice WHERE source = 'summary' AND report IN (SELECT report FROM FILES(summary_2.json))",
		`SELECT sum(len(list_distinct(entry ->> '$.issues[*].issues[*].analysis')))
		FROM FILES(summary_2.json), unnest(content -> '$.report[*]') t(entry)`,
	},
	{
		"loops with the cycles of their static analysis",
		"SELECT count(*) FILTER (cycles = stated) " + statedCycles,
		"SELECT count(stated) " + statedCycles,
	},
	{
		"pieces of static advice with a remedy",
		"SELECT count(*) FROM (" + statedAdvice + ") SEMI JOIN (FROM advice WHERE source = 'static' AND remedy != '') " +
			"USING (report, run, loop_id, title)",
		"SELECT count(*) FROM (" + statedAdvice + ")",
	},
	{
		"loops with advice from Lua",
		"SELECT count(*) FROM (" + loopsWithLua + ") SEMI JOIN (FROM advice WHERE source = 'static') " +
			"USING (report, run, loop_id)",
		"SELECT count(*) FROM (" + loopsWithLua + ")",
	},
}

// joinLoops finds the loop of a file named MODULE_ID_KIND. Old versions call the executable "binary".
const joinLoops = ` f JOIN loops l ON l.report = f.report
	AND l.loop_id = regexp_extract(filename, '_(\d+)_\w+\.\w+$', 1)::BIGINT
	AND regexp_extract(filename, '([^/]+)_\d+_\w+\.\w+$', 1) IN (l.module, if(l.module LIKE '%.so%', '', 'binary'))`

const statedCycles = `FROM (
	SELECT report, filename, string_split(rtrim(content, chr(10)), chr(10)) AS lines,
		string_split(lines[-1], ';')[list_position(string_split(lines[1], ';'), 'cycles L1')] AS cell,
		try_cast(cell AS DOUBLE) AS stated
	FROM FILES(_cqa.csv))` + joinLoops

const statedAdvice = `SELECT l.report, l.run, l.loop_id, entry ->> 'title' AS title
	FROM (
		SELECT report, filename, content -> '$._cqa_text_report.AVG' AS lists,
			unnest(flatten([lists -> '$.gain[*]', lists -> '$.potential[*]', lists -> '$.hint[*]'])) AS entry
		FROM FILES(_text.json))` + joinLoops + `
	WHERE l.coverage_pct > 0 AND trim(entry ->> 'workaround') != ''`

const loopsWithLua = `SELECT l.report, l.run, l.loop_id FROM FILES(_text.lua)` + joinLoops + `
	WHERE l.coverage_pct > 0 AND regexp_matches(content, 'workaround = "[^"]')`

// checkDetail checks that a database has the activity, advice, static analysis and call paths in a folder.
func (b *bench) checkDetail(db, dir string) error {
	dir, err := filepath.EvalSymlinks(dir) // The database has the reports' real paths.
	if err != nil {
		return err
	}
	var pairs []string
	for _, ending := range []string{"lprof_slices.json", "summary_2.json", "_cqa.csv", "_text.json", "_text.lua"} {
		pairs = append(pairs, "FILES("+ending+")", fmt.Sprintf(`(SELECT report, filename, content
			FROM read_text('%s/**/*%s')
			JOIN reports ON path = regexp_replace(filename, '/(shared|static_data/cqa|cqa)/[^/]+(/[^/]+)?$', ''))`,
			dir, ending))
	}
	withFiles := strings.NewReplacer(pairs...)
	for _, check := range detailChecks {
		if err := b.same(db, check.what, withFiles.Replace(check.got), withFiles.Replace(check.want)); err != nil {
			return err
		}
	}
	percent, err := percentWithCallers(dir)
	if err != nil {
		return err
	}
	const known = "SELECT 100 * sum(coverage_pct) FROM call_paths WHERE callers_known"
	return b.wantAnswer(known, int64(math.Round(100*percent)), "--db", db)
}

// percentWithCallers adds up, over all runs in a folder, the percentage of the run whose callers a file states.
func percentWithCallers(dir string) (float64, error) {
	sum := 0.0
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "cc_fcts.cc" {
			return err
		}
		percent, err := percentInChains(path)
		sum += percent
		return err
	})
	return sum, err
}

// percentInChains reads a file with a record of chains for each row of the run's functions.
func percentInChains(path string) (float64, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	table, err := os.ReadFile(filepath.Join(path, "..", "..", "lprof_functions.csv"))
	if err != nil {
		return 0, err
	}
	reader := csv.NewReader(bytes.NewReader(table))
	reader.Comma = ';'
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	if err != nil {
		return 0, err
	}
	column := max(slices.Index(rows[0], "inc_time_p"), slices.Index(rows[0], "time_p"))
	frameSize := 8
	if rows[0][0] == "function_id" {
		frameSize = 12
	}
	chains := bytes.NewBuffer(data)
	count := func() int { return int(binary.LittleEndian.Uint32(chains.Next(4))) }
	if bytes.HasPrefix(data, []byte("\xff\xff\xff\xffOV_CALLC")) {
		chains.Next(16)
		for range count() {
			chains.Next(count()) // These are the names.
		}
	}
	percent := 0.0
	for _, row := range rows[1:] {
		coverage, err := strconv.ParseFloat(row[column], 64)
		if err != nil {
			return 0, err
		}
		var all, withCallers float64
		for range count() {
			share := math.Float64frombits(binary.LittleEndian.Uint64(chains.Next(8)))
			all += share
			if frames := chains.Next(frameSize * count()); len(frames) > 0 {
				withCallers += share
			}
		}
		percent += coverage * withCallers / max(1, all)
	}
	return percent, nil
}
