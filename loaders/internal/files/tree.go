package files

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// tree is an fs.FS of files in a Spool.
type tree struct {
	spool *Spool
	nodes map[string]*node
}

// node is a file or folder of a tree, and its own fs.FileInfo.
type node struct {
	name     string
	size     int64
	blob     blob
	dir      bool
	children []*node
}

func newTree(spool *Spool) *tree {
	return &tree{spool, map[string]*node{".": {name: ".", dir: true}}}
}

// add returns the node at a clean path, made with its folders if it is new.
func (t *tree) add(name string, dir bool) *node {
	n := t.nodes[name]
	if n == nil {
		n = &node{name: path.Base(name)}
		parent := t.add(path.Dir(name), true)
		t.nodes[name], parent.children = n, append(parent.children, n)
	}
	n.dir = n.dir || dir
	return n
}

func (t *tree) Stat(name string) (fs.FileInfo, error) {
	if n := t.nodes[name]; n != nil {
		return n, nil
	}
	return nil, fs.ErrNotExist
}

func (t *tree) ReadDir(name string) ([]fs.DirEntry, error) {
	n := t.nodes[name]
	if n == nil || !n.dir {
		return nil, fs.ErrNotExist
	}
	entries := make([]fs.DirEntry, len(n.children))
	for i, child := range n.children {
		entries[i] = fs.FileInfoToDirEntry(child)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

func (t *tree) Open(name string) (fs.File, error) {
	n := t.nodes[name]
	switch {
	case n == nil || n.dir:
		return nil, fs.ErrNotExist
	case n.size > MaxSize:
		return nil, ErrTooLarge
	}
	data, err := t.spool.get(n.blob)
	return openNode{bytes.NewReader(data), n}, err
}

type openNode struct {
	*bytes.Reader
	node *node
}

func (f openNode) Stat() (fs.FileInfo, error) { return f.node, nil }
func (openNode) Close() error                 { return nil }

func (n *node) Name() string       { return n.name }
func (n *node) Size() int64        { return n.size }
func (n *node) IsDir() bool        { return n.dir }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) Sys() any           { return nil }

func (n *node) Mode() fs.FileMode {
	if n.dir {
		return fs.ModeDir
	}
	return 0
}
