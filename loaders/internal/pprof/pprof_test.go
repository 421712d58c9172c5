package pprof_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/pprof/profile"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/loaders/internal/pprof"
	"github.com/perfql/perfql/loaders/internal/profiletest"
	"github.com/perfql/perfql/schema"
)

// small has 600 ms in dot, which is inlined into solve, 300 ms in libm without a name, and 100 ms without a stack.
func small() *profile.Profile {
	app := &profile.Mapping{ID: 1, File: "/bin/app"}
	libm := &profile.Mapping{ID: 2, File: "/lib/libm.so.6"}
	main := &profile.Function{ID: 1, Name: "main"}
	solve := &profile.Function{ID: 2, SystemName: "_Z5solvev"}
	dot := &profile.Function{ID: 3, Name: "dot", Filename: "/src/dot.h", StartLine: 7}
	inMain := &profile.Location{ID: 1, Mapping: app, Line: []profile.Line{{Function: main, Line: 3}}}
	inDot := &profile.Location{ID: 2, Mapping: app, Line: []profile.Line{{Function: dot}, {Function: solve}}}
	inLibm := &profile.Location{ID: 3, Mapping: libm, Address: 0x10}
	return &profile.Profile{
		SampleType:        []*profile.ValueType{{Type: "cpu", Unit: "milliseconds"}, {Type: "samples", Unit: "count"}},
		DefaultSampleType: "cpu",
		PeriodType:        &profile.ValueType{Type: "cpu", Unit: "milliseconds"},
		Period:            100,
		DurationNanos:     2e9,
		Mapping:           []*profile.Mapping{app, libm},
		Function:          []*profile.Function{main, solve, dot},
		Location:          []*profile.Location{inMain, inDot, inLibm},
		Sample: []*profile.Sample{
			{Location: []*profile.Location{inDot, inMain}, Value: []int64{400, 4}},
			{Location: []*profile.Location{inDot, inMain}, Value: []int64{200, 2}},
			{Location: []*profile.Location{inLibm, inMain}, Value: []int64{300, 3}},
			{Value: []int64{100, 1}},
		},
	}
}

// Writing to a buffer does not fail, so the functions that make files drop the errors.
func encoded(p *profile.Profile) []byte {
	var out bytes.Buffer
	_ = p.WriteUncompressed(&out)
	return out.Bytes()
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	packer := gzip.NewWriter(&out)
	_, _ = packer.Write(data)
	_ = packer.Close()
	return out.Bytes()
}

// legacy has 5 samples of 10 ms in 32-bit big-endian words.
func legacy() []byte {
	data, _ := binary.Append(nil, binary.BigEndian, []uint32{0, 3, 0, 10000, 0, 5, 1, 0x1100, 0, 1, 0})
	return append(data, "00001000-00002000 r-xp 00000000 08:01 1 /bin/app\n"...)
}

// load returns the reports of pprof in a folder with one file.
func load(t *testing.T, data []byte) (reports []*schema.Report, err error) {
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{"."}, FS: fstest.MapFS{"p": {Data: data}}})
	defer found.Close()
	for _, source := range found.Sources {
		report, err := source.Load(t.Context(), loaders.Options{})
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	return reports, nil
}

func runOf(t *testing.T, data []byte) *schema.Run {
	t.Helper()
	return profiletest.Run(t, fixture.File(t, "profile", string(data)))
}

func TestRealProfiles(t *testing.T) { profiletest.Check(t, "pprof/") }

func TestSmallProfile(t *testing.T) {
	for _, data := range [][]byte{encoded(small()), gzipped(encoded(small()))} {
		run := runOf(t, data)
		got := []string{fmt.Sprintln(run.Event, run.Unit, run.Wall.V, run.SamplePeriod.V, run.Executable)}
		for _, f := range run.Functions {
			got = append(got, fmt.Sprintf("%s|%s %.2f %.0f%% %s:%d %v",
				f.Module, f.Function, f.OwnCost.V, f.WithCallees.V, f.File, f.LineFirst.V, f.MaxThread.Valid))
		}
		for _, c := range run.Counters {
			got = append(got, fmt.Sprintf("%s|%s %v %s", c.Module, c.Function, c.Value.V, c.Unit))
		}
		want := []string{
			"cpu s 2 0.1 /bin/app\n",
			"app|dot 0.60 60% dot.h:7 false",
			"app|solve() 0.00 60% :0 false",
			"app|main 0.00 90% :0 false",
			"libm.so.6|Unknown function 0.30 30% :0 false",
			"|Unknown function 0.10 10% :0 false",
			"app|dot 6 samples",
			"libm.so.6|Unknown function 3 samples",
			"|Unknown function 1 samples",
		}
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheLastValueIsTheDefault(t *testing.T) {
	p := small()
	p.DefaultSampleType = ""
	run := runOf(t, encoded(p))
	if run.Unit != "samples" || run.Cost.V != 10 || run.ThreadSum.Valid {
		t.Errorf("got %v %s and the time %v, want 10 samples and no time", run.Cost, run.Unit, run.ThreadSum)
	}
}

func TestGperftools(t *testing.T) {
	run := runOf(t, legacy())
	if math.Abs(run.Cost.V-0.05) > 1e-12 || run.Functions[0].Module != "app" {
		t.Errorf("got %v in %v, want 0.05 s in app", run.Cost, run.Functions[0].Names)
	}
}

func TestRefusals(t *testing.T) {
	whole := encoded(small())
	packed := gzipped(whole)
	difference := small()
	difference.Sample[1].Value[0] = -1
	empty := small()
	empty.Sample = nil
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"cut in a sample":     {whole[:15], "offset 12"},
		"cut gzip":            {packed[:len(packed)-6], "cut short"},
		"no end mark":         {legacy()[:32], "offset 32"},
		"cut in an old stack": {legacy()[:28], "offset 20"},
		"difference":          {encoded(difference), "sample 2 is negative"},
		"empty":               {encoded(empty), "no samples of cpu"},
	} {
		if _, err := load(t, c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestTheUnpackedSizeIsLimited(t *testing.T) {
	if testing.Short() {
		t.Skip("it unpacks as much as the limit")
	}
	// Members of a gzip file are read as one stream.
	const member = 1 << 20
	periods := gzipped(bytes.Repeat([]byte{12 << 3, 1}, member/2))
	data := append(gzipped(encoded(small())), bytes.Repeat(periods, pprof.MaxSize/member)...)
	if _, err := load(t, data); err == nil || !strings.Contains(err.Error(), "limit of 256 MiB") {
		t.Errorf("got %v, want the limit", err)
	}
}

func tarred(name string, data []byte) []byte {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	_ = archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(data)), Mode: 0o644})
	_, _ = io.Copy(archive, bytes.NewReader(data))
	_ = archive.Close()
	return out.Bytes()
}

func TestLookAlikesArePassedOver(t *testing.T) {
	for name, data := range map[string][]byte{
		"text":            []byte("HHHHHHHHHH\n"),
		"gzipped text":    gzipped([]byte("\n\nnotes\n")),
		"tar.gz":          gzipped(tarred("notes", []byte("notes\n"))),
		"zeros":           make([]byte, 4096),
		"another message": []byte("\x0a\x04\x08\x01\x10\x02\x10\x05\x18\x01"),
	} {
		if reports, err := load(t, data); len(reports) > 0 || err != nil {
			t.Errorf("%s: got %d reports and %v", name, len(reports), err)
		}
	}
}

func TestProfilesInAnArchive(t *testing.T) {
	for _, data := range [][]byte{encoded(small()), gzipped(encoded(small())), legacy()} {
		if reports, err := load(t, gzipped(tarred("cpu.prof", data))); len(reports) != 1 {
			t.Errorf("got %d reports and %v, want one", len(reports), err)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(encoded(small()))
	f.Add(legacy())
	f.Fuzz(func(t *testing.T, data []byte) {
		reports, _ := load(t, data)
		for _, report := range reports {
			if report.Info.Tool == "pprof" && !(report.Runs[0].Cost.V > 0) {
				t.Errorf("got the cost %v", report.Runs[0].Cost)
			}
		}
	})
}
