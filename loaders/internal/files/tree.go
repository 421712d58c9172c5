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

	hasLinks bool
}

// node is a file, folder or link of a tree, and its own fs.FileInfo.
type node struct {
	name     string
	content  content
	link     string // The target, if it is a symbolic link.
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

// addFile returns the node for a file or link, which replaces an earlier one of that name.
func (t *tree) addFile(name string) *node {
	n := t.add(name, false)
	n.link = ""
	return n
}

func (t *tree) Stat(name string) (fs.FileInfo, error) {
	n, _ := t.find(name)
	if n == nil {
		return nil, fs.ErrNotExist
	}
	return n, nil
}

func (t *tree) ReadDir(name string) ([]fs.DirEntry, error) {
	n, _ := t.find(name)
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
	n, _ := t.find(name)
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

// isLink is false for a name that the archive also uses for a folder.
func (n *node) isLink() bool { return n.link != "" && !n.isFolder }

func (n *node) Mode() fs.FileMode {
	if n.isFolder {
		return fs.ModeDir
	}
	if n.isLink() {
		return fs.ModeSymlink
	}
	return 0
}
