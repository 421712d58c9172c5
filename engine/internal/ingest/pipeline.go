package ingest

import (
	"context"
	"runtime"
	"runtime/debug"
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

const maxParsers = 16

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

// reclaimAfter gives the garbage of very many rows back to the system. DuckDB cannot use Go's free memory,
// so its own would come on top.
func reclaimAfter(rows int64) {
	if rows > aheadRows {
		debug.FreeOSMemory()
	}
}

// pipeline reads sources on the cores that the writer is not using, and delivers them in order.
// With a parser on every core the writer would fall behind, and leave them no room to work during its pauses.
type pipeline struct {
	results chan chan parsed
	cancel  context.CancelFunc
	waiting atomic.Int64  // rows parsed and not yet taken
	working atomic.Int64  // the parsers that run, and the writer unless it waits for them
	eased   chan struct{} // signals that waiting or working has fallen
}

// waitForRoom returns when another parser may start.
func (p *pipeline) waitForRoom() {
	cores := int64(min(runtime.GOMAXPROCS(0), maxParsers))
	for p.working.Load() >= cores || p.waiting.Load() > aheadRows {
		<-p.eased
	}
}

// lower takes from one of the counts that waitForRoom watches.
func (p *pipeline) lower(count *atomic.Int64, by int64) {
	count.Add(-by)
	select {
	case p.eased <- struct{}{}:
	default:
	}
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
	p := &pipeline{results: make(chan chan parsed, aheadReports), eased: make(chan struct{}, 1)}
	p.working.Store(1)
	ctx, p.cancel = context.WithCancel(ctx)
	go func() {
		defer close(p.results)
		for i, s := range sources {
			p.waitForRoom()
			if ctx.Err() != nil {
				return
			}
			result := make(chan parsed, 1)
			p.results <- result
			p.working.Add(1)
			go func() {
				r := readUnlessCancelled(ctx, s, func() parsed { return l.read(ctx, s, related[i], needsFormat1) })
				p.waiting.Add(r.rows())
				result <- r
				p.lower(&p.working, 1)
			}()
		}
	}()
	return p
}

// next returns the next result. ok is false at the end, and after a cancellation.
func (p *pipeline) next() (r parsed, ok bool) {
	result, ok := receive(p, p.results)
	if !ok {
		return r, false
	}
	r, _ = receive(p, result)
	p.lower(&p.waiting, r.rows())
	return r, true
}

// receive takes a value from a channel. If the writer must wait for it, a parser has its core meanwhile.
func receive[T any](p *pipeline, from chan T) (T, bool) {
	if len(from) == 0 {
		p.lower(&p.working, 1)
		defer p.working.Add(1)
	}
	value, ok := <-from
	return value, ok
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
	reclaimAfter(p.rows())
	p.report.Info.FileStamp = stamp
	if needsFormat1 {
		// Files that the first release could not read are none that it stored.
		p.format1Hash, _ = s.Format1Hash(ctx)
	}
	return p
}
