package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"
	"syscall"

	"github.com/zeebo/xxh3"

	"github.com/perfql/perfql/internal/progress"
	"github.com/perfql/perfql/loaders/internal/files"
)

// Input gives a format the files of one claim. It is for one goroutine at a time.
type Input struct {
	// Root is the file or folder that was claimed.
	Root  files.Path
	Claim Claim
	// WithoutCalls lets a format leave out who calls what, where that is much of its work.
	WithoutCalls bool

	isFolder bool
	listings map[string][]files.Entry // By path, so that the stamp and the read list a folder once.
	digests  map[string]xxh3.Uint128  // Of each file that was read to its end, by its path below Root.
	buffer   *[]byte
}

// NewInput returns the input for a claim. Close it after reading.
func NewInput(root files.Path, isFolder bool, claim Claim) *Input {
	return &Input{
		Root:     root,
		Claim:    claim,
		isFolder: isFolder,
		listings: map[string][]files.Entry{},
		digests:  map[string]xxh3.Uint128{},
	}
}

// buffers saves a report of thousands of small files from allocating memory for each.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Close ends the life of what ReadFile returned last.
func (in *Input) Close() {
	if in.buffer != nil {
		buffers.Put(in.buffer)
		in.buffer = nil
	}
}

// FilesRead returns how many files have been read to their end.
func (in *Input) FilesRead() int { return len(in.digests) }

// List returns a folder's entries, sorted by name. A folder that does not exist has none.
func (in *Input) List(folder files.Path) ([]files.Entry, error) {
	if entries, ok := in.listings[folder.Name]; ok {
		return entries, nil
	}
	entries, err := folder.List()
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return nil, err
	}
	in.listings[folder.Name] = entries
	return entries, nil
}

// ReadFile returns the whole of a file of at most files.MaxSize. The next call overwrites the bytes.
func (in *Input) ReadFile(ctx context.Context, file files.Path) ([]byte, error) {
	name, err := in.admit(ctx, file)
	if err != nil {
		return nil, err
	}
	if in.buffer == nil {
		in.buffer, _ = buffers.Get().(*[]byte)
	}
	data, err := file.Read(*in.buffer)
	if err != nil {
		return nil, err
	}
	if IsPointer(data) {
		return nil, pointerError(file)
	}
	*in.buffer = data
	progress.Add(ctx, len(data))
	in.digests[name] = xxh3.Hash128(data)
	return data, nil
}

// Open returns a file of any size as a stream, which fails once ctx is done.
func (in *Input) Open(ctx context.Context, file files.Path) (io.ReadCloser, error) {
	name, err := in.admit(ctx, file)
	if err != nil {
		return nil, err
	}
	opened, err := OpenContent(ctx, file)
	if err != nil {
		return nil, err
	}
	return &stream{input: in, name: name, file: opened, hash: xxh3.New()}, nil
}

// admit returns a file's path below the root, if the claim allows it to be read.
func (in *Input) admit(ctx context.Context, file files.Path) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if !in.isFolder && file.Name == in.Root.Name {
		return "", nil
	}
	name, isBelow := strings.CutPrefix(file.Name, strings.TrimSuffix(in.Root.Name, "/")+"/")
	if in.Root.Name == "." {
		isBelow = true
	}
	if !in.isFolder || !isBelow || !selects(in.reads, name) {
		return "", fmt.Errorf("%s: a fault in perfql: the file is read, but is not among those of its report", file)
	}
	return name, nil
}

// reads is the claim's rule, with its default.
func (in *Input) reads(name string, isFolder bool) bool {
	if in.Claim.Reads != nil {
		return in.Claim.Reads(name, isFolder)
	}
	entry, _, _ := strings.Cut(name, "/")
	return in.Claim.Owns == nil || in.Claim.Owns(entry) || entry == in.Claim.Main
}

// selects reports whether a rule accepts a file and every folder on the way to it.
func selects(rule Rule, name string) bool {
	for i := range len(name) {
		if name[i] == '/' && !rule(name[:i], true) {
			return false
		}
	}
	return rule(name, false)
}

// stream hashes a file as it is read, so that the content hash need not read it again.
type stream struct {
	input *Input
	name  string
	file  io.ReadCloser
	hash  *xxh3.Hasher
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.file.Read(p)
	_, _ = s.hash.Write(p[:n]) // A hash never fails.
	if errors.Is(err, io.EOF) {
		s.input.digests[s.name] = s.hash.Sum128()
	}
	return n, err
}

func (s *stream) Close() error { return s.file.Close() }
