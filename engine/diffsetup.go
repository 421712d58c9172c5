package engine

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/perfql/perfql/engine/internal/exchange"
	"github.com/perfql/perfql/internal/secret"
	"github.com/perfql/perfql/internal/suggest"
)

// config is the repeats of one configuration in a report.
type config struct {
	report, name string
	runs         []string
	walls        []float64
	estimated    bool
	facts        map[string]string // by the names in setupFacts
	env          map[string]string
	flags        string
}

// setupFacts are the columns of runs that say how it was run.
var setupFacts = []string{"workers", "processes", "threads", "nodes", "cpu", "host", "command", "mpi_command", "dataset"}

func (db *DB) configs(ctx context.Context, report, only string) ([]*config, error) {
	var configs []*config
	var labels []string
	byName := map[string]*config{}
	err := db.session.Each(ctx, func(rows *sql.Rows) error {
		c := &config{report: report}
		var run, facts, env string
		var wall sql.NullFloat64
		if err := rows.Scan(&run, &c.name, &wall, &c.estimated, &facts, &env, &c.flags); err != nil {
			return err
		}
		if labels = append(labels, secret.Label(run)); only != "" && only != run && only != secret.Label(run) {
			return nil
		}
		if byName[c.name] == nil {
			byName[c.name], configs = c, append(configs, c)
			if err := cmp.Or(json.Unmarshal([]byte(facts), &c.facts), json.Unmarshal([]byte(env), &c.env)); err != nil {
				return err
			}
			c.mask()
		}
		c = byName[c.name]
		if c.runs = append(c.runs, run); wall.Valid {
			c.walls = append(c.walls, wall.Float64)
		}
		return nil
	}, `SELECT run, config, wall_s, wall_estimated, json_object(`+factList()+`)::VARCHAR, coalesce(to_json(env)::VARCHAR, '{}'), coalesce(flags, '')
		FROM runs LEFT JOIN (
			SELECT run, _top(flags, -priority) AS flags FROM (
				SELECT run, compiler_options AS flags, -coverage_pct AS priority FROM functions WHERE report = $1
				UNION ALL SELECT run, text, 1 FROM run_metrics WHERE report = $1 AND metric = 'compilation_flags'
			) GROUP BY run
		) USING (run)
		WHERE report = $1 ORDER BY run_index`, report)
	if err == nil && len(configs) == 0 {
		err = fmt.Errorf("%s has no run %q; it has %s", report, only, suggest.List(labels))
	}
	return configs, err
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

func factList() string {
	var parts []string
	for _, name := range setupFacts {
		parts = append(parts, fmt.Sprintf("'%s', coalesce(%[1]s::VARCHAR, '')", name))
	}
	return strings.Join(parts, ", ")
}

// label names the configuration among those of its report.
func (c *config) label() string {
	if len(c.runs) > 1 {
		return fmt.Sprintf("%s (%d repeats)", secret.Label(c.name), len(c.runs))
	}
	return secret.Label(c.runs[0])
}

// configPair is two configurations to compare. One is nil if the other has no match.
type configPair [2]*config

// pairConfigs pairs the configurations of two reports by how they were run, the closest first.
func pairConfigs(old, next []*config) ([]configPair, error) {
	if len(old) == 1 && len(next) == 1 {
		return []configPair{{old[0], next[0]}}, nil
	}
	partner := map[*config]*config{}
	for _, same := range []func(*config) string{
		func(c *config) string { return fmt.Sprint(c.facts, c.env, c.name) },
		func(c *config) string {
			return fmt.Sprint(c.facts["workers"], c.facts["processes"], c.facts["command"], c.facts["dataset"], c.env)
		},
		func(c *config) string {
			return fmt.Sprintf("%q", []string{c.facts["workers"], c.facts["processes"], c.facts["command"], c.facts["dataset"]})
		},
		func(c *config) string { return c.facts["workers"] + " " + c.facts["processes"] },
		func(c *config) string { return c.facts["workers"] },
	} {
		waiting := map[string][]*config{}
		for _, c := range next {
			if partner[c] == nil {
				waiting[same(c)] = append(waiting[same(c)], c)
			}
		}
		for _, c := range old {
			if key := same(c); partner[c] == nil && len(waiting[key]) > 0 {
				partner[c], partner[waiting[key][0]], waiting[key] = waiting[key][0], c, waiting[key][1:]
			}
		}
	}
	if len(partner) == 0 {
		return nil, fmt.Errorf("no run of %s has as many workers as one of %s; choose two with REPORT:RUN, such as %[1]s:%[3]s", old[0].report, next[0].report, secret.Label(old[0].runs[0]))
	}
	var pairs []configPair
	for _, c := range old {
		pairs = append(pairs, configPair{c, partner[c]})
	}
	for _, c := range next {
		if partner[c] == nil {
			pairs = append(pairs, configPair{nil, c})
		}
	}
	return pairs, nil
}

// unknownSetup ends a line of the set-up that is about a masked value.
const unknownSetup = ": masked in whole or in part, so it may or may not differ"

// SplitSetup parts the lines of Setup into what is known to differ, and what
// cannot be compared because it is masked.
func (c *Comparison) SplitSetup() (changed, unknown []string) {
	for _, line := range c.Setup {
		if strings.HasSuffix(line, unknownSetup) {
			unknown = append(unknown, line)
		} else {
			changed = append(changed, line)
		}
	}
	return changed, unknown
}

// setup lists what differs in how a pair was run, and what may differ behind a mask.
func (p configPair) setup() (lines []string) {
	old, next := p[0], p[1]
	if old == nil || next == nil {
		return nil
	}
	differ := func(name, a, b, missing string) {
		if (secret.In(a) || secret.In(b)) && secret.MayEqual(a, b) {
			lines = append(lines, name+unknownSetup)
		} else if a != b {
			lines = append(lines, fmt.Sprintf("%s: %s -> %s", name, cmp.Or(a, missing), cmp.Or(b, missing)))
		}
	}
	for _, name := range setupFacts {
		differ(name, old.facts[name], next.facts[name], "(not given)")
	}
	variables := slices.Concat(slices.Collect(maps.Keys(old.env)), slices.Collect(maps.Keys(next.env)))
	slices.Sort(variables)
	for _, name := range slices.Compact(variables) {
		differ("env "+name, old.env[name], next.env[name], "(not given)")
	}
	oldCompiler, oldFlags := splitFlags(old.flags)
	newCompiler, newFlags := splitFlags(next.flags)
	differ("compiler", oldCompiler, newCompiler, "(unknown)")
	if len(oldFlags) > 0 && len(newFlags) > 0 {
		differ("flags", onlyIn(oldFlags, newFlags), onlyIn(newFlags, oldFlags), "(none)")
	}
	if (secret.In(old.flags) || secret.In(next.flags)) && !slices.Contains(lines, "flags"+unknownSetup) {
		lines = append(lines, "flags"+unknownSetup)
	}
	return lines
}

// splitFlags parts a compiler's banner from its flags, less those that name files.
func splitFlags(options string) (compiler string, flags []string) {
	banner, rest, _ := strings.Cut(options, " -")
	banner, _, _ = strings.Cut(banner, " /")
	for flag := range strings.FieldsSeq("-" + rest) {
		if len(flag) > 2 && flag[0] == '-' && !strings.Contains(flag, "/") && flag[1] != 'I' && !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	return banner, flags
}

// onlyIn returns the flags that others lack. GCC spells -march=native out as a
// hundred features, so those come last and are counted.
func onlyIn(flags, others []string) string {
	var telling []string
	features := 0
	for _, flag := range flags {
		switch {
		case slices.Contains(others, flag):
		case len(flags) > 40 && (strings.HasPrefix(flag, "-m") && !strings.Contains(flag, "=") || strings.HasPrefix(flag, "--param")):
			features++
		default:
			telling = append(telling, flag)
		}
	}
	if features > 0 {
		telling = append(telling, fmt.Sprintf("and %d target features", features))
	}
	return strings.Join(telling, " ")
}
