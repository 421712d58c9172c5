package madeup

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"html"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/mholt/archives"
	"github.com/xuri/excelize/v2"
)

// Table is a lone table: a header and rows.
type Table [][]string

func (e Experiment) header(start []string, perRun ...string) []string {
	for _, title := range perRun {
		for _, run := range e.Runs {
			start = append(start, fmt.Sprintf(title, run.Label))
		}
	}
	return start
}

// figures returns the cells under the three titles that both tables have for each run.
func figures(profiles []profile, perRun []times) (cells []string) {
	for _, figure := range []func(profile, times) float64{profile.coverage, func(_ profile, t times) float64 { return t.greatest() }, profile.time} {
		for n, p := range profiles {
			cells = append(cells, strconv.FormatFloat(figure(p, perRun[n]), 'f', 4, 64))
		}
	}
	return cells
}

// code returns the runs' profiles, and the times of each function and loop in each run.
func (e Experiment) code() (profiles []profile, functions map[string][]times, loops map[int][]times) {
	functions, loops = map[string][]times{}, map[int][]times{}
	for _, run := range e.Runs {
		profiles = append(profiles, run.profile())
		for _, f := range run.Functions {
			functions[f.Name] = append(functions[f.Name], withLoops(f.Times, f.Loops))
			f.EachLoop(func(l Loop, _ *Loop) { loops[l.ID] = append(loops[l.ID], l.Times) })
		}
	}
	return profiles, functions, loops
}

// TreeTable returns the table of functions with their loops. All runs must have the same code.
func (e Experiment) TreeTable() Table {
	profiles, functions, loops := e.code()
	t := Table{e.header([]string{"Name", "Module"}, "Coverage %s (%%)", "Max Time Over Threads %s (s)", "Time w.r.t. Wall Time %s (s)")}
	mark := func(name string, inner []Loop) string {
		if len(inner) > 0 {
			return "►" + name + "+"
		}
		return "○" + name
	}
	for _, f := range e.Runs[0].Functions {
		t = append(t, append([]string{mark(f.Name, f.Loops), e.module(f)}, figures(profiles, functions[f.Name])...))
		f.EachLoop(func(l Loop, _ *Loop) {
			name := fmt.Sprintf("Loop %d - %s:%d-%d - %s", l.ID, f.File, l.First, l.Last, e.module(f))
			t = append(t, append([]string{mark(name, l.Inner), ""}, figures(profiles, loops[l.ID])...))
		})
	}
	return t
}

// LoopsTable returns the table of loops. All runs must have the same loops.
func (e Experiment) LoopsTable() Table {
	profiles, _, loops := e.code()
	t := Table{append(e.header([]string{"Loop id", "Source Location", "Source Function", "Level"},
		"Exclusive Coverage %s (%%)", "Max Exclusive Time Over Threads %s (s)", "Exclusive Time w.r.t. Wall Time %s (s)"),
		"Speedup If Fully Vectorized", "Speedup If No Scalar Integer", "Stride 0", "Stride 1", "Stride n", "Stride Unknown", "Stride Indirect")}
	for _, f := range e.Runs[0].Functions {
		f.EachLoop(func(l Loop, parent *Loop) {
			row := append([]string{strconv.Itoa(l.ID), fmt.Sprintf("%s - %s:%d-%d", e.module(f), f.File, l.First, l.Last), f.Name, l.level(parent)}, figures(profiles, loops[l.ID])...)
			for _, v := range []float64{l.Vectorized, cmp.Or(l.NoScalar, 1), 0, l.Stride1, l.StrideN, 0, 0} {
				row = append(row, map[bool]string{true: fmt.Sprint(v), false: "NA"}[l.Vectorized > 0])
			}
			t = append(t, row)
		})
	}
	return t
}

func (t Table) join(start, between, end string, escape func(string) string) string {
	var b strings.Builder
	for _, row := range t {
		for i, cell := range row {
			b.WriteString(map[bool]string{true: start, false: between}[i == 0] + escape(cell))
		}
		b.WriteString(end)
	}
	return b.String()
}

// Markdown returns the table as Markdown.
func (t Table) Markdown() string {
	return strings.Replace(t.join("| ", " | ", " |\n", strings.NewReplacer("|", `\|`).Replace), "\n", "\n|---|\n", 1)
}

// HTML returns the table as a page.
func (t Table) HTML() string {
	return "<html><body><table>\n" + t[:1].join("<tr><th>", "</th><th>", "</th></tr>\n", html.EscapeString) +
		t[1:].join("<tr><td>", "</td><td>", "</td></tr>\n", html.EscapeString) + "</table></body></html>\n"
}

// CSV returns the table as a spreadsheet saves it: between semicolons, numbers have decimal commas.
func (t Table) CSV(separator rune) string {
	var b strings.Builder
	w := csv.NewWriter(&b)
	w.Comma = separator
	for _, row := range t {
		row = slices.Clone(row)
		for i, cell := range row {
			if _, err := strconv.ParseFloat(cell, 64); err == nil && separator == ';' {
				row[i] = strings.Replace(cell, ".", ",", 1)
			}
		}
		_ = w.Write(row) // to memory
	}
	w.Flush()
	return b.String()
}

// XLSX returns the table as a workbook, with numbers as numbers.
func (t Table) XLSX() (string, error) {
	f := excelize.NewFile()
	defer f.Close()
	for y, row := range t {
		for x, cell := range row {
			name, _ := excelize.CoordinatesToCellName(x+1, y+1) // both are positive
			if err := f.SetCellDefault("Sheet1", name, cell); err != nil {
				return "", err
			}
		}
	}
	b, err := f.WriteToBuffer()
	return b.String(), err
}

// Archives lists the kinds that Archive writes.
var Archives = []string{"zip", "tar", "tar.gz", "tar.bz2", "tar.xz", "tar.zst"}

// Archive returns the files as an archive of one of the kinds in Archives.
func (f Files) Archive(ctx context.Context, kind string) (string, error) {
	format, _, err := archives.Identify(ctx, "."+kind, nil)
	archiver, ok := format.(archives.Archiver)
	if !ok {
		return "", fmt.Errorf("no archive of kind %s: %w", kind, err)
	}
	var list []archives.FileInfo
	for _, name := range slices.Sorted(maps.Keys(f)) {
		one := fstest.MapFS{"file": {Data: []byte(f[name]), Mode: 0o644}}
		info, _ := one.Stat("file") // it is there
		list = append(list, archives.FileInfo{FileInfo: info, NameInArchive: name, Open: func() (fs.File, error) { return one.Open("file") }})
	}
	var b bytes.Buffer
	err = archiver.Archive(ctx, &b, list)
	return b.String(), err
}
