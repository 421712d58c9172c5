package vocab

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

const settings = `(?i:Number (?:processes|threads) per (?:node|process)|Number (?:processes|nodes)|Run Command|MPI Command|Dataset|Run Directory|Pinning Command)`

var (
	settingKey = regexp.MustCompile(settings + `:|[A-Z][A-Z0-9_]+:(?: |$)`)
	lineKey    = regexp.MustCompile(`(?m)^(?:` + settings + `|[A-Za-z_]\w*):`)
	// In FALSEOMP_PLACES, the variable starts after the value before it.
	knownVariable = regexp.MustCompile(`GOMP_(CPU_AFFINITY|SPINCOUNT|STACKSIZE|DEBUG)|OMP_|KMP_|MKL_|OPENBLAS_|I_MPI_|OMPI_|MPICH_|UCX_|LD_(PRELOAD|LIBRARY)`)
)

func isDescription(row grid.Row) bool {
	if len(row.Cells) < 2 {
		return false
	}
	for i, cell := range row.Cells {
		if cell != "" {
			rest := row.Cells[i+1:]
			return len(cell) > 4 && strings.EqualFold(cell[:4], "run ") && settingKey.MatchString(strings.Join(rest, ""))
		}
	}
	return false
}

// descriptions reads the leading rows that describe a run each.
func descriptions(rows []grid.Row) (runs []*schema.Run) {
	for _, row := range rows[:min(len(rows), MaxRuns)] {
		if !isDescription(row) {
			break
		}
		cells := row.Filled()
		run := &schema.Run{Label: strings.TrimSpace(cells[0][len("Run "):])}
		text := strings.Join(cells[1:], ",") // unquoted CSV splits it
		Describe(run, text)
		// Later runs list only what differs from the first.
		if len(runs) > 0 {
			first, lower := runs[0], strings.ToLower(text)
			inherit := func(field *string, key, value string) {
				if !strings.Contains(lower, key) {
					*field = cmp.Or(*field, value)
				}
			}
			inherit(&run.Command, "run command:", first.Command)
			inherit(&run.MPICommand, "mpi command:", first.MPICommand)
			inherit(&run.Dataset, "dataset:", first.Dataset)
			run.Nodes, run.Processes = run.Nodes.Or(first.Nodes), run.Processes.Or(first.Processes)
		}
		runs = append(runs, run)
	}
	return runs
}

// Describe reads a run's settings, "Key: value" each. They stand on lines of
// their own or, after a conversion, glued together.
func Describe(run *schema.Run, text string) {
	glued := !strings.Contains(text, "\n")
	pattern := lineKey
	if glued {
		pattern = settingKey
	}
	keys := pattern.FindAllStringIndex(text, MaxEnv)
	for _, k := range keys {
		if at := knownVariable.FindStringIndex(text[k[0]:k[1]]); glued && at != nil && !strings.Contains(text[k[0]:k[0]+at[0]], "_") {
			k[0] += at[0]
		}
	}
	for i, k := range keys {
		end := len(text)
		if i+1 < len(keys) {
			end = keys[i+1][0]
		}
		key := strings.TrimRight(text[k[0]:k[1]], ": ")
		value, _, _ := strings.Cut(text[k[1]:end], "\n")
		if strings.Contains(key, " ") || strings.EqualFold(key, "dataset") {
			new(Reader).SetFact(run, key, value)
		} else {
			SetEnv(run, key, value)
		}
	}
}
