package files

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// tree is an fs.FS of files in a Spool.
type tree struct {
	spool *Spool
	nodes map[string]*node // by clean path
}

// node is a file or folder of a tree, and its own fs.FileInfo.
type node struct {
	name     string
	content  content
	isFolder bool
	children []*node
}

func newTree(spool *Spool) *tree {
	return &tree{spool: spool, nodes: map[string]*node{".": {name: ".", isFolder: true}}}
}

// add returns the node at a clean path, made with its folders if it is new.
func (t *tree) add(name string, isFolder bool) *node {
	n := t.nodes[name]
	if n == nil {
		n = &node{name: path.Base(name)}
		parent := t.add(path.Dir(name), true)
		parent.children = append(parent.children, n)
		t.nodes[name] = n
	}
	n.isFolder = n.isFolder || isFolder
	return n
}

func (t *tree) Stat(name string) (fs.FileInfo, error) {
	n := t.nodes[name]
	if n == nil {
		return nil, fs.ErrNotExist
	}
	return n, nil
}

func (t *tree) ReadDir(name string) ([]fs.DirEntry, error) {
	n := t.nodes[name]
	if n == nil || !n.isFolder {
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
	if n == nil || n.isFolder {
		return nil, fs.ErrNotExist
	}
	return openNode{SectionReader: t.spool.open(n.content), node: n}, nil
}

// openNode is an fs.File.
type openNode struct {
	*io.SectionReader
	node *node
}

func (f openNode) Stat() (fs.FileInfo, error) { return f.node, nil }
func (openNode) Close() error                 { return nil }

func (n *node) Name() string       { return n.name }
func (n *node) Size() int64        { return n.content.size }
func (n *node) IsDir() bool        { return n.isFolder }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) Sys() any           { return nil }

func (n *node) Mode() fs.FileMode {
	if n.isFolder {
		return fs.ModeDir
	}
	return 0
}
