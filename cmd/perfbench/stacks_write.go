package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path"
	"slices"

	"github.com/google/pprof/profile"
)

// samplePeriod is the nanoseconds that each made-up sample stands for.
const samplePeriod = 1_000_000

// stackFile is bench.input for a file that is written as a stream. The buffer keeps the first error until its end.
func (b *bench) stackFile(name string, write func(io.Writer) error) (string, error) {
	return b.input(name, func(path string) error {
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		buffer := bufio.NewWriterSize(file, 1<<20)
		return errors.Join(write(buffer), buffer.Flush(), file.Close())
	})
}

// writePerfScript writes about 1,900 bytes for each sample. Eight threads are found in 50,000 stacks of 5,000
// functions, in a few of them often and in most rarely, and at any instruction of the innermost function.
func writePerfScript(w io.Writer, samples int) error {
	const process, threads = 4100, 8
	p := newSampledProgram(5000)
	stacks := p.stacks(50_000, 6, 40)
	popular := rand.NewZipf(p.random, 1.1, 20, uint64(len(stacks)-1))
	frameLine := func(function, offset int) string {
		f := p.functions[function]
		return fmt.Sprintf("\t%16x %s+%#x (%s)\n", f.address+offset, f.name, offset, f.module)
	}
	callLines := map[callSite]string{}
	for sample := range samples {
		seconds := 7000 + float64(sample)*samplePeriod/1e9/threads
		thread := process + p.random.IntN(threads)
		fmt.Fprintf(w, "solver %d/%d %12.6f: %10d cpu-clock:u: \n", process, thread, seconds, samplePeriod)
		stack := stacks[popular.Uint64()]
		leaf := stack[len(stack)-1].function
		fmt.Fprint(w, frameLine(leaf, 4*p.random.IntN(p.functions[leaf].size/4)))
		for _, site := range slices.Backward(stack[:len(stack)-1]) {
			if callLines[site] == "" {
				callLines[site] = frameLine(site.function, p.offset(site))
			}
			fmt.Fprint(w, callLines[site])
		}
		if _, err := io.WriteString(w, "\n"); err != nil {
			return err
		}
	}
	return nil
}

// writeFolded writes so many distinct stacks of 60 frames, each with a weight of 3.
func writeFolded(w io.Writer, paths int) error {
	const trunkDepth, depth = 40, 60
	p := newSampledProgram(20_000)
	trunks := p.stacks(10_000, trunkDepth, trunkDepth)
	for range paths {
		trunk := trunks[p.random.IntN(len(trunks))]
		line := make([]byte, 0, 2048)
		for _, site := range p.descend(slices.Clone(trunk), depth) {
			line = append(append(line, p.functions[site.function].name...), ';')
		}
		if _, err := fmt.Fprintf(w, "%s 3\n", line[:len(line)-1]); err != nil {
			return err
		}
	}
	return nil
}

// writePprof writes a CPU profile with so many samples and functions. As in the real large.cpu, a stack is about
// 25 deep and has one sample, and a function has one location.
func writePprof(w io.Writer, samples, functions int) error {
	p := newSampledProgram(functions)
	cpu := &profile.ValueType{Type: "cpu", Unit: "nanoseconds"}
	out := &profile.Profile{
		SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}, cpu},
		PeriodType: cpu,
		Period:     samplePeriod,
	}
	for i, module := range sampledModules {
		out.Mapping = append(out.Mapping, &profile.Mapping{ID: uint64(i + 1), File: module, HasFunctions: true})
	}
	for i, f := range p.functions {
		file := fmt.Sprintf("src/%s/part%d.c", path.Base(f.module), i/50)
		function := &profile.Function{ID: uint64(i + 1), Name: f.name, SystemName: f.name, Filename: file}
		out.Function = append(out.Function, function)
		out.Location = append(out.Location, &profile.Location{
			ID:      function.ID,
			Mapping: out.Mapping[i%len(out.Mapping)],
			Address: uint64(f.address),
			Line:    []profile.Line{{Function: function, Line: int64(10 + i%50*20)}},
		})
	}
	for _, stack := range p.stacks(samples, 10, 40) {
		sample := &profile.Sample{Value: []int64{1, samplePeriod}}
		for _, site := range slices.Backward(stack) {
			sample.Location = append(sample.Location, out.Location[site.function])
		}
		out.Sample = append(out.Sample, sample)
	}
	return out.Write(w)
}
