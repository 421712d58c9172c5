package page

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

// flameBuilder loads some inputs, and shows all their runs.
func flameBuilder(t *testing.T, paths ...string) *builder {
	t.Helper()
	db, err := engine.Open(t.Context(), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	b := &builder{ctx: t.Context(), db: db}
	t.Cleanup(func() {
		if b.err != nil {
			t.Error(b.err)
		}
		db.Close()
	})
	if _, err := db.Load(t.Context(), engine.LoadOptions{}, paths...); err != nil {
		t.Fatal(err)
	}
	b.query("CREATE TEMP TABLE _shown AS SELECT app, report, run FROM runs")
	return b
}

// flameKey returns the key of a report's first run.
func flameKey(b *builder, report string) key {
	row := b.query("SELECT report, run FROM runs WHERE ends_with(report, '" + report + "') ORDER BY run_index").rows[0]
	return key{row[0].String, row[1].String}
}

func foldedInput(t *testing.T, report, stacks string) string {
	return report + "=" + fixture.File(t, "stacks.folded", stacks)
}

// eachFrame visits the frames below the root with their paths, as in main;solve.
func eachFrame(f *flame, visit func(path string, frame []int64)) {
	var names []string
	for _, frame := range f.Data.Frames[1:] {
		name := f.Data.Codes[frame[1]][0]
		if frame[3] > 0 {
			name = fmt.Sprint(frame[3], " more")
		}
		names = append(names[:frame[0]-1], name)
		visit(strings.Join(names, ";"), frame)
	}
}

// flameWidths returns the percentage of each path.
func flameWidths(f *flame) map[string]float64 {
	widths := map[string]float64{}
	eachFrame(f, func(path string, frame []int64) { widths[path] += float64(frame[2]) / 1e4 })
	return widths
}

func wantWidths(t *testing.T, f *flame, want map[string]float64) {
	t.Helper()
	if diff := cmp.Diff(want, flameWidths(f), cmpopts.EquateApprox(0, 0.02)); diff != "" {
		t.Error(diff)
	}
}

func wantNote(t *testing.T, f *flame, text string) {
	t.Helper()
	if notes := strings.Join(f.Notes, " "); !strings.Contains(notes, text) {
		t.Errorf("the notes lack %q: %s", text, notes)
	}
}

// wantNested checks that children fit under their parent, and that the top row accounts for the whole run.
func wantNested(t *testing.T, label string, f *flame) {
	t.Helper()
	room := []int64{1e6}
	for _, frame := range f.Data.Frames {
		depth := frame[0]
		room[depth] -= frame[2]
		if room[depth] < 0 || frame[2] < 0 {
			t.Fatalf("%s: %q does not fit under its parent", label, f.Data.Codes[frame[1]])
		}
		room = append(room[:depth+1], frame[2])
	}
	if room[1] > 50+int64(len(f.Data.Frames)) {
		t.Errorf("%s: %d millionths of the run are in no frame", label, room[1])
	}
}

func wantSize(t *testing.T, label string, f *flame, room int) {
	t.Helper()
	if data, _ := json.Marshal(f.Data); len(data) > room*11/10 {
		t.Errorf("%s: the graph takes %d bytes, and has room for %d", label, len(data), room)
	}
}

func TestFlamesOfRealReportsAddUp(t *testing.T) {
	b := flameBuilder(t, fixture.Real(t, ""), fixture.Real(t, "../tables"), fixture.Profile(t, ""))
	flames := b.flames()
	for _, row := range b.query("SELECT report, run FROM runs").rows {
		k := key{row[0].String, row[1].String}
		if flames[k] == nil {
			t.Fatalf("%s has no graph", k)
		}
		wantNested(t, fmt.Sprint(k), flames[k])
		wantSize(t, fmt.Sprint(k), flames[k], leastFlameBytes)
	}
	for _, report := range []string{"mg/comparison", "s13-O1"} {
		f := flames[flameKey(b, report)]
		wantNote(t, f, "left out, for want of a known function")
		for path := range flameWidths(f) {
			if strings.Contains(path, "loop ") || strings.HasPrefix(path, "mg_omp") {
				t.Errorf("%s has the frame %s", report, path)
			}
		}
	}
	// The report gives the loop 58082 5.43% of the run, and its function 12.65%, of which 0.05% has no callers.
	inLoop := 0.0
	for path, width := range flameWidths(flames[flameKey(b, "cp2k-html/master")]) {
		last := path[strings.LastIndex(path, ";")+1:]
		if strings.Contains(path, "nnp_calc_acsf;") && strings.HasPrefix(last, "loop 58082") {
			inLoop += width
		}
	}
	if math.Abs(inLoop-5.43) > 0.06 {
		t.Errorf("the hottest loop of nnp_calc_acsf has %v%%", inLoop)
	}
	pairs := [][2]string{{"omp-g++", "omp-aocc"}, {"cp2k-html/master", "chebyshev"}, {"mg/comparison", "vertx"}}
	for _, pair := range pairs {
		wantNested(t, fmt.Sprint(pair), b.flameOfChange(flameKey(b, pair[0]), flameKey(b, pair[1])))
	}
}

// randomProfile has figures that contradict each other: sums above 100, loops beyond their function, and cycles.
func randomProfile(random *rand.Rand) *profile {
	p := newProfile()
	functions := 1 + random.IntN(30)
	pct := func() float64 { return []float64{0.001, 1, 10, 300}[random.IntN(4)] * random.Float64() }
	row := func(kind string) codeRow {
		name := []string{"", "f", "f", "g"}[random.IntN(4)] + strings.Repeat("x", random.IntN(functions))
		r := codeRow{kind: kind, function: name, shortName: name, role: "program", pct: pct(), id: random.Int64N(9)}
		r.isTrue = random.IntN(9) > 0
		r.parent.Int64 = random.Int64N(9)
		r.parent.Valid = random.IntN(2) == 0
		return r
	}
	for _, kind := range []string{"function", "frame", "loop", "region"} {
		for range random.IntN(2) * functions {
			p.add(row(kind))
		}
	}
	for range len(p.frames) * random.IntN(20) {
		path := callPath{share: shareOf(pct()), hasCallers: random.IntN(5) > 0, loop: row("").parent}
		for range 1 + random.IntN(6) {
			path.functions = append(path.functions, p.frames[random.Int64N(9)])
		}
		p.paths = append(p.paths, path)
	}
	return p
}

func TestAnyFlameAddsUp(t *testing.T) {
	drawn := map[stackSource]int{}
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 1))
		room := 100 << random.IntN(10)
		if f := changeOf(randomProfile(random), randomProfile(random), room); f != nil {
			wantNested(t, fmt.Sprint("the change of seed ", seed), f)
		}
		p := randomProfile(random)
		if f := p.flame(room); f != nil {
			wantNested(t, fmt.Sprint("seed ", seed), f)
			drawn[p.source]++
		}
	}
	if len(drawn) != 4 {
		t.Errorf("not every kind of report was tried: %v", drawn)
	}
}

func TestFlameWithoutPathsNestsLoopsByTheirShares(t *testing.T) {
	solver := madeup.Solver()
	solver.Runs = solver.Runs[1:]
	b := flameBuilder(t, "all="+fixture.Write(t, solver.Directory()),
		"loops="+fixture.File(t, "loops.csv", solver.LoopsTable().CSV(',')))
	b.query("UPDATE loops SET file = NULL, source_ranges = NULL, parent_loop_id = nullif(loop_id - 1, 0)")
	b.query("UPDATE functions SET module = 'solver'")
	b.query("UPDATE loops SET module = 'solver'")
	b.query("UPDATE runs SET cost = 196, unit = 's', thread_sum_estimated = true WHERE report = 'loops'")
	flames := b.flames()
	// The threads have 136 seconds together.
	loops := map[string]float64{"compute;loop 1": 88 / 1.36, "compute;loop 1;loop 2": 80 / 1.36}
	want := map[string]float64{
		"compute": 90 / 1.36, "setup": 20 / 1.36, "exp": 10 / 1.36, "gomp_barrier_wait": 16 / 1.36,
	}
	maps.Copy(want, loops)
	all := flames[flameKey(b, "all")]
	wantWidths(t, all, want)
	if math.Abs(all.Data.Total-136) > 0.01 || all.Data.Unit != "s" {
		t.Errorf("the run has %v %s", all.Data.Total, all.Data.Unit)
	}

	want = map[string]float64{"compute": 88 / 1.36, "Not listed": 48 / 1.36}
	maps.Copy(want, loops)
	alone := flames[flameKey(b, "loops")]
	wantWidths(t, alone, want)
	if alone.Data.Total != 0 {
		t.Errorf("an estimate of %v seconds is shown as a fact", alone.Data.Total)
	}
}

func TestFlameShowsWhatIsUnexplained(t *testing.T) {
	b := flameBuilder(t, foldedInput(t, "a", "main;solve 40\nmain;MPI_Wait;near;by 20\nsolve 30\nother 10\n"))
	b.query("DELETE FROM call_paths WHERE stack = ['other']")
	b.query("UPDATE call_paths SET callers_known = false WHERE stack = ['solve']")
	b.query("UPDATE functions SET module = 'libmpi.so', role = 'mpi' WHERE function IN ('MPI_Wait', 'near', 'by')")
	b.query("UPDATE call_frames SET module = 'libmpi.so', role = 'mpi' WHERE function IN ('MPI_Wait', 'near', 'by')")
	f := b.flames()[flameKey(b, "a")]
	wantWidths(t, f, map[string]float64{
		"main": 60, "main;solve": 40, "main;MPI_Wait": 20, "main;MPI_Wait;libmpi.so": 20,
		"Callers unknown": 30, "Callers unknown;solve": 30, "Not listed": 10,
	})
	wantNote(t, f, "The callers of 30% are unknown")
}

func TestARuntimeThatCallsTheProgramIsNotShownAsWaiting(t *testing.T) {
	b := flameBuilder(t, foldedInput(t, "a", "worker;solve 70\nworker;barrier 30\n"))
	b.query("UPDATE functions SET role = 'sync' WHERE function <> 'solve'")
	f := b.flames()[flameKey(b, "a")]
	kinds := map[string]string{}
	eachFrame(f, func(path string, frame []int64) { kinds[path] = f.Data.Codes[frame[1]][3] })
	if !maps.Equal(kinds, map[string]string{"worker": "passing", "worker;solve": "program", "worker;barrier": "sync"}) {
		t.Errorf("the frames are coloured as %v", kinds)
	}
}

func TestFlameMergesWhatHasNoRoom(t *testing.T) {
	var stacks strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&stacks, "main;cold%d;leaf 1\n", i)
	}
	stacks.WriteString("main;" + strings.Repeat("again;", 500) + "end 20000\n")
	b := flameBuilder(t, foldedInput(t, "a", stacks.String()))
	f := b.flames()[flameKey(b, "a")]
	wantNested(t, "a", f)
	wantSize(t, "a", f, mostFlameBytes)
	var branches, deepest int64
	eachFrame(f, func(_ string, frame []int64) {
		deepest = max(deepest, frame[0])
		if frame[0] == 2 {
			branches += max(frame[3], 1)
		}
	})
	if branches != 20_001 || deepest != mostDepth+1 || flameWidths(f)["main;again"] != 50 {
		t.Errorf("main has %d branches, and the deepest frame is in row %d", branches, deepest)
	}
	wantNote(t, f, "merged into frames that count them")
}

func flameDirections(f *flame) map[string]int64 {
	directions := map[string]int64{}
	eachFrame(f, func(path string, frame []int64) { directions[path] = frame[5] })
	return directions
}

func TestChainsThatAreCutElsewhereAreNoChange(t *testing.T) {
	b := flameBuilder(t,
		foldedInput(t, "old", "main;step;solve 600\nmain;setup 400\n"),
		foldedInput(t, "new", "step;wrapper;solve 600\nmain;setup 400\n"))
	f := b.flameOfChange(flameKey(b, "old"), flameKey(b, "new"))
	if got := flameDirections(f); !maps.Equal(got, map[string]int64{"solve": 0, "setup": 0}) || len(f.OnlyOld) > 0 {
		t.Errorf("the frames changed by %v, and only the old run has %v", got, f.OnlyOld)
	}
}

func TestInliningIsNoChangeInTheGraph(t *testing.T) {
	b := flameBuilder(t,
		"old="+fixture.Real(t, "2026.0/mg/omp-g++"), "new="+fixture.Real(t, "2026.0/mg/omp-aocc"))
	c, err := b.db.Diff(b.ctx, engine.LoadOptions{}, "old", "new")
	if err != nil {
		t.Fatal(err)
	}
	f := b.flameOfChange(flameKey(b, "old"), flameKey(b, "new"), c.Compared[0].Joined...)
	got := flameDirections(f)
	if direction, isDrawn := got["mg3P with rprj3 inlined"]; !isDrawn || direction != 0 || got["zran3"] != 1 {
		t.Errorf("the frames changed by %v", got)
	}
}

func TestTheGraphFollowsTheVerdict(t *testing.T) {
	b := flameBuilder(t,
		"one="+fixture.Real(t, "2.16/nbody/opt1-gcc"), "eight="+fixture.Real(t, "2.16/nbody/opt3-gcc"),
		"O1="+fixture.Real(t, "2.13/s13-O1.txt"), "O2="+fixture.Real(t, "2.13/s13-O2.txt"))
	// On the clock, these fall from 19.99 to 5.05 s, and from about 0.7 to 0.2 s.
	for _, c := range [][3]string{{"one", "eight", "move_particles"}, {"O1", "O2", "s13"}} {
		got := flameDirections(b.flameOfChange(flameKey(b, c[0]), flameKey(b, c[1])))
		if got[c[2]] != -1 {
			t.Errorf("from %s to %s, the frames changed by %v", c[0], c[1], got)
		}
	}
}

func TestJoinedFunctionsAreOneFrame(t *testing.T) {
	b := flameBuilder(t,
		foldedInput(t, "old", "main;g;f 6000\nmain;g 1000\n"), foldedInput(t, "new", "main;g 7000\n"))
	joined := engine.Joined{Label: "g with f", CodeKeys: []string{"exe:g", "exe:f"}}
	f := b.flameOfChange(flameKey(b, "old"), flameKey(b, "new"), joined)
	if got := flameDirections(f); !maps.Equal(got, map[string]int64{"main": 0, "main;g with f": 0}) || len(f.OnlyOld) > 0 {
		t.Errorf("the frames changed by %v, and only the old run has %v", got, f.OnlyOld)
	}
}

func TestFlameOfChange(t *testing.T) {
	b := flameBuilder(t,
		foldedInput(t, "old", "main;a;copy 2000\nmain;b;copy 2000\nmain;step;step._omp_fn.0 3000\nmain;gone 3000\n"),
		foldedInput(t, "new", "main;a;copy 9000\nmain;b;copy 1000\nmain;step.omp_outlined 3030\nmain;fresh 6970\n"))
	old := flameKey(b, "old")
	next := flameKey(b, "new")
	want := map[string]int64{
		"main": 0, "main;a": 1, "main;a;copy": 1, "main;b": -1, "main;b;copy": -1, "main;step": -1, "main;fresh": 1,
	}
	check := func(note string) *flame {
		t.Helper()
		f := b.flameOfChange(old, next)
		if diff := cmp.Diff(want, flameDirections(f)); diff != "" {
			t.Errorf("%s:\n%s", note, diff)
		}
		wantNote(t, f, note)
		return f
	}
	check("Shares are compared")

	b.query("UPDATE runs SET unit = 's', event = 'cpu-clock', cost = cost / 1000")
	want["main"] = 1
	want["main;step"] = 0
	lost := []lostFrame{{Name: name{Short: "gone"}, Caller: "main", Amount: "3\u00a0s (30%)"}}
	if got := check("Seconds over all").OnlyOld; !cmp.Equal(got, lost, cmpopts.IgnoreUnexported(lostFrame{})) {
		t.Errorf("only the old run has %+v", got)
	}

	// Two seconds against one are four samples against two.
	b.query("UPDATE runs SET sample_period_s = 0.5")
	want["main;b"] = 0
	want["main;b;copy"] = 0
	check("Seconds over all")

	b.query("UPDATE runs SET sample_period_s = NULL")
	b.query("UPDATE call_paths SET callers_known = false WHERE report = 'old' AND stack[2] = 'a'")
	want = map[string]int64{"copy": 1, "step": 0, "fresh": 1}
	check("without their callers")

	if f := b.flameOfChange(key{"missing"}, next); f != nil {
		t.Errorf("a run that is not there has the frames %v", slices.Collect(maps.Keys(flameWidths(f))))
	}
}
