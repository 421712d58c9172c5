package cube

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// run turns the values into rows.
func (p *profile) run(ctx context.Context) (*schema.Run, error) {
	times := p.metric(timeMetric)
	run := &schema.Run{}
	run.Event = timeMetric
	run.Unit = times.unit()
	p.removeIdleTime(times)
	if err := p.addPaths(ctx, run, times); err != nil {
		return nil, err
	}
	if len(run.Functions) == 0 {
		return nil, grid.Errorf(p.file, 0, "no thread has any time")
	}
	p.describeFunctions(run)
	p.describeWorkers(run)
	p.addMetadata(run)
	if run.Unit == schema.Seconds {
		run.Wall = schema.Of(p.longestRoot(times))
		p.addRegions(run, times)
	}
	var unread []string
	for _, m := range p.anchor.metrics {
		switch {
		case m.Name == timeMetric || m.Name == visitsMetric:
		case m.totals != nil:
			p.addCounters(run, m.Name, m.unit(), m.totals)
		case m.hasData && m.Name != "min_time" && m.Name != "max_time": // Every profile has those two.
			unread = append(unread, m.Name)
		}
	}
	if len(unread) > 0 {
		p.notice(run, false, "metrics that do not add up are left out: "+strings.Join(unread, ", "))
	}
	return run, nil
}

func (p *profile) notice(run *schema.Run, isWarning bool, message string) {
	run.Notices = append(run.Notices, schema.Notice{Origin: schema.At(p.file, 0), Message: message, Warning: isWarning})
}

// removeIdleTime gives a file that Scalasca has remapped the times that were measured.
func (p *profile) removeIdleTime(times *metric) {
	idle := p.metric(idleMetric)
	if idle == nil || !slices.Contains(times.Children, idle) {
		return
	}
	for _, n := range p.anchor.nodes {
		if row := idle.rows[n.position]; row != nil {
			times.add(n, row, -1)
		}
	}
}

// addPaths makes the functions, threads and call paths.
func (p *profile) addPaths(ctx context.Context, run *schema.Run, times *metric) error {
	// A difference below this share of the run is the rounding of the subtraction, and no time.
	const noiseShare = 1e-13
	noise := noiseShare * p.longestRoot(times)
	tree := calltree.New()
	tree.Rooted = true
	threads := make([]calltree.ThreadID, len(p.anchor.locations))
	for i, l := range p.anchor.locations {
		if l.isThread {
			threads[i] = tree.Thread(l.thread)
		}
	}
	elsewhere := make([]float64, len(p.anchor.nodes))
	excess := 0.0
	var stack []calltree.FrameID
	var callers []*node
	for _, n := range p.anchor.nodes {
		if err := ctx.Err(); err != nil {
			return err
		}
		depth := slices.Index(callers, n.parent) + 1
		callers = append(callers[:depth], n)
		stack = append(stack[:depth], tree.Frame(calltree.Frame{Names: n.region.names}))
		if p.isTaskStub(n, callers[0]) {
			continue
		}
		for i, own := range times.rows[n.position] {
			switch {
			case own <= noise:
				excess += max(0, -own)
			case p.anchor.locations[i].isThread:
				tree.Add(threads[i], stack, own)
			default:
				elsewhere[n.position] += own
			}
		}
	}
	tree.Fill(run)
	// An accelerator works while the threads do, so its time is another event.
	p.addCounters(run, "accelerator_time", run.Unit, elsewhere)
	if percent := 100 * excess / run.Cost.V; percent > 0.1 {
		const message = "callees take longer than their callers, by %.3g%% of the run; those callers' own time is taken as 0"
		p.notice(run, true, fmt.Sprintf(message, percent))
	}
	return nil
}

func isTaskRoot(n *node) bool { return n.region.Name == "TASKS" && n.region.plays("artificial") }

// isTaskStub finds the leaves that mark where tasks ran. Their time is given again under the root of all tasks.
func (p *profile) isTaskStub(n, root *node) bool {
	return len(n.Children) == 0 && n.region.plays("task", "task untied") &&
		!isTaskRoot(root) && slices.ContainsFunc(p.anchor.Roots, isTaskRoot)
}

// longestRoot stands for the wall time, which the file does not store.
func (p *profile) longestRoot(times *metric) float64 {
	longest := 0.0
	sums := make([]float64, len(p.anchor.locations))
	for _, root := range p.anchor.Roots {
		clear(sums)
		addBelow(sums, times, root)
		longest = max(longest, slices.Max(sums))
	}
	return longest
}

// addBelow adds each location's value for a call path with its callees.
func addBelow(sums []float64, m *metric, n *node) {
	addRow(sums, m.rows[n.position])
	for _, child := range n.Children {
		addBelow(sums, m, child)
	}
}

func addRow(sums, row []float64) {
	for i, v := range row {
		sums[i] += v
	}
}

func (p *profile) describeWorkers(run *schema.Run) {
	teams := map[schema.Int]int64{}
	hosts := map[string]bool{}
	threads := int64(0)
	largest := int64(0)
	for _, l := range p.anchor.locations {
		if !l.isThread {
			continue
		}
		if threads == 0 {
			run.Host = l.thread.Host
		}
		threads++
		hosts[l.thread.Host] = true
		teams[l.thread.Process]++
		largest = max(largest, teams[l.thread.Process])
	}
	run.Nodes = schema.Of(int64(len(hosts)))
	run.Processes = schema.Of(int64(len(teams)))
	run.ObservedProcesses = run.Processes
	run.ObservedThreads = schema.Of(threads)

	var runtimes []string
	if p.uses("mpi") {
		runtimes = append(runtimes, "MPI")
	}
	if p.uses("openmp") {
		runtimes = append(runtimes, "OpenMP")
		if largest*run.Processes.V == threads {
			run.Threads = schema.Of(largest)
		}
	}
	run.Parallelism = strings.Join(runtimes, "; ")
}

func (p *profile) uses(paradigm string) bool {
	return slices.ContainsFunc(p.anchor.nodes, func(n *node) bool { return n.region.Paradigm == paradigm })
}

func (p *profile) addMetadata(run *schema.Run) {
	// Later releases of Score-P put all under a region with the program's name. Its own regions are in capitals.
	if r := p.anchor.Roots[0].region; r.Paradigm == "measurement" &&
		!slices.Contains([]string{"THREADS", "TASKS", "KERNELS", "TRACE BUFFER FLUSH", "MEASUREMENT OFF"}, r.Name) {
		run.Executable = r.Name
	}
	seen := map[string]bool{"": true}
	for _, attr := range p.anchor.Attributes {
		if seen[attr.Key] || strings.HasPrefix(attr.Key, "CLUSTER MAPPING") {
			continue
		}
		seen[attr.Key] = true
		row := schema.Metric{Metric: attr.Key, Text: attr.Value}
		number, err := strconv.ParseFloat(attr.Value, 64)
		if err == nil && !isNoNumber(number) && !strings.Contains(strings.ToLower(attr.Key), "version") {
			row = schema.Metric{Metric: attr.Key, Value: schema.Of(number)}
		}
		run.Metrics = append(run.Metrics, row)
	}
}
