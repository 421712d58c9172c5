// Package tau reads TAU's profiles: a file profile.NODE.CONTEXT.THREAD for each thread, in one
// folder, or in a folder MULTI__name for each metric.
package tau

import (
	"cmp"
	"context"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// The kinds of claim.
const (
	oneThread   = "thread"
	oneMetric   = "metric"
	manyMetrics = "metrics"
)

const metricPrefix = "MULTI__"

var threadFileName = regexp.MustCompile(`^profile\.(-?\d{1,9})\.(\d{1,9})\.(\d{1,9})$`)

// Format is TAU's format.
type Format struct{}

// Name returns the value of reports.tool.
func (Format) Name() string { return "tau" }

// Claim takes the profiles of a folder together. One thread's file counts only if the user names it.
func (Format) Claim(c format.Candidate) (format.Claim, bool) {
	if !c.IsFolder() {
		return format.Claim{Kind: oneThread, Streams: true}, c.Given && firstLine.Match(c.Head)
	}
	hasMetrics := slices.ContainsFunc(c.Entries, func(entry files.Entry) bool {
		if !isMetricFolder(entry.Name) {
			return false
		}
		folder := c.Folder.Join(entry.Name)
		entries, _ := folder.List() // The search tells of a folder that cannot be listed.
		return firstProfile(folder, entries) != ""
	})
	if first := firstProfile(c.Folder, c.Entries); first != "" {
		claim := format.Claim{Kind: oneMetric, Owns: isThreadFile, Covers: isThreadFile}
		if hasMetrics { // TAU writes one layout or the other, so these are two runs.
			claim.Main = first
		}
		return claim, true
	}
	return format.Claim{Kind: manyMetrics, Owns: isMetricFolder, Covers: isMetricFolder, Reads: inMetric}, hasMetrics
}

func isThreadFile(name string) bool   { return threadFileName.MatchString(name) }
func isMetricFolder(name string) bool { return strings.HasPrefix(name, metricPrefix) }

func inMetric(name string, isFolder bool) bool {
	folder, file, isBelow := strings.Cut(name, "/")
	return isMetricFolder(folder) && (isFolder && !isBelow || isThreadFile(file))
}

// firstProfile returns the first entry with the name and the content of a thread's file, if there is one.
func firstProfile(folder files.Path, entries []files.Entry) string {
	for _, entry := range entries {
		if isThreadFile(entry.Name) && startsLikeProfile(folder.Join(entry.Name)) {
			return entry.Name
		}
	}
	return ""
}

func startsLikeProfile(path files.Path) bool {
	if info, err := path.Stat(); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := path.Open()
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, format.HeadSize)) // What could be read decides.
	return firstLine.Match(head)
}

// threadFile is a file, and the numbers in its name.
type threadFile struct {
	path                  files.Path
	node, context, thread int64
}

// Read returns one run. Its costs are those of the metric that is nearest to wall time.
func (Format) Read(ctx context.Context, input *format.Input) (*schema.Report, error) {
	groups, err := filesByMetric(input)
	if err != nil {
		return nil, err
	}
	p := newProfile()
	for _, group := range groups {
		m := &metric{sampled: map[string]float64{}}
		for _, file := range group {
			if err := p.read(ctx, input, m, file); err != nil {
				return nil, err
			}
		}
		p.metrics = append(p.metrics, m)
	}
	if len(p.timers) == 0 {
		return nil, grid.Errorf(input.Root.String(), 0, "the TAU profile has no timers")
	}
	slices.SortStableFunc(p.metrics, func(a, b *metric) int { return cmp.Compare(a.rank(), b.rank()) })
	run := p.run()
	if input.Claim.Kind == oneThread {
		warn(run, "This is the file of one thread. If the run had others, load the folder in its place.")
	}
	info := schema.Info{Format: "text", ToolVersion: p.metrics[0].threads[0].metadata["TAU Version"]}
	return &schema.Report{Info: info, Runs: []*schema.Run{run}}, nil
}

func filesByMetric(input *format.Input) ([][]threadFile, error) {
	folders := []files.Path{input.Root}
	switch input.Claim.Kind {
	case oneThread:
		return [][]threadFile{{{path: input.Root}}}, nil
	case manyMetrics:
		entries, err := input.List(input.Root)
		if err != nil {
			return nil, err
		}
		folders = nil
		for _, entry := range entries {
			if isMetricFolder(entry.Name) {
				folders = append(folders, input.Root.Join(entry.Name))
			}
		}
	}
	var groups [][]threadFile
	for _, folder := range folders {
		entries, err := input.List(folder)
		if err != nil {
			return nil, err
		}
		if group := threadFiles(folder, entries); len(group) > 0 {
			groups = append(groups, group)
		}
	}
	return groups, nil
}

// threadFiles returns the files of each process together, with its main thread first.
func threadFiles(folder files.Path, entries []files.Entry) (found []threadFile) {
	for _, entry := range entries {
		if m := threadFileName.FindStringSubmatch(entry.Name); m != nil {
			found = append(found, threadFile{folder.Join(entry.Name), integer(m[1]).V, integer(m[2]).V, integer(m[3]).V})
		}
	}
	slices.SortFunc(found, func(a, b threadFile) int {
		return cmp.Or(cmp.Compare(a.node, b.node), cmp.Compare(a.context, b.context), cmp.Compare(a.thread, b.thread))
	})
	return found
}

func integer(text string) schema.Int {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return schema.Int{}
	}
	return schema.Of(n)
}
