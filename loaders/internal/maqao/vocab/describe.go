package vocab

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// settings matches the keys in a run's description that are no environment variables.
const settings = `(?i:Number (?:processes|threads) per (?:node|process)|Number (?:processes|nodes)` +
	`|Run Command|MPI Command|Dataset|Run Directory|Pinning Command)`

// runPrefix stands before the label in the first cell of a description.
const runPrefix = "Run "

var (
	gluedKey      = regexp.MustCompile(settings + `:|[A-Z][A-Z0-9_]+:(?: |$)`)
	lineKey       = regexp.MustCompile(`(?m)^(?:` + settings + `|[A-Za-z_]\w*):`)
	knownVariable = regexp.MustCompile(`GOMP_(CPU_AFFINITY|SPINCOUNT|STACKSIZE|DEBUG)` +
		`|OMP_|KMP_|MKL_|OPENBLAS_|I_MPI_|OMPI_|MPICH_|UCX_|LD_(PRELOAD|LIBRARY)`)
)

// isDescription reports whether a row has a run's label, and then its settings.
func isDescription(row grid.Row) bool {
	for i, cell := range row.Cells {
		if cell != "" {
			return hasPrefixFold(cell, runPrefix) && gluedKey.MatchString(strings.Join(row.Cells[i+1:], ""))
		}
	}
	return false
}

// readDescriptions takes the next rows, as far as they describe a run each.
func readDescriptions(rows *grid.Cursor) (runs []*schema.Run) {
	for len(runs) < MaxRuns {
		next := rows.Peek(1)
		if len(next) == 0 || !isDescription(next[0]) {
			break
		}
		cells := rows.Take().Filled()
		run := &schema.Run{Label: strings.TrimSpace(cells[0][len(runPrefix):])}
		// CSV without quotes splits the description at each comma.
		text := strings.Join(cells[1:], ",")
		Describe(run, text)
		if len(runs) > 0 {
			inheritSettings(run, runs[0], text)
		}
		runs = append(runs, run)
	}
	return runs
}

// inheritSettings completes a later run, whose description lists only what differs from the first.
// A key with an empty value is such a difference.
func inheritSettings(run, first *schema.Run, description string) {
	description = strings.ToLower(description)
	inherit := func(fact *string, key, value string) {
		if !strings.Contains(description, key) {
			*fact = cmp.Or(*fact, value)
		}
	}
	inherit(&run.Command, "run command:", first.Command)
	inherit(&run.MPICommand, "mpi command:", first.MPICommand)
	inherit(&run.Dataset, "dataset:", first.Dataset)
	run.Nodes = run.Nodes.Or(first.Nodes)
	run.Processes = run.Processes.Or(first.Processes)
}

// Describe reads a run's settings, "Key: value" each. They stand on lines of
// their own or, after a conversion, glued together.
func Describe(run *schema.Run, text string) {
	keys := findKeys(text)
	for i, span := range keys {
		valueEnd := len(text)
		if i+1 < len(keys) {
			valueEnd = keys[i+1].start
		}
		key := strings.TrimRight(text[span.start:span.end], ": ")
		value, _, _ := strings.Cut(text[span.end:valueEnd], "\n")
		if hasSpace(key) || strings.EqualFold(key, "dataset") {
			new(Reader).SetFact(run, key, value)
		} else {
			SetEnv(run, key, value)
		}
	}
}

// A keySpan is where a key stands in a description, with its colon.
type keySpan struct{ start, end int }

func findKeys(text string) (keys []keySpan) {
	if strings.Contains(text, "\n") {
		for _, match := range lineKey.FindAllStringIndex(text, MaxEnv) {
			keys = append(keys, keySpan{start: match[0], end: match[1]})
		}
		return keys
	}
	for _, match := range gluedKey.FindAllStringIndex(text, MaxEnv) {
		span := keySpan{start: match[0], end: match[1]}
		// In FALSEOMP_PLACES, the capitals before the known variable end the previous value.
		key := text[span.start:span.end]
		known := knownVariable.FindStringIndex(key)
		if known != nil && !strings.Contains(key[:known[0]], "_") {
			span.start += known[0]
		}
		keys = append(keys, span)
	}
	return keys
}
