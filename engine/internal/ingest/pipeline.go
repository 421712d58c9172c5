package ingest

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

// The parsers run this far ahead of the writer, which pauses to compress each row group.
const (
	aheadReports = 256
	aheadRows    = 100_000
)

// parsed is the result of reading one source.
type parsed struct {
	source *loaders.Source
	report *schema.Report
	err    error

	// format1Hash is the content's hash as database format 1 has it. It is empty unless the database needs it.
	format1Hash string
	// untouched, if set, is the stored report whose files have not changed since, and so were not read.
	untouched *catalog.Entry
}

// rows counts the rows of the report's runs, in all tables.
func (p parsed) rows() int64 {
	if p.report == nil {
		return 0
	}
	count := 0
	for _, r := range p.report.Runs {
		count += len(r.Functions) + len(r.Loops) + len(r.Regions) + len(r.Categories) + len(r.Metrics) + len(r.Notices)
		count += len(r.ThreadFunctions) + len(r.ThreadLoops) + len(r.ThreadCategories)
		count += len(r.CallPaths) + len(r.CallFrames) + len(r.CallEdges)
		count += len(r.Counters) + len(r.Advice) + len(r.Activity)
	}
	return int64(count)
}

// pipeline reads sources on all cores, and delivers them in order.
type pipeline struct {
	results chan chan parsed
	cancel  context.CancelFunc
	waiting atomic.Int64  // rows parsed and not yet taken
	taken   chan struct{} // signals that waiting has fallen
}

func (l *load) startParsing(ctx context.Context, sources []*loaders.Source) *pipeline {
	// The writer changes the catalog, so each parser gets what it needs of it now.
	related := make([][]*catalog.Entry, len(sources))
	for i, s := range sources {
		if !l.options.Replace {
			related[i] = l.known.lineageOf(s, l.givenNames[s]).relatives
		}
	}
	isOfFormat1 := func(name string) bool { return l.known.ByName[name].LoaderVersion == 1 }
	needsFormat1 := slices.ContainsFunc(l.known.Names, isOfFormat1)
	p := &pipeline{results: make(chan chan parsed, aheadReports), taken: make(chan struct{}, 1)}
	ctx, p.cancel = context.WithCancel(ctx)
	busy := make(chan struct{}, min(runtime.GOMAXPROCS(0), 16))
	go func() {
		defer close(p.results)
		for i, s := range sources {
			busy <- struct{}{}
			for p.waiting.Load() > aheadRows {
				<-p.taken
			}
			if ctx.Err() != nil {
				return
			}
			result := make(chan parsed, 1)
			p.results <- result
			go func() {
				r := readUnlessCancelled(ctx, s, func() parsed { return l.read(ctx, s, related[i], needsFormat1) })
				p.waiting.Add(r.rows())
				result <- r
				<-busy
			}()
		}
	}()
	return p
}

// next returns the next result. ok is false at the end, and after a cancellation.
func (p *pipeline) next() (r parsed, ok bool) {
	result, ok := <-p.results
	if !ok {
		return r, false
	}
	r = <-result
	p.waiting.Add(-r.rows())
	select {
	case p.taken <- struct{}{}:
	default:
	}
	return r, true
}

// stop returns once no parser will read any more, so that the sources can be closed.
func (p *pipeline) stop() {
	p.cancel()
	for ok := true; ok; {
		_, ok = p.next()
	}
}

// read parses a source, unless one of the related reports was stored from its files as they are now.
func (l *load) read(ctx context.Context, s *loaders.Source, related []*catalog.Entry, needsFormat1 bool) parsed {
	stamp := s.Stamp() // It is taken before reading, so that a change meanwhile shows the next time.
	for _, e := range related {
		if stamp != "" && e.Stamp == stamp && e.Place == s.Place() && !isOutdated(e) {
			s.Forget()
			return parsed{source: s, untouched: e}
		}
	}
	p := parsed{source: s}
	if p.report, p.err = s.Load(ctx, l.reading); p.err != nil {
		return p
	}
	p.report.Info.FileStamp = stamp
	if needsFormat1 {
		// Files that the first release could not read are none that it stored.
		p.format1Hash, _ = s.Format1Hash(ctx)
	}
	return p
}
