package calltree

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/perfql/perfql/schema"
)

// path is the cost of one distinct stack, over all threads.
type path struct {
	frames []int64 // They are FrameIDs. The path's row takes them over, so they are in memory only once.
	loop   schema.Int
	cost   float64
}

func (p path) last() FrameID { return FrameID(p.frames[len(p.frames)-1]) }

func (p path) is(frames []FrameID, loop schema.Int) bool {
	isSame := func(kept int64, frame FrameID) bool { return kept == int64(frame) }
	return p.loop.Valid == loop.Valid && (!loop.Valid || p.loop.V == loop.V) && slices.EqualFunc(p.frames, frames, isSame)
}

// pathSet has each distinct stack once, in the order in which they came.
type pathSet struct {
	paths []path
	// byHash has the positions of the paths. One whose hash is taken is under the next free number.
	byHash  map[uint64]int
	encoded []byte
}

func (s *pathSet) addPath(frames []FrameID, loop schema.Int, cost float64) {
	for hash := s.hash(frames, loop); ; hash++ {
		at, isTaken := s.byHash[hash]
		if !isTaken {
			s.byHash[hash] = len(s.paths)
			s.paths = append(s.paths, path{frames: widened(frames), loop: loop, cost: cost})
			return
		}
		if s.paths[at].is(frames, loop) {
			s.paths[at].cost += cost
			return
		}
	}
}

func (s *pathSet) hash(frames []FrameID, loop schema.Int) uint64 {
	encoded := s.encoded[:0]
	for _, id := range frames {
		encoded = binary.LittleEndian.AppendUint32(encoded, uint32(id))
	}
	if loop.Valid {
		encoded = binary.LittleEndian.AppendUint64(encoded, uint64(loop.V))
	}
	s.encoded = encoded
	return xxh3.Hash(encoded)
}

func widened(frames []FrameID) []int64 {
	wide := make([]int64, len(frames))
	for depth, id := range frames {
		wide[depth] = int64(id)
	}
	return wide
}
