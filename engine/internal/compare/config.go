package compare

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/perfql/perfql/engine/internal/exchange"
	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/internal/lists"
	"github.com/perfql/perfql/internal/secret"
	"github.com/perfql/perfql/internal/suggest"
)

// config is the repeats of one configuration in a report. Its facts are those of the first.
type config struct {
	report, name  string
	runs          []string
	medianRun     string
	walls         []float64 // of the repeats that have one
	wallEstimated bool
	costs         []float64 // the totals of the repeats that have one
	measure       measure
	samplePeriod  float64 // in seconds; 0 if the run was not sampled
	setupKey      string
	facts         map[string]string // by the names in factNames; empty if unknown
	env           map[string]string
	flags         string
}

// factNames are the facts that queries/diff/runs.sql gives, in the order in which they are shown.
var factNames = []string{
	"workers", "processes", "threads", "nodes", "cpu", "host", "command", "mpi_command", "dataset",
}

// readConfigs returns each operand's configurations, in the order of their runs.
func readConfigs(ctx context.Context, db *script.Session, operands []Operand) ([][]*config, error) {
	runsOf := map[string][]*config{}
	scan := func(rows *sql.Rows) error {
		c, err := scanRun(rows)
		if err != nil {
			return err
		}
		runsOf[c.report] = append(runsOf[c.report], c)
		return nil
	}
	if err := eachOfReports(ctx, db, scan, "diff/runs", reportsOf(operands)); err != nil {
		return nil, err
	}
	var all [][]*config
	for _, operand := range operands {
		configs, err := gatherRepeats(runsOf[operand.Report], operand)
		if err != nil {
			return nil, err
		}
		all = append(all, configs)
	}
	return all, nil
}

func reportsOf(operands []Operand) (reports []string) {
	for _, operand := range operands {
		reports = appendOnce(reports, operand.Report)
	}
	return reports
}

// gatherRepeats makes configurations of the runs that an operand chooses. It leaves the runs as they are.
func gatherRepeats(runs []*config, operand Operand) ([]*config, error) {
	var labels []string
	var chosen []*config
	for _, run := range runs {
		label := secret.Label(run.runs[0])
		labels = append(labels, label)
		if operand.Run == "" || operand.Run == run.runs[0] || operand.Run == label {
			chosen = append(chosen, run)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("%s has no run %q; it has %s", operand.Report, operand.Run, suggest.List(labels))
	}
	var configs []*config
	for _, repeats := range lists.Split(chosen, func(c *config) string { return c.name }) {
		c := *repeats[0]
		c.medianRun = medianRun(repeats)
		c.runs = nil
		c.walls = nil
		c.costs = nil
		for _, repeat := range repeats {
			c.runs = append(c.runs, repeat.runs...)
			c.walls = append(c.walls, repeat.walls...)
			c.costs = append(c.costs, repeat.costs...)
			c.measure = c.measure.sharedWith(repeat.measure)
		}
		configs = append(configs, &c)
	}
	return configs, nil
}

// medianRun returns the label of the repeat with the median wall time or, without any, the median cost.
// Of two in the middle it takes the faster.
func medianRun(repeats []*config) string {
	timed := slices.DeleteFunc(slices.Clone(repeats), func(c *config) bool { return len(c.walls) == 0 })
	if len(timed) == 0 {
		timed = slices.Clone(repeats)
	}
	slices.SortStableFunc(timed, func(a, b *config) int {
		return cmp.Or(slices.Compare(a.walls, b.walls), slices.Compare(a.costs, b.costs))
	})
	return timed[(len(timed)-1)/2].runs[0]
}

// scanRun reads a row of queries/diff/runs.sql as a configuration of one run.
func scanRun(rows *sql.Rows) (*config, error) {
	c := &config{}
	var run, facts, env string
	var wall, period, cost sql.NullFloat64
	err := rows.Scan(&c.report, &run, &c.name, &wall, &c.wallEstimated, &period, &c.setupKey, &facts, &env, &c.flags,
		&cost, &c.measure.event, &c.measure.unit, &c.measure.isMAQAO, &c.measure.hasThreads, &c.measure.isExact)
	if err != nil {
		return nil, err
	}
	c.runs = []string{run}
	c.samplePeriod = period.Float64
	if cost.Valid {
		c.costs = []float64{cost.Float64}
	}
	if wall.Valid {
		c.walls = []float64{wall.Float64}
	}
	if err := json.Unmarshal([]byte(facts), &c.facts); err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(env), &c.env); err != nil {
		return nil, err
	}
	c.mask()
	return c, nil
}

// mask hides the secrets that an older perfql may have stored.
func (c *config) mask() {
	for name, value := range c.facts {
		if rule := exchange.RuleFor("runs", name); rule != nil {
			c.facts[name] = rule("", value)
		}
	}
	for name, value := range c.env {
		c.env[name] = secret.Variable(name, value)
	}
	c.flags = secret.Text(c.flags)
}

// label names the configuration among those of its report.
func (c *config) label() string {
	if len(c.runs) > 1 {
		return fmt.Sprintf("%s (%d repeats)", secret.Label(c.name), len(c.runs))
	}
	return secret.Label(c.runs[0])
}
