package caliper

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/perfql/perfql/schema"
)

// The attributes that say where a record was taken.
const (
	rankName     = "mpi.rank"
	stackName    = "source.function#callpath.address" // The frames of an unwound stack.
	sampledName  = "source.function#cali.sampler.pc"  // The function that a sample fell in.
	channelName  = "spot.channel"
	ompThread    = "omp.thread.id"
	systemThread = "pthread.id"
)

// pathID is a position in profile.paths. The zero value is the path outside all regions.
type pathID int32

// step is a path: a region within a shorter path.
type step struct {
	parent pathID
	name   string
}

// threadID is a position in profile.threads.
type threadID int32

// place is a path in one thread.
type place struct {
	path   pathID
	thread threadID
}

// global is one item of a run's metadata.
type global struct {
	text   string
	isText bool // The file types it as text, so that a version such as 2.10 is no number.
}

// profile is the sums of a file's records.
type profile struct {
	file      string
	paths     []step
	pathIDs   map[step]pathID
	threads   []schema.Thread
	threadIDs map[schema.Thread]threadID
	columns   []*column
	values    int
	globals   map[string]global
}

func newProfile(file string) *profile {
	return &profile{
		file:      file,
		paths:     []step{{}},
		pathIDs:   map[step]pathID{},
		threadIDs: map[schema.Thread]threadID{},
		globals:   map[string]global{},
	}
}

// record is what a reader has gathered of one record.
type record struct {
	regions, stack []string // The outermost comes first.
	sampled        string
	thread         schema.Thread
	// isRepeat marks Spot's time series, which tell of time that its profile of regions has too.
	isRepeat bool
	values   []value
}

type value struct {
	column *column
	amount float64
}

func (r *record) reset() {
	*r = record{regions: r.regions[:0], stack: r.stack[:0], values: r.values[:0]}
}

// set takes one attribute of the record other than a region. The column is nil if it is not a measure.
func (r *record) set(name string, c *column, text string) error {
	var err error
	switch {
	case name == stackName:
		r.stack = append(r.stack, text)
	case name == sampledName:
		r.sampled = text
	case name == channelName:
		r.isRepeat = text != "regionprofile"
	case name == rankName:
		r.thread.Rank, err = parseID(text)
		r.thread.Process = r.thread.Rank // Analyses tell processes apart by it, and the file has no other id.
	case name == ompThread, name == systemThread && !r.thread.Thread.Valid:
		r.thread.Thread, err = parseID(text)
	case c != nil:
		var amount float64
		amount, err = parseAmount(text)
		r.values = append(r.values, value{c, amount})
	}
	if err != nil {
		return fmt.Errorf("the value of %.80q is not a usable number", name)
	}
	return nil
}

func parseID(text string) (schema.Int, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	return schema.Of(id), err
}

func parseAmount(text string) (float64, error) {
	amount, err := strconv.ParseFloat(text, 64)
	if err != nil || !(math.Abs(amount) <= maxAmount) {
		return 0, strconv.ErrSyntax
	}
	return amount, nil
}

// names returns the record's path. An unwound stack says more than the regions around it.
func (r *record) names() []string {
	switch {
	case len(r.stack) > 0:
		return r.stack
	case r.sampled != "":
		return append(r.regions, r.sampled)
	}
	return r.regions
}

func (p *profile) add(r *record) error {
	if r.isRepeat {
		return nil
	}
	names := r.names()
	if len(names) > maxDepth {
		return fmt.Errorf("a path has more than %d regions", maxDepth)
	}
	var at place
	for _, name := range names {
		at.path = p.path(step{at.path, name})
	}
	if len(r.values) > 0 { // Only then does the limit on values bound the threads.
		at.thread = p.thread(r.thread)
	}
	for _, v := range r.values {
		if _, known := v.column.sums[at]; !known {
			v.column.places = append(v.column.places, at)
			p.values++
		}
		v.column.sums[at] += v.amount
	}
	if p.values > maxValues || len(p.paths) > maxNodes {
		return errors.New("the profile has too many paths or values")
	}
	return nil
}

func (p *profile) path(s step) pathID {
	id, known := p.pathIDs[s]
	if !known {
		id = pathID(len(p.paths))
		p.pathIDs[s] = id
		p.paths = append(p.paths, s)
	}
	return id
}

func (p *profile) thread(t schema.Thread) threadID {
	id, known := p.threadIDs[t]
	if !known {
		id = threadID(len(p.threads))
		p.threadIDs[t] = id
		p.threads = append(p.threads, t)
	}
	return id
}
