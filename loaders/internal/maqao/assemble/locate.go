package assemble

import (
	"strings"

	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// LocateFunctions gives each function without a file that of its loops and call sites, and the lines
// that those span. The function's own lines may reach further.
func LocateFunctions(run *schema.Run) {
	// Nothing tells to which of several rows with one name a call site belongs.
	namesakes := make(map[schema.Names]int, len(run.Functions))
	// Link-time optimization inlines across source files, so a third of such guesses would name the wrong one.
	inlinesAcrossFiles := map[string]bool{}
	for i := range run.Functions {
		f := &run.Functions[i]
		namesakes[f.Names]++
		if !inlinesAcrossFiles[f.Module] && isLinkTimeBuild(f.CompilerOptions) {
			inlinesAcrossFiles[f.Module] = true
		}
	}
	ranges := map[schema.Names][]schema.Source{}
	add := func(names schema.Names, lines schema.Source) {
		if lines.File != "" && lines.LineFirst.Valid && namesakes[names] == 1 && !inlinesAcrossFiles[names.Module] {
			ranges[names] = append(ranges[names], lines)
		}
	}
	for i := range run.Loops {
		add(run.Loops[i].Names, run.Loops[i].Source)
	}
	for _, frame := range run.CallFrames {
		add(frame.Names, schema.Source{File: frame.File, LineFirst: frame.Line, LineLast: frame.Line})
	}
	for i := range run.Functions {
		f := &run.Functions[i]
		if f.File == "" && len(ranges[f.Names]) > 0 && !symbol.IsUnknown(f.Function) {
			f.Source = vocab.FunctionSource(ranges[f.Names])
		}
	}
}

func isLinkTimeBuild(options string) bool {
	return strings.Contains(options, "GNU GIMPLE") || strings.Contains(options, " -flto") ||
		strings.Contains(options, " -ipo")
}
