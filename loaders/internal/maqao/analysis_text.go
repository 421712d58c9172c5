package maqao

import (
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// textAnalysis adds the paths and the advice in a text report to the runs that were read from it.
func (r *reader) textAnalysis(text string) {
	reports := vocab.ReadTextAnalysis(text)
	if len(reports) != len(r.Runs) {
		return // Loops are numbered for each build, so advice must not go to another report's run.
	}
	for n, run := range r.Runs {
		for i := range run.Loops {
			l := &run.Loops[i]
			if found := reports[n][keyOfLoop(l)]; found != nil {
				figures := schema.Loop{Analysis: schema.Analysis{Paths: found.Paths}}
				analysis := analysedLoop{figures: figures, advice: found.Advice, hasAdvice: true}
				analysis.addTo(run, l)
			}
		}
	}
}
