package files

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/mholt/archives"
)

func TestLinksStayInside(t *testing.T) {
	links := contents{
		"e/folder": "../store/d", "chain": "e/folder/a", "round": "e/folder/../d/a",
		"self": "self", "ping": "pong", "pong": "ping",
		"absolute": "/store/d/a", "above": "../store/d/a", "out-and-in": "e/../../root/store/d/a",
	}
	var headers []*tar.Header
	var zipped bytes.Buffer
	w := zip.NewWriter(&zipped)
	addToZip := func(name, content string, mode fs.FileMode) {
		header := &zip.FileHeader{Name: name}
		header.SetMode(mode)
		entry, err := w.CreateHeader(header)
		must(t, err)
		_, err = io.WriteString(entry, content)
		must(t, err)
	}
	for name, target := range links {
		headers = append(headers, &tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: target})
		addToZip(name, target, fs.ModeSymlink)
	}
	addToZip("store/d/a", "one", 0o600)
	must(t, w.Close())
	want := contents{"store/d/a": "one", "chain": "one", "round": "one"}
	for _, data := range [][]byte{tarOf(t, contents{"store/d/a": "one"}, headers...), zipped.Bytes()} {
		got, err := unpack(t, data, false)
		if err != nil || !maps.Equal(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

// endingInSparse returns a pax archive whose last file is 8 GiB long, of which "junk" is stored.
func endingInSparse(t *testing.T, files contents) []byte {
	plain := tarOf(t, files)
	var data bytes.Buffer
	data.Write(plain[:len(plain)-2*tarBlock])
	w := tar.NewWriter(&data)
	// The library writes no such records, so they get their names afterwards.
	records := map[string]string{"GNU.spxrse.numblocks": "1", "GNU.spxrse.map": "0,4", "GNU.spxrse.size": fmt.Sprint(8 << 30)}
	must(t, w.WriteHeader(&tar.Header{Name: "core", Size: 4, PAXRecords: records}))
	_, err := io.WriteString(w, "junk")
	must(t, errors.Join(err, w.Close()))
	return bytes.ReplaceAll(data.Bytes(), []byte("spxrse"), []byte("sparse"))
}

func TestUnusualArchives(t *testing.T) {
	want := contents{"a": "one"}
	plain := tarOf(t, want)
	half := len(plain) / 2
	gz := func(data []byte) []byte { return compress(t, archives.Gz{}, data) }
	// This frame has a window of 2 GiB, and one block that is stored as it is.
	size := len(plain)<<3 | 1
	long := slices.Concat([]byte{0x28, 0xb5, 0x2f, 0xfd, 0, 21 << 3, byte(size), byte(size >> 8), 0}, plain)
	skippable := []byte("\x50\x2a\x4d\x18\x04\x00\x00\x00size")
	for name, data := range map[string][]byte{
		"pzstd":           slices.Concat(skippable, compress(t, archives.Zstd{}, plain)),
		"long window":     long,
		"padded gzip":     slices.Concat(gz(plain), make([]byte, 5000)),
		"gzip in members": slices.Concat(gz(plain[:half]), gz(plain[half:]), make([]byte, 3)),
		"sparse":          endingInSparse(t, want),
		"one empty block": plain[:len(plain)-tarBlock],
	} {
		for _, asStream := range []bool{false, true} {
			got, err := unpack(t, data, asStream)
			if err != nil || !maps.Equal(got, want) {
				t.Errorf("%s: got %q, %v", name, got, err)
			}
		}
	}
}

func TestUnusualArchivesCutShort(t *testing.T) {
	noise := make([]byte, 100_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	xz := compress(t, archives.Xz{}, tarOf(t, contents{"a": string(noise)}))
	sparse := endingInSparse(t, contents{"a": "one"})
	for _, data := range [][]byte{xz[:8], xz[:100], xz[:len(xz)/2], xz[:len(xz)-4], sparse[:len(sparse)-2*tarBlock]} {
		if _, err := unpack(t, data, false); !errors.Is(err, ErrCutShort) {
			t.Errorf("%d bytes: got %v", len(data), err)
		}
	}
}

func TestHoldIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := newSpool(t).Hold(ctx, strings.NewReader("text"), "pipe")
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// The end of this content refers back further than the window with which reading starts.
func TestLongZstdStartsOver(t *testing.T) {
	noise := make([]byte, 1<<16)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	plain := slices.Concat(noise, make([]byte, trialWindow+blockSize), noise)
	options := []zstd.EOption{zstd.WithWindowSize(2 * trialWindow), zstd.WithEncoderConcurrency(1)}
	packed := compress(t, archives.Zstd{EncoderOptions: options}, plain)
	if len(packed) > len(noise)*3/2 {
		t.Fatal("the end does not refer to the start")
	}
	r, err := openZstd(bytes.NewReader(packed))
	must(t, err)
	defer r.Close()
	got := bytes.NewBuffer(make([]byte, 0, len(plain)+bytes.MinRead))
	if _, err := got.ReadFrom(r); err != nil || !bytes.Equal(got.Bytes(), plain) {
		t.Errorf("got %d bytes, %v", got.Len(), err)
	}
}
