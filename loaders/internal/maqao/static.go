package maqao

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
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

// staticAnalysis adds vectorization, speed-ups and strides to the loops. The
// page of loops has them all in one file; CQA's own files serve the loops it lacks.
func (r *reader) staticAnalysis(runs []runFiles, pages folder) error {
	index, hasIndex := pages.first(loopsPage)
	if hasIndex {
		if err := r.page(index, true); err != nil {
			return err
		}
	}
	cqa, err := r.firstListed(cqaFolders...)
	if err != nil {
		return err
	}
	analyses := map[string]*schema.Loop{}
	for n, run := range r.Runs {
		for i := range run.Loops {
			if err := r.analyse(run, &run.Loops[i], cqa, analyses); err != nil {
				return err
			}
		}
		file, hasTable := runs[n].facts.first("expert_loops.csv")
		if hasTable && !hasIndex && len(cqa.entries) == 0 && len(run.Loops) > 0 {
			t, err := r.table(file, vocab.Loops)
			if err != nil {
				return err
			}
			one := assemble.Builder{Report: schema.Report{Runs: []*schema.Run{run}}}
			one.AddByPosition(t, true)
		}
	}
	return nil
}

// analyse fills a loop from its file of CQA's. The runs share those files, so known keeps what they say.
func (r *reader) analyse(run *schema.Run, l *schema.Loop, cqa folder, known map[string]*schema.Loop) error {
	if len(cqa.entries) == 0 || l.SpeedupFullyVectorized.Valid || l.SpeedupNoScalarInt.Valid {
		return nil
	}
	file, ok := fileOf(cqa, run, l.Module, func(module string) []string {
		return []string{module + "_" + strconv.FormatInt(l.LoopID.V, 10) + "_cqa.csv"}
	})
	if !ok {
		return nil
	}
	if known[file.Name] == nil {
		g, err := r.anyCSV(file)
		if err != nil {
			return err
		}
		analysis, err := vocab.ReadCQA(g)
		if err != nil {
			return err
		}
		known[file.Name] = &analysis
	}
	assemble.Fill(l, known[file.Name])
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
