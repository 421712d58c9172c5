package assemble

import (
	"math"

	"github.com/perfql/perfql/schema"
)

// Complete works out the figures that no table states. The runs' workers must have been counted.
func (b *Builder) Complete() {
	if len(b.Runs) == 0 {
		return
	}
	inferred := inferParents(b)
	for _, run := range b.Runs {
		RenameBinary(run, run.Executable)
		completeWall(run)
		completeCosts(run)
		completeThreadSum(run)
		completeTree(run, !inferred)
		completeOutside(run)
	}
}

func completeWall(run *schema.Run) {
	if run.Wall.Valid {
		return
	}
	implied := impliedWall(run)
	if implied.Valid {
		run.Wall = schema.Of(significant(implied.V))
		run.WallEstimated = true
	}
}

// significant rounds an estimate to five digits, which is more than it has.
func significant(v float64) float64 {
	scale := math.Pow(10, 4-math.Floor(math.Log10(v)))
	if rounded := math.Round(v*scale) / scale; rounded > 0 {
		return rounded
	}
	return v
}
