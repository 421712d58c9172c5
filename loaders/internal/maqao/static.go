package maqao

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/maqao/assemble"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// fileOf finds the file that MAQAO wrote for something in a module, which old
// versions call "binary" if it is the executable.
func fileOf(f folder, run *schema.Run, module string, names func(module string) []string) (files.Path, bool) {
	file, ok := f.first(names(module)...)
	if !ok && module == path.Base(run.Executable) {
		return f.first(names("binary")...)
	}
	return file, ok
}

// staticAnalysis adds vectorization, speed-ups and strides to the loops from a table of them all: the page
// of loops or, if CQA's own files are missing too, each run's. loopAnalysis reads the files of single loops.
func (r *reader) staticAnalysis(runs []runFiles, pages folder) error {
	if index, ok := pages.first(loopsPage); ok {
		return r.page(index, true)
	}
	cqa, err := r.firstListed(cqaFolders...)
	if err != nil || len(cqa.entries) > 0 {
		return err
	}
	for n, run := range r.Runs {
		file, hasTable := runs[n].facts.first(expertLoopsFile)
		if !hasTable || len(run.Loops) == 0 {
			continue
		}
		t, err := r.table(file, vocab.Loops)
		if err != nil {
			return err
		}
		one := assemble.Builder{Report: schema.Report{Runs: []*schema.Run{run}}}
		one.AddByPosition(t, true)
	}
	return nil
}

// compilerOptions gives each function the flags of its source file. ok is
// false if the experiment has no list of them.
func (r *reader) compilerOptions() (ok bool, err error) {
	g, err := r.anyCSV(r.input.Root.Join(optionsFile))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(g.Rows) == 0 {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	// The file has no last line end, but each row closes with a separator, as the header does.
	if last := g.Rows[len(g.Rows)-1]; last.Open && len(last.Cells) < len(g.Rows[0].Cells) {
		return false, grid.Errorf(g.File, last.Line, "the file is cut short in the middle of this row")
	}
	column := func(name string) int { return slices.Index(g.Rows[0].Cells, name) }
	module := column("module")
	source := column("src_file")
	flags := column("opts")
	options := map[sourceFile]string{}
	for _, row := range g.Rows[1:] {
		key := sourceFile{row.Cell(module), path.Base(row.Cell(source))}
		options[key] = cmp.Or(options[key], strings.TrimSpace(row.Cell(flags)))
	}
	for _, run := range r.Runs {
		for i := range run.Functions {
			if f := &run.Functions[i]; f.File != "" {
				f.CompilerOptions = optionsOf(f, options)
			}
		}
	}
	return flags >= 0, nil
}

type sourceFile struct{ module, name string }

// optionsOf returns the flags of a function's main file. A header has none, so its other files are tried too.
func optionsOf(f *schema.Function, options map[sourceFile]string) string {
	flags := options[sourceFile{f.Module, f.File}]
	if flags != "" || f.SourceRanges == "" {
		return flags
	}
	for lines := range strings.SplitSeq(f.SourceRanges, ",") {
		name, _, _ := strings.Cut(lines, ":")
		flags = cmp.Or(flags, options[sourceFile{f.Module, name}])
	}
	return flags
}
