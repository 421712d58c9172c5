package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// DuckDB ties a log to its file only from storage version 1.4 on, which DuckDB
// 1.3 cannot open. It applies any other log to whatever file it lies beside.
// perfql therefore commits straight to the file, and a log with data in it comes
// from another client or an earlier release. Nothing in such a log says whose it
// is, so it is judged by what has happened to the file since it was written.

const (
	// checkpointTime is how long after its mark in the log a checkpoint may write without growing the file.
	checkpointTime = 2 * time.Second
	// moveTime is how far apart a file and its log may arrive when they are moved together.
	moveTime = time.Minute
)

// fileTimes tells when a file's content was written, and when anything about it last changed.
type fileTimes struct{ written, changed time.Time }

// timesOf asks the system directly, since package os has no portable way to the time of change.
func timesOf(f *os.File) (fileTimes, error) {
	var stat unix.Stat_t
	err := unix.Fstat(int(f.Fd()), &stat)
	return fileTimes{written: time.Unix(stat.Mtim.Unix()), changed: time.Unix(stat.Ctim.Unix())}, err
}

// wasMoved reports whether the file was renamed, or copied with its times, after it was written.
func (t fileTimes) wasMoved() bool { return t.changed.Sub(t.written) > time.Millisecond }

// isStaleLog reports whether there is a log at path that belongs to another state of the database.
func isStaleLog(path string, database *os.File) (bool, error) {
	log, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer log.Close()
	tail, err := lastBytes(log, 64)
	if err != nil || len(tail) == 0 {
		return false, err
	}
	logTimes, err := timesOf(log)
	if err != nil {
		return false, err
	}
	databaseTimes, err := timesOf(database)
	if err != nil {
		return false, err
	}

	arrival := logTimes.changed
	if logTimes.wasMoved() {
		arrival = arrival.Add(moveTime)
	}
	if databaseTimes.wasMoved() && databaseTimes.changed.After(arrival) {
		// The file was moved here without the log.
		return true, nil
	}
	later := databaseTimes.written.Sub(logTimes.written)
	if later <= 0 || later < checkpointTime && bytes.Contains(tail, checkpointMark) {
		return false, nil
	}
	// The file was written after the log: by a copy over it, or by the log's own writer.
	unfinished, err := hasUnfinishedWrite(database)
	return !unfinished, err
}

// checkpointMark starts the entry with which DuckDB ends a log when it begins a checkpoint:
// field 100, the entry's type, is 99, and field 101 follows.
var checkpointMark = []byte{100, 0, 99, 101, 0}

func lastBytes(f *os.File, n int64) ([]byte, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.NewSectionReader(f, max(0, info.Size()-n), n))
}

// checkpointHeader starts the second and third page of a DuckDB file. Checkpoints write them in turn.
type checkpointHeader struct {
	Checksum, Iteration, MetaBlock, FreeList, Blocks, BlockSize uint64
}

// hasUnfinishedWrite reports whether a database has blocks beyond those of its last checkpoint.
func hasUnfinishedWrite(database *os.File) (bool, error) {
	const page = 4096
	info, err := database.Stat()
	if err != nil || info.Size() < 3*page {
		return false, err
	}
	var last checkpointHeader
	for _, offset := range []int64{page, 2 * page} {
		var header checkpointHeader
		if err := binary.Read(io.NewSectionReader(database, offset, page), binary.LittleEndian, &header); err != nil {
			return false, err
		}
		if header.Iteration >= last.Iteration {
			last = header
		}
	}
	return uint64(info.Size()) > 3*page+last.Blocks*last.BlockSize, nil
}
