package folded_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/loaders/internal/profiletest"
	"github.com/perfql/perfql/schema"
)

const stacks = `app-7/7;main;solve 30
app-7/8;main;solve_[j] 20
app-7/7;main;solve 10
app-7/8;main;read_[k] 25
app-7/8;main;[libm.so.6] 15
`

// search returns the folded profile in a folder with one file, or nil.
func search(t *testing.T, text string) (*schema.Run, error) {
	t.Helper()
	folder := fstest.MapFS{"p.txt": {Data: []byte(text)}}
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{"."}, FS: folder})
	defer found.Close()
	if len(found.Sources) == 0 {
		return nil, nil
	}
	report, err := found.Sources[0].Load(t.Context(), loaders.Options{})
	if err != nil || report.Info.Tool != "folded" {
		return nil, err
	}
	return report.Runs[0], nil
}

func TestRealProfiles(t *testing.T) { profiletest.Check(t, "folded/") }

func TestCosts(t *testing.T) {
	const want = `app "" 2 0: /main 0 100, /solve 60 60, kernel/read 25 25, libm.so.6/Unknown function 15 15`
	const python = "run (a.py:1);f (a.py:5) 1\nrun (a.py:2);f (a.py:6) 1.5\nrun (a.py:2);f (b.py:6) 2.5"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(stacks)
	for text, want := range map[string]string{
		stacks:                                   want,
		wide:                                     want,
		strings.ReplaceAll(stacks, "\n", "\r\n"): want,
		python:                                   ` "" 0 1: a.py/f 2.5 50, a.py/run 0 100, b.py/f 2.5 50`,
	} {
		run, err := search(t, text)
		if run == nil {
			t.Fatalf("%q was not read: %v", text, err)
		}
		var rows []string
		for _, f := range run.Functions {
			rows = append(rows, fmt.Sprintf("%s/%s %.4g %.4g", f.Module, f.Function, f.OwnCost.V, f.WithCallees.V))
		}
		slices.Sort(rows)
		got := fmt.Sprintf("%s %q %d %d: %s",
			run.Executable, run.Unit, run.ObservedThreads.V, len(run.Notices), strings.Join(rows, ", "))
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestDamage(t *testing.T) {
	for text, want := range map[string]string{
		stacks + "app-7/8;ma":                       "p.txt:6: the line does not end in a weight",
		stacks + "app-7/8;f -3\n":                   "p.txt:6: the line does not end in a weight",
		stacks + "main;f 3\n":                       "p.txt:6: only some stacks",
		stacks + strings.Repeat("f;", 1<<16) + " 1": "p.txt:6: the stack is deeper",
		"a;b 1 2\na;c 3 4\n":                        "two weights",
		stacks + "app-7/8;f 1\rapp-7/8;g 2\r":       "p.txt:6: the lines end in a carriage return",
		"a;b 0\n":                                   "no stack has a weight",
	} {
		if _, err := search(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLookAlikes(t *testing.T) {
	for _, text := range []string{
		"We ran it twice; see table 2\nIt was slow; see page 14\n",
		"Chapter 1\nChapter 2\n",
		"2026-01-02 10:00:00;solver;step 1\n2026-01-02 10:00:01;solver;step 2\n",
		"INFO;step 1\nINFO;step 2\n",
		"x=1;sleep 5\n",
		"#!/bin/sh\ncd build;make -j 4\n",
		"int a;int b = 2\n",
		"solve;12.5;run 1\ninit;3.5;run 2\n",
		"Its lines look like this:\n" + stacks,
		madeup.Solver().TreeTable().Markdown(),
	} {
		if run, err := search(t, text); run != nil || err != nil {
			t.Errorf("%q was claimed: %v", text, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(stacks)
	f.Add("run (a.py:1);f (a.py:5) 1.5\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		if run, _ := search(t, text); run != nil && !(run.Cost.V > 0) {
			t.Error("a profile without cost was accepted")
		}
	})
}
