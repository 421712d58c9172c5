package compare

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"

	"github.com/perfql/perfql/engine/internal/exchange"
	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/internal/secret"
	"github.com/perfql/perfql/internal/suggest"
	"github.com/perfql/perfql/queries"
)

// config is the repeats of one configuration in a report. Its facts are those of the first.
type config struct {
	report, name  string
	runs          []string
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

// readConfigs returns an operand's configurations, in the order of their runs.
func readConfigs(ctx context.Context, db *script.Session, operand Operand) ([]*config, error) {
	var configs []*config
	var labels []string
	byName := map[string]*config{}
	scan := func(rows *sql.Rows) error {
		c, err := scanRun(rows)
		if err != nil {
			return err
		}
		c.report = operand.Report
		label := secret.Label(c.runs[0])
		labels = append(labels, label)
		if operand.Run != "" && operand.Run != c.runs[0] && operand.Run != label {
			return nil
		}
		first := byName[c.name]
		if first == nil {
			c.mask()
			byName[c.name] = c
			configs = append(configs, c)
			return nil
		}
		first.runs = append(first.runs, c.runs...)
		first.walls = append(first.walls, c.walls...)
		first.costs = append(first.costs, c.costs...)
		first.measure = first.measure.sharedWith(c.measure)
		return nil
	}
	if err := db.Each(ctx, scan, queries.Internal("diff/runs"), operand.Report); err != nil {
		return nil, err
	}
	if len(configs) == 0 {
		return nil, fmt.Errorf("%s has no run %q; it has %s", operand.Report, operand.Run, suggest.List(labels))
	}
	return configs, nil
}

// scanRun reads a row of queries/diff/runs.sql as a configuration of one run.
func scanRun(rows *sql.Rows) (*config, error) {
	c := &config{}
	var run, facts, env string
	var wall, period, cost sql.NullFloat64
	err := rows.Scan(&run, &c.name, &wall, &c.wallEstimated, &period, &c.setupKey, &facts, &env, &c.flags,
		&cost, &c.measure.event, &c.measure.unit, &c.measure.isMAQAO, &c.measure.hasThreads)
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
	return c, json.Unmarshal([]byte(env), &c.env)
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
