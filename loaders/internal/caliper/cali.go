package caliper

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
)

// The nodes that every stream has without stating them. The others up to lastBuiltIn are types.
const (
	stringType  = 3
	nameNode    = 8
	typeNode    = 9
	flagsNode   = 10
	lastBuiltIn = 11
)

// nestedFlag marks an attribute whose values are regions.
const nestedFlag = 256

// node is an attribute's value, below the values that were set before it.
type node struct {
	parent    *node
	attribute *attribute
	data      string
	depth     int
	defines   *attribute // It is set if the node is the name of an attribute.
}

type attribute struct {
	name           string
	nested, isText bool
	column         *column
}

type caliReader struct {
	profile    *profile
	nodes      map[uint64]*node
	splitter   splitter
	record     record
	entries    []node
	hasGlobals bool
}

func readCali(p *profile, file io.Reader) error {
	r := &caliReader{profile: p, nodes: builtInNodes()}
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxLine)
	lines.Split(wholeLines)
	number := 1
	for ; lines.Scan(); number++ {
		if err := r.readLine(lines.Text()); err != nil {
			return grid.Errorf(p.file, number, "%v", err)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return grid.Errorf(p.file, number, "a record is longer than %d bytes", maxLine)
	case err != nil:
		return fmt.Errorf("%s:%d: %w", p.file, number, err)
	case !r.hasGlobals:
		return grid.Errorf(p.file, number-1, "the file is cut off: it lacks the closing record of globals")
	}
	return nil
}

func builtInNodes() map[uint64]*node {
	nodes := map[uint64]*node{}
	types := &attribute{name: "cali.attribute.type"}
	for id := range uint64(lastBuiltIn + 1) {
		nodes[id] = &node{attribute: types}
	}
	nodes[nameNode].defines = &attribute{name: "cali.attribute.name"}
	nodes[typeNode].defines = types
	nodes[flagsNode].defines = &attribute{name: "cali.attribute.prop"}
	return nodes
}

func (r *caliReader) readLine(line string) error {
	if line == "" {
		return nil
	}
	f := r.splitter.split(line)
	if len(f.kind) != 1 {
		return errors.New("the line is no Caliper record")
	}
	switch f.kind[0] {
	case "node":
		return r.readNode(f)
	case "ctx":
		return r.readSnapshot(f)
	case "globals":
		return r.readGlobals(f)
	}
	return fmt.Errorf("a record is of the unknown kind %.40q", f.kind[0])
}

func (r *caliReader) node(id string) (*node, error) {
	number, err := strconv.ParseUint(id, 10, 64)
	if err != nil || r.nodes[number] == nil {
		return nil, fmt.Errorf("node %.40q is not defined", id)
	}
	return r.nodes[number], nil
}

func (r *caliReader) attribute(id string) (*attribute, error) {
	n, err := r.node(id)
	if err != nil {
		return nil, err
	}
	if n.defines == nil {
		return nil, fmt.Errorf("node %.40q is no attribute", id)
	}
	return n.defines, nil
}

func (r *caliReader) readNode(f fields) error {
	if len(f.id) != 1 || len(f.attr) != 1 || len(f.parent) > 1 {
		return errors.New("a node needs one id, one attribute and at most one parent")
	}
	id, err := strconv.ParseUint(f.id[0], 10, 64)
	if err != nil {
		return fmt.Errorf("%.40q is no id of a node", f.id[0])
	}
	if id <= lastBuiltIn {
		return nil
	}
	n := &node{data: strings.Join(f.data, "=")}
	n.attribute, err = r.attribute(f.attr[0])
	if err != nil {
		return err
	}
	if len(f.parent) == 1 {
		n.parent, err = r.node(f.parent[0])
		if err != nil {
			return err
		}
		n.depth = n.parent.depth + 1
	}
	if n.depth > maxDepth || len(r.nodes) > maxNodes {
		return fmt.Errorf("there are more than %d nodes, or more than %d in one chain", maxNodes, maxDepth)
	}
	if n.attribute == r.nodes[nameNode].defines {
		n.defines = r.define(n)
	}
	r.nodes[id] = n
	return nil
}

// define returns the attribute that a node names. The nodes above it hold its properties.
func (r *caliReader) define(name *node) *attribute {
	a := &attribute{name: name.data}
	unit := ""
	for n := name.parent; n != nil; n = n.parent {
		switch {
		case n == r.nodes[stringType]:
			a.isText = true
		case n.attribute == r.nodes[flagsNode].defines:
			flags, _ := strconv.Atoi(n.data) // Unreadable flags are none.
			a.nested = flags&nestedFlag != 0
		case unit == "" && (n.attribute.name == "attribute.unit" || n.attribute.name == "time.unit"):
			unit = n.data
		}
	}
	if !a.isText {
		a.column = r.profile.column(a.name, unit)
	}
	return a
}

// expand returns all the values of a record, each chain from its root. The next call overwrites them.
func (r *caliReader) expand(f fields) ([]node, error) {
	if len(f.attr) != len(f.data) {
		return nil, fmt.Errorf("the record has %d attributes and %d values", len(f.attr), len(f.data))
	}
	r.entries = r.entries[:0]
	for _, id := range f.ref {
		n, err := r.node(id)
		if err != nil {
			return nil, err
		}
		start := len(r.entries)
		for ; n != nil; n = n.parent {
			r.entries = append(r.entries, *n)
		}
		if len(r.entries) > 2*maxDepth {
			return nil, fmt.Errorf("the record refers to more than %d nodes", 2*maxDepth)
		}
		slices.Reverse(r.entries[start:])
	}
	for i, id := range f.attr {
		a, err := r.attribute(id)
		if err != nil {
			return nil, err
		}
		r.entries = append(r.entries, node{attribute: a, data: f.data[i]})
	}
	return r.entries, nil
}

func (r *caliReader) readSnapshot(f fields) error {
	entries, err := r.expand(f)
	if err != nil {
		return err
	}
	r.record.reset()
	for _, entry := range entries {
		if entry.attribute.nested {
			r.record.regions = append(r.record.regions, entry.data)
			continue
		}
		if err := r.record.set(entry.attribute.name, entry.attribute.column, entry.data); err != nil {
			return err
		}
	}
	return r.profile.add(&r.record)
}

func (r *caliReader) readGlobals(f fields) error {
	entries, err := r.expand(f)
	if err != nil {
		return err
	}
	r.hasGlobals = true
	own := map[string]global{}
	for _, entry := range entries {
		name := entry.attribute.name
		item := global{text: entry.data, isText: entry.attribute.isText}
		// A command comes word by word. Of any other key, the last value holds.
		if earlier, repeated := own[name]; repeated && slices.Contains(commandKeys, name) {
			item.text = earlier.text + " " + item.text
		}
		own[name] = item
		r.profile.globals[name] = item
	}
	return nil
}
