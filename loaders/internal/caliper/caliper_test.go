package caliper_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/loaders/internal/profiletest"
	"github.com/perfql/perfql/schema"
)

// spot has inclusive sums over two ranks, and a time series that repeats some of them.
const spot = `__rec=node,id=12,attr=8,data=attribute.unit,parent=3
__rec=node,id=13,attr=12,data=sec,parent=5
__rec=node,id=14,attr=8,data=sum#inclusive#sum#time.duration,parent=13
__rec=node,id=15,attr=8,data=max#inclusive#sum#time.duration,parent=13
__rec=node,id=16,attr=8,data=sum#sum#rc.count,parent=2
__rec=node,id=17,attr=10,data=268,parent=3
__rec=node,id=18,attr=8,data=phase,parent=17
__rec=node,id=19,attr=8,data=spot.channel,parent=3
__rec=node,id=20,attr=18,data=main
__rec=node,id=21,attr=18,data=a\,b\=c,parent=20
__rec=node,id=22,attr=19,data=timeseries
__rec=node,id=23,attr=8,data=sum#sum#gpu.ns,parent=2
__rec=ctx,attr=14,data=1
__rec=ctx,ref=20,attr=14=15=16,data=10=7=2
__rec=ctx,ref=21,attr=14=15=16=23,data=6=4=8=2000000000
__rec=ctx,ref=21=22,attr=14,data=3
__rec=node,id=30,attr=8,data=mpi.world.size,parent=1
__rec=node,id=31,attr=8,data=executablepath,parent=3
__rec=node,id=32,attr=8,data=version,parent=3
__rec=node,id=33,attr=8,data=cmdline,parent=3
__rec=node,id=34,attr=8,data=db_password,parent=1
__rec=node,id=35,attr=8,data=environment,parent=3
__rec=globals,attr=30=31=32=33=34=35,data=2=/bin/heat=2.10=[heat\,--password\,hunter2]=987654=HOME:/home/me
`

const perRank = `{
  "data": [
    [ 3000000000.000000, 0, 1 ],
    [ 1000000000.000000, 1, 1 ],
    [ 2000000000.000000, 0, 0 ],
    [ 500000000.000000, 1, null ]
  ],
  "columns": [ "sum#time.duration.ns", "mpi.rank", "path" ],
  "column_metadata": [ { "is_value": true }, { "is_value": true }, { "is_value": false } ],
  "nodes": [ { "label": "main" }, { "label": "solve", "parent": 0 } ],
  "size": "30"
}
`

func load(t *testing.T, content string) (*schema.Report, error) {
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{fixture.File(t, "profile", content)}})
	defer found.Close()
	if len(found.Sources) != 1 {
		return nil, errors.New("not found")
	}
	return found.Sources[0].Load(t.Context(), loaders.Options{})
}

func figure(f schema.Float) string {
	if !f.Valid {
		return "-"
	}
	return fmt.Sprintf("%.6g", f.V)
}

// summary lists the run, and each function's cost, time, slowest thread and calls.
func summary(run *schema.Run) string {
	text := fmt.Sprintf("%s %s, wall %s, %d workers", figure(run.Cost), run.Unit, figure(run.Wall), run.Workers.V)
	for _, f := range run.Functions {
		text += fmt.Sprintf("; %s %s %s %s %d",
			f.Function, figure(f.OwnCost), figure(f.Time), figure(f.MaxThread), f.Calls.V)
	}
	return text
}

func TestFigures(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"spot": {spot, "11 s, wall 7, 2 workers; <no region> 1 0.5 - 0; main 4 2 - 2; a,b=c 6 3 - 8"},
		"per rank": {
			perRank,
			"6.5 s, wall 5, 2 workers; <no region> 0.5 0.384615 0.5 0; main 2 1.53846 2 0; solve 4 3.07692 3 0",
		},
		"no unit": {
			strings.Replace(perRank, ".ns", "", 1),
			"6.5e+09 , wall -, 2 workers; <no region> 5e+08 - - 0; main 2e+09 - - 0; solve 4e+09 - - 0",
		},
	} {
		if got := summary(profiletest.Run(t, fixture.File(t, "profile", c.content))); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

func TestMetadataAndCounters(t *testing.T) {
	run := profiletest.Run(t, fixture.File(t, "profile", spot))
	got := run.App
	for _, m := range run.Metrics {
		got += fmt.Sprintf("; %s %s %s", m.Metric, figure(m.Value), m.Text)
	}
	for _, c := range run.Counters {
		got += fmt.Sprintf("; %s %s %s %s", c.Function, c.Event, figure(c.Value), c.Unit)
	}
	const want = "heat; cmdline - heat --password <masked>; db_password - <masked>; executablepath - /bin/heat; " +
		"mpi.world.size 2 ; version - 2.10; a,b=c gpu 2 s"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAnInnerRegionBeyondItsOuterOneIsTold(t *testing.T) {
	run := profiletest.Run(t, fixture.File(t, "profile", strings.Replace(spot, "data=10=7", "data=5=7", 1)))
	if len(run.Notices) != 1 || !strings.Contains(run.Notices[0].Message, "by 14%") {
		t.Errorf("got %v, want a notice of 1 in 7", run.Notices)
	}
}

func TestDamage(t *testing.T) {
	for want, content := range map[string]string{
		":23: the file is cut off":      spot[:len(spot)-3],
		":16: the file is cut off":      strings.Split(spot, "__rec=node,id=30")[0],
		`:14: node "99" is not`:         strings.Replace(spot, "ref=20", "ref=99", 1),
		":14: the record has 3":         strings.Replace(spot, "10=7=2", "10=7", 1),
		":14: the value of":             strings.Replace(spot, "10=7=2", "nan=7=2", 1),
		"without a sum of time":         strings.Replace(spot, "sum#inclusive", "avg#inclusive", 1),
		"cut off within":                perRank[:70],
		"row 1 of data: node 1 is in a": strings.Replace(perRank, `"parent": 0`, `"parent": 1`, 1),
		"row 4 of data: node 7 is not":  strings.Replace(perRank, "null", "7", 1),
	} {
		if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLookAlikesArePassedOver(t *testing.T) {
	root := fixture.Write(t, map[string]string{
		"table.json":   `{"data": [[1.5, 2]], "columns": ["time", "path"], "index": [0]}`,
		"parse.py":     "if line.startswith('__rec=node,id=1,'):\n",
		"compact.json": strings.Join(strings.Fields(perRank), ""),
	})
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{root}})
	defer found.Close()
	if len(found.Sources) != 1 || !strings.Contains(found.Sources[0].Names[0], "compact") {
		t.Errorf("got %v, want compact.json alone", found.Sources)
	}
}

func TestRealProfiles(t *testing.T) { profiletest.Check(t, "caliper/") }

func FuzzRead(f *testing.F) {
	f.Add(spot)
	f.Add(perRank)
	f.Fuzz(func(t *testing.T, content string) {
		report, err := load(t, content)
		if err == nil && report.Info.Tool == "caliper" && !(report.Runs[0].Cost.V > 0) {
			t.Errorf("a run has the cost %v", report.Runs[0].Cost)
		}
	})
}

func TestEachRankIsAProcess(t *testing.T) {
	processes := map[schema.Int]bool{}
	for _, row := range profiletest.Run(t, fixture.File(t, "profile", perRank)).ThreadFunctions {
		processes[row.Process] = true
	}
	if len(processes) != 2 {
		t.Errorf("got the processes %v, want two", processes)
	}
}
