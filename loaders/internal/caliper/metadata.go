package caliper

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/perfql/perfql/internal/secret"
	"github.com/perfql/perfql/loaders/internal/derive"
	"github.com/perfql/perfql/schema"
)

// lastDate is the start of the year 3000, in seconds since 1970.
const lastDate = 32503680000

var (
	commandKeys     = []string{"cmdline", "env.cmdline"}
	environmentKeys = []string{"env", "environ", "environment"}
)

// describe sets the facts that Caliper and its companion Adiak have fixed keys for, and keeps all keys as metrics.
func (p *profile) describe(run *schema.Run) {
	run.Executable = cmp.Or(p.globals["executablepath"].text, p.globals["executable"].text)
	run.Host = cmp.Or(p.globals["hostname"].text, p.globals["env.hostname"].text)
	run.Processes = p.count("mpi.world.size").Or(p.count("jobsize"))
	run.Nodes = p.count("numhosts")
	if seconds, err := parseAmount(p.globals["walltime"].text); err == nil && seconds > 0 {
		run.Wall = schema.Of(seconds)
	}
	if date, err := parseID(p.globals["launchdate"].text); err == nil && date.V > 0 && date.V < lastDate {
		run.StartedAt = time.Unix(date.V, 0).UTC()
	}
	for _, key := range slices.Sorted(maps.Keys(p.globals)) {
		item := p.globals[key]
		if key == "" || item.text == "" || slices.Contains(environmentKeys, strings.ToLower(key)) {
			continue
		}
		if slices.Contains(commandKeys, key) {
			run.Command = commandOf(item.text)
			item = global{text: secret.Command(run.Command), isText: true}
		}
		run.Metrics = append(run.Metrics, metricOf(key, item))
	}
}

func (p *profile) count(key string) schema.Int {
	count, err := parseID(p.globals[key].text)
	if err != nil || count.V < 1 || count.V > derive.MaxWorkers {
		return schema.Int{}
	}
	return count
}

// commandOf turns Adiak's list, [a,b], into words, which is the form in which secrets are recognised.
func commandOf(text string) string {
	if !strings.HasPrefix(text, "[") || !strings.HasSuffix(text, "]") {
		return text
	}
	return strings.ReplaceAll(text[1:len(text)-1], ",", " ")
}

// metricOf keeps a secret as text even if it is a number, since only text is masked.
func metricOf(key string, item global) schema.Metric {
	number, err := parseAmount(item.text)
	if err != nil || item.isText || secret.Field(key, item.text) != item.text {
		return schema.Metric{Metric: key, Text: item.text}
	}
	return schema.Metric{Metric: key, Value: schema.Of(number)}
}
