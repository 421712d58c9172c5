package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// writeCaliperFiles writes a folder of Spot's profiles, each with about 45 regions and 25 items of metadata.
func writeCaliperFiles(folder string, files int) (seconds int64, err error) {
	if folder != "" {
		if err := os.Mkdir(folder, 0o755); err != nil {
			return 0, err
		}
	}
	random := rand.New(rand.NewPCG(17, 2))
	for i := range files {
		path := ""
		if folder != "" {
			path = filepath.Join(folder, fmt.Sprintf("run-%04d.cali", i))
		}
		err := writeProfileText(path, func(out io.Writer) {
			w := caliWriter{out: out, random: random, lastID: 11, ranks: 8 << random.IntN(6)}
			seconds += w.profile(i)
		})
		if err != nil {
			return 0, err
		}
	}
	return seconds, nil
}

// These nodes are built into every stream.
const (
	caliNoParent = -1
	caliInteger  = 1
	caliString   = 3
	caliDouble   = 5
	caliName     = 8
	caliFlags    = 10
)

type caliWriter struct {
	out    io.Writer
	random *rand.Rand
	lastID int
	ranks  int

	function int    // The attribute of regions.
	measures string // The attributes of a record's values.
}

func (w *caliWriter) node(attribute int, data string, parent int) int {
	w.lastID++
	fmt.Fprintf(w.out, "__rec=node,id=%d,attr=%d,data=%s", w.lastID, attribute, data)
	if parent != caliNoParent {
		fmt.Fprintf(w.out, ",parent=%d", parent)
	}
	fmt.Fprintln(w.out)
	return w.lastID
}

func (w *caliWriter) attribute(name, flags string, kind int) int {
	return w.node(caliName, name, w.node(caliFlags, flags, kind))
}

// profile writes one file, and returns the seconds of all its ranks.
func (w *caliWriter) profile(number int) int64 {
	inSeconds := w.node(w.attribute("attribute.unit", "64", caliString), "sec", caliDouble)
	var measures []string
	for _, operation := range []string{"min", "max", "avg", "avg.sum", "sum"} {
		id := w.attribute(operation+"#inclusive#sum#time.duration", "65", inSeconds)
		measures = append(measures, fmt.Sprint(id))
	}
	w.measures = strings.Join(measures, "=")
	w.function = w.attribute("function", "268", caliString)
	seconds := w.region("main", caliNoParent, 40+w.random.IntN(10))
	w.globals(number)
	return seconds
}

var (
	regionVerbs = []string{"Calc", "Apply", "Integrate", "Eval", "Update", "Exchange"}
	regionNouns = []string{"Force", "Stress", "Hourglass", "Energy", "Pressure", "Volume", "Kinematics", "Halo"}
	mpiRegions  = []string{"MPI_Irecv", "MPI_Isend", "MPI_Wait", "MPI_Waitall", "MPI_Allreduce", "MPI_Barrier"}
)

// region writes a region with so many others below it, and returns the seconds of all ranks in it.
func (w *caliWriter) region(name string, parent, below int) int64 {
	id := w.node(w.function, name, parent)
	seconds := 1 + w.random.Int64N(int64(w.ranks))
	first := w.random.IntN(len(regionNouns))
	for i := first; below > 0; i++ {
		share := 1 + w.random.IntN(below)
		below -= share
		inner := regionVerbs[w.random.IntN(len(regionVerbs))] + regionNouns[i%len(regionNouns)] + "ForElems"
		if share == 1 {
			inner = mpiRegions[i%len(mpiRegions)]
		}
		seconds += w.region(inner, id, share-1)
	}
	sum := float64(seconds)
	mean := sum / float64(w.ranks)
	fmt.Fprintf(w.out, "__rec=ctx,ref=%d,attr=%s,data=%f=%f=%f=%f=%f\n",
		id, w.measures, 0.9*mean, 1.1*mean, mean, sum, sum)
	return seconds
}

func (w *caliWriter) globals(number int) {
	last := caliNoParent
	set := func(kind int, name, value string) { last = w.node(w.attribute(name, "1612", kind), value, last) }
	prefix := fmt.Sprintf("/opt/spack/linux-rhel8-zen3/gcc-12.1.%d", number%7)
	var libraries []string
	for i := range 25 {
		libraries = append(libraries, fmt.Sprintf("%s/part%d-%x/lib/libpart%d.so", prefix, i, w.random.Uint32(), i))
	}
	set(caliString, "cali.caliper.version", "2.10.0")
	set(caliString, "executablepath", prefix+"/hydro/bin/hydro")
	set(caliString, "libraries", "["+strings.Join(libraries, `\,`)+"]")
	set(caliString, "cmdline", fmt.Sprintf(`[hydro\,-s\,%d]`, 30+10*w.random.IntN(4)))
	set(caliInteger, "mpi.world.size", fmt.Sprint(w.ranks))
	set(caliInteger, "launchdate", fmt.Sprint(1_700_000_000+3600*number))
	for _, name := range strings.Fields("cluster user compiler compilerversion mpi test version cali.channel") {
		set(caliString, name, fmt.Sprint(name[:3], w.random.IntN(5)))
	}
	for _, name := range strings.Fields("threads iterations problem_size num_regions region_cost region_balance") {
		set(caliInteger, name, fmt.Sprint(1+w.random.IntN(800)))
	}
	for _, name := range strings.Fields("elapsed_time figure_of_merit energy residual") {
		set(caliDouble, name, fmt.Sprintf("%f", 100*w.random.Float64()))
	}
	fmt.Fprintf(w.out, "__rec=globals,ref=%d\n", last)
}
