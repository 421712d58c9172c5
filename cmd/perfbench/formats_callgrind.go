package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
)

// writeProfileText has write fill a file, or nothing if the path is empty.
func writeProfileText(path string, write func(io.Writer)) error {
	if path == "" {
		write(io.Discard)
		return nil
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	write(buffered)
	return errors.Join(buffered.Flush(), file.Close())
}

// writeCallgrind writes what Callgrind does with --dump-instr and --cache-sim: some 1,250 bytes for a function.
func writeCallgrind(path string, functions int) (cost int64, err error) {
	err = writeProfileText(path, func(out io.Writer) {
		w := callgrindWriter{out: out, random: rand.New(rand.NewPCG(17, 1)), functions: functions}
		w.named = map[string]bool{}
		fmt.Fprint(out, "# callgrind format\nversion: 1\ncreator: callgrind-3.19.0\n",
			"pid: 4242\ncmd: ./server\npart: 1\n\n",
			"positions: instr line\nevents: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw\n")
		for f := range functions {
			w.function(f)
		}
		fmt.Fprint(out, "\ntotals:")
		w.costs(w.totals[:]...)
		cost = w.totals[0]
	})
	return cost, err
}

type callgrindWriter struct {
	out       io.Writer
	random    *rand.Rand
	functions int
	named     map[string]bool
	totals    [9]int64 // Of each event.
}

// cppSpellings are kinds of name that a C++ program has, with two numbers to tell them apart.
var cppSpellings = []string{
	"index_%d_merge_%d",
	"search::Table%d::find%d(std::string const&, unsigned long) const",
	"std::vector<search::Item%d, std::allocator<search::Node%d> >::push_back(search::Item const&)",
	"void std::__introsort_loop<search::Hit%d*, long, search::ByRank<%d> >(search::Hit*, search::Hit*, long)",
	"search::(anonymous namespace)::Cursor%d<float, %d>::operator()(int)",
}

// place writes where a function is. The prefix is c for one that is called.
func (w *callgrindWriter) place(prefix string, f int) {
	object := f * 12 / w.functions
	file := f / 15
	w.name(prefix, "ob", object, fmt.Sprintf("/opt/search/lib/libpart%d.so", object))
	w.name(prefix, "fl", file, fmt.Sprintf("/home/build/search/src/unit%d.cpp", file))
	w.name(prefix, "fn", f, fmt.Sprintf(cppSpellings[f%len(cppSpellings)], file, f))
}

// name spells a name out the first time, and gives only its number after that.
func (w *callgrindWriter) name(prefix, key string, id int, name string) {
	if w.named[name] {
		fmt.Fprintf(w.out, "%s%s=(%d)\n", prefix, key, id+1)
		return
	}
	w.named[name] = true
	fmt.Fprintf(w.out, "%s%s=(%d) %s\n", prefix, key, id+1, name)
}

func (w *callgrindWriter) function(f int) {
	fmt.Fprintln(w.out)
	w.place("", f)
	times := 1 + w.random.Int64N(1<<w.random.IntN(20))
	fmt.Fprintf(w.out, "%#x %d", 0x400000+512*f, 1+200*(f%15))
	w.ownCosts(times)
	for range 5 + w.random.IntN(112) {
		w.instruction(times)
		if w.random.IntN(20) == 0 {
			w.place("c", w.random.IntN(w.functions))
			fmt.Fprintf(w.out, "calls=%d %#x 1\n* * %d %d %d\n", times, 0x400000, 40*times, 12*times, 7*times)
		}
	}
}

// instruction writes the costs of one that reads, writes, does neither, or misses the caches.
func (w *callgrindWriter) instruction(times int64) {
	line := []string{"*", "*", "*", "+1", "+2"}[w.random.IntN(5)]
	fmt.Fprintf(w.out, "+%d %s", 1+w.random.IntN(7), line)
	switch w.random.IntN(8) {
	case 0, 1, 2:
		w.ownCosts(times, times)
	case 3, 4:
		w.ownCosts(times, 0, times)
	case 5:
		w.ownCosts(times, times, 0, 1, times/9, 0, 1, times/50)
	default:
		w.ownCosts(times)
	}
}

func (w *callgrindWriter) ownCosts(costs ...int64) {
	for event, cost := range costs {
		w.totals[event] += cost
	}
	w.costs(costs...)
}

// costs ends a line with a cost for each of the first events.
func (w *callgrindWriter) costs(costs ...int64) {
	for _, cost := range costs {
		fmt.Fprint(w.out, " ", cost)
	}
	fmt.Fprintln(w.out)
}
