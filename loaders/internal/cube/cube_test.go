package cube_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/loaders/internal/profiletest"
	"github.com/perfql/perfql/schema"
)

// The tree is app(solve(parallel(for(barrier))), MPI_Wait). The third location is a GPU's stream.
const anchor = `<?xml version="1.0" encoding="UTF-8"?>
<cube version="4.4"><attr key="Creator" value="Score-P 8.0"/><metrics>
<metric id="0" type="EXCLUSIVE"><uniq_name>visits</uniq_name><dtype>UINT64</dtype><uom>occ</uom></metric>
<metric id="4" type="INCLUSIVE"><uniq_name>time</uniq_name><dtype>DOUBLE</dtype><uom>sec</uom>
<metric id="5" type="EXCLUSIVE"><uniq_name>omp_idle_threads</uniq_name><dtype>DOUBLE</dtype><uom>sec</uom></metric>
</metric>
<metric id="2" type="INCLUSIVE"><uniq_name>PAPI_TOT_INS</uniq_name><dtype>UINT64</dtype><uom>#</uom></metric>
</metrics><program>
<region id="0" mod=""><name>app</name><paradigm>measurement</paradigm><role>artificial</role></region>
<region id="1" mod="/src/a.c" begin="3" end="20"><name>solve</name><paradigm>compiler</paradigm></region>
<region id="2" mod="/src/a.c" begin="5"><name>!$omp parallel @a.c:5</name><paradigm>openmp</paradigm>
<role>parallel</role></region>
<region id="3" mod="/src/a.c" begin="6"><name>for</name><paradigm>openmp</paradigm><role>loop</role></region>
<region id="4" mod="/src/a.c" begin="9"><name>barrier</name><paradigm>openmp</paradigm>
<role>implicit barrier</role></region>
<region id="5" mod="MPI" begin="-1"><name>MPI_Wait</name><paradigm>mpi</paradigm><role>function</role></region>
<cnode id="0" calleeId="0"><cnode id="1" calleeId="1"><cnode id="2" calleeId="2"><cnode id="3" calleeId="3">
<cnode id="4" calleeId="4"/></cnode></cnode></cnode><cnode id="5" calleeId="5"/></cnode>
</program><system><systemtreenode Id="0"><name>node n1</name><class>node</class>
<locationgroup Id="0"><rank>7</rank>
<location Id="1"><rank>1</rank><type>thread</type></location>
<location Id="0"><rank>0</rank><type>thread</type></location>
<location Id="2"><rank>2</rank><type>accelerator stream</type></location>
</locationgroup></systemtreenode></system></cube>`

type file struct{ name, content string }

// writer makes archives in one of the format's variants.
type writer struct {
	order      binary.ByteOrder
	compressed bool
}

var little = writer{order: binary.LittleEndian}

func (w writer) encode(values ...any) string {
	var out bytes.Buffer
	for _, v := range values {
		_ = binary.Write(&out, w.order, v)
	}
	return out.String()
}

// metric writes a dense index if there are no positions.
func (w writer) metric(id string, positions []uint32, rows ...any) []file {
	index := w.encode(int32(1), int16(0), int8(3))
	if positions != nil {
		index = w.encode(int32(1), int16(0), int8(1), int32(len(positions)), positions)
	}
	data := "CUBEX.DATA" + w.encode(rows...)
	if w.compressed {
		data = "ZCUBEX.DATA" + w.encode(int64(len(rows)))
		var blocks bytes.Buffer
		for i, row := range rows {
			start := blocks.Len()
			block := zlib.NewWriter(&blocks)
			_, _ = block.Write([]byte(w.encode(row)))
			_ = block.Close()
			data += w.encode(int64(24*i), int64(start), int64(blocks.Len()-start))
		}
		data += blocks.String()
	}
	return []file{{id + ".data", data}, {id + ".index", "CUBEX.INDEX" + index}}
}

func (w writer) files(xml string) []file {
	if w.compressed {
		var packed bytes.Buffer
		stream := gzip.NewWriter(&packed)
		_, _ = stream.Write([]byte(xml))
		_ = stream.Close()
		xml = packed.String()
	}
	type f = []float64
	type u = []uint64
	return slices.Concat(
		// Inclusive rows are app, solve, MPI_Wait, parallel, for, barrier.
		w.metric("4", nil, f{20, 10, 3}, f{13, 10, 3}, f{5, 0, 0}, f{10, 10, 0}, f{9, 9, 0}, f{1, 4, 0}),
		w.metric("0", []uint32{1, 2, 5}, u{2, 0, 0}, u{6, 6, 0}, u{9, 0, 0}),
		w.metric("2", []uint32{0, 1, 2}, u{99, 0, 0}, u{70, 0, 0}, u{30, 0, 0}),
		[]file{{"anchor.xml", xml}},
	)
}

func archive(files []file) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, f := range files {
		_ = w.WriteHeader(&tar.Header{Name: f.name, Size: int64(len(f.content))})
		_, _ = w.Write([]byte(f.content))
	}
	_ = w.Close()
	return out.String()
}

func load(t *testing.T, content string) (*schema.Run, error) {
	folder := fstest.MapFS{"profile": {Data: []byte(content)}}
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{"profile"}, FS: folder})
	defer found.Close()
	if len(found.Sources) != 1 {
		return nil, fmt.Errorf("not found: %v", found.Errors)
	}
	report, err := found.Sources[0].Load(t.Context(), loaders.Options{})
	if err != nil {
		return nil, err
	}
	return report.Runs[0], nil
}

func mustLoad(t *testing.T, content string) *schema.Run {
	t.Helper()
	run, err := load(t, content)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func expect(t *testing.T, want string, values ...any) {
	t.Helper()
	if got := strings.TrimSpace(fmt.Sprintln(values...)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestRealProfiles(t *testing.T) { profiletest.Check(t, "cube/") }

func TestEveryVariantGivesTheSameRun(t *testing.T) {
	wrongChecksum := []byte(archive(little.files(anchor)))
	wrongChecksum[152] ^= 1
	for name, content := range map[string]string{
		"little-endian":  archive(little.files(anchor)),
		"big-endian":     archive(writer{order: binary.BigEndian}.files(anchor)),
		"compressed":     archive(writer{binary.BigEndian, true}.files(anchor)),
		"wrong checksum": string(wrongChecksum),
	} {
		t.Run(name, func(t *testing.T) {
			run := mustLoad(t, content)
			expect(t, "app n1 s 30 20 2 MPI; OpenMP",
				run.App, run.Host, run.Unit, run.Cost.V, run.Wall.V, run.Workers.V, run.Parallelism)
			var functions, counters []string
			for _, f := range run.Functions {
				functions = append(functions, fmt.Sprintf("%s %v %v %d %s %s",
					f.ShortName, f.OwnCost.V, f.MaxThread.V, f.Calls.V, f.Role, f.File))
			}
			expect(t, "app 2 2 0 program |solve 3 3 2 program a.c|!$omp parallel @a.c:5 2 1 12 program a.c|"+
				"for 13 8 0 program a.c|barrier 5 4 0 sync a.c|MPI_Wait 5 5 9 mpi", strings.Join(functions, "|"))
			for _, c := range run.Counters {
				counters = append(counters, fmt.Sprint(c.Function, " ", c.Event, " ", c.Value.V))
			}
			expect(t, "[solve accelerator_time 3 solve PAPI_TOT_INS 70 MPI_Wait PAPI_TOT_INS 30]", counters)
			r := run.Regions[0]
			expect(t, "1 solve a.c 5 10 2.5 25 6",
				len(run.Regions), r.Function, r.File, r.Line.V, r.Time.V, r.Sync.V, r.Overhead.V, r.Instances.V)
			first := run.ThreadFunctions[0]
			expect(t, "app 7 7 0", first.Function, first.Process.V, first.Rank.V, first.Thread.Thread.V)
			expect(t, "solve 2", run.CallEdges[0].Callee, run.CallEdges[0].Calls.V)
		})
	}
}

func TestIdleThreadsAreNoCost(t *testing.T) {
	idle := little.metric("5", []uint32{3}, []float64{0, 4, 0})
	expect(t, "26", mustLoad(t, archive(append(idle, little.files(anchor)...))).Cost.V)
}

func TestTasksCountOnce(t *testing.T) {
	xml := strings.NewReplacer("implicit barrier", "task", "</program>",
		`<region id="6"><name>TASKS</name><role>artificial</role></region>
		<cnode id="6" calleeId="6"><cnode id="7" calleeId="4"/></cnode></program>`).Replace(anchor)
	task := []float64{4, 0, 0}
	whole := []float64{10, 0, 0}
	times := little.metric("4", []uint32{0, 1, 3, 4, 5, 6, 7}, whole, task, task, task, task, task, task)
	expect(t, "10", mustLoad(t, archive(append(times, file{"anchor.xml", xml}))).Cost.V)
}

func TestDamageIsRefused(t *testing.T) {
	good := little.files(anchor)
	withTimes := func(positions []uint32, rows ...any) string {
		return archive(append(little.metric("4", positions, rows...), good[2:]...))
	}
	row := []float64{1, 1, 1}
	unknownRegion := strings.Replace(anchor, `calleeId="5"`, `calleeId="9"`, 1)
	for want, content := range map[string]string{
		`"4.data" at byte 0: it is cut short`: archive(good)[:600],
		"at byte 2048: it is cut short":       archive(good)[:2048],
		"no anchor.xml":                       archive(good[:6]),
		"4.data, with the values":             archive(good[1:]),
		"stores no values":                    archive(good[2:]),
		"has no index":                        archive(slices.Delete(slices.Clone(good), 1, 2)),
		"call path 6":                         withTimes([]uint32{6}, row),
		"call path 1 twice":                   withTimes([]uint32{1, 1}, row, row),
		"row 2: it is cut short":              withTimes([]uint32{0, 1}, row),
		"more rows":                           withTimes([]uint32{0}, row, row),
		"region 9":                            archive(little.files(unknownRegion)),
		"line 2":                              archive(little.files(anchor[:80])),
	} {
		if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestASearchCountsAProfileOnce(t *testing.T) {
	profile := archive(little.files(anchor))
	root := fixture.Write(t, madeup.Files{
		"scorep/profile.cubex": profile,
		"scorep/summary.cubex": profile,
		"look-alike.tar":       archive([]file{{"1.data", "1 2 3"}, {"anchor.xml", "<a/>"}}),
		"reader.py":            "MARKER = 'CUBEX.DATA'\n",
	})
	expect(t, "30", profiletest.Run(t, root).Cost.V)
	expect(t, "30", profiletest.Run(t, filepath.Join(root, "scorep", "summary.cubex")).Cost.V)
}

func FuzzRead(f *testing.F) {
	f.Add(archive(little.files(anchor)))
	f.Add(archive(writer{binary.BigEndian, true}.files(anchor)))
	f.Fuzz(func(t *testing.T, content string) {
		run, err := load(t, content)
		if err == nil && run.Event == "time" && !(run.Cost.V > 0) {
			t.Errorf("a run loaded with a cost of %v", run.Cost.V)
		}
	})
}
