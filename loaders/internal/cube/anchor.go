package cube

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/perfql/perfql/schema"
)

const (
	anchorName = "anchor.xml"
	gzipMarker = "\x1f\x8b"
)

// anchor is the content of anchor.xml.
type anchor struct {
	XMLName    xml.Name     `xml:"cube"`
	Attributes []attribute  `xml:"attr"`
	Metrics    []*metric    `xml:"metrics>metric"`
	Regions    []*region    `xml:"program>region"`
	Roots      []*node      `xml:"program>cnode"`
	System     []systemPart `xml:"system>systemtreenode"`
	Machines   []systemPart `xml:"system>machine"`

	metrics   []*metric  // With the nested ones.
	nodes     []*node    // Each comes before all that is below it.
	byFamily  []*node    // The children of a node are side by side.
	locations []location // In the order of a row's values.
	frames    int
}

type attribute struct {
	Key   string `xml:"key,attr"`
	Value string `xml:"value,attr"`
}

// region is a function, an OpenMP construct or another marked piece of code.
type region struct {
	ID       int    `xml:"id,attr"`
	File     string `xml:"mod,attr"`
	Begin    int64  `xml:"begin,attr"`
	End      int64  `xml:"end,attr"`
	Name     string `xml:"name"`
	Mangled  string `xml:"mangled_name"`
	Paradigm string `xml:"paradigm"`
	Role     string `xml:"role"`

	names schema.Names
}

// node is a call path.
type node struct {
	ID       int     `xml:"id,attr"`
	Callee   int     `xml:"calleeId,attr"`
	Children []*node `xml:"cnode"`

	position int // In anchor.nodes.
	parent   *node
	region   *region
}

// systemPart is a machine, a part of one, a process or a thread. Early files have other tags for them.
type systemPart struct {
	ID        int          `xml:"Id,attr"`
	Name      string       `xml:"name"`
	Class     string       `xml:"class"`
	Rank      int64        `xml:"rank"`
	Type      string       `xml:"type"`
	Parts     []systemPart `xml:"systemtreenode"`
	Nodes     []systemPart `xml:"node"`
	Groups    []systemPart `xml:"locationgroup"`
	Processes []systemPart `xml:"process"`
	Locations []systemPart `xml:"location"`
	Threads   []systemPart `xml:"thread"`
}

// location is a thread, an accelerator's stream, or a holder of metrics.
type location struct {
	id       int
	thread   schema.Thread
	isThread bool
}

func readAnchor(content io.Reader) (*anchor, error) {
	buffered := bufio.NewReader(content)
	content = buffered
	if head, _ := buffered.Peek(len(gzipMarker)); string(head) == gzipMarker {
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		unpacked.Multistream(false)
		content = unpacked
	}
	limited := &io.LimitedReader{R: content, N: MaxAnchorSize}
	a := &anchor{}
	err := xml.NewDecoder(limited).Decode(a)
	if err == nil {
		_, err = io.Copy(io.Discard, limited) // The checksum of gzip comes last.
	}
	if limited.N == 0 {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", MaxAnchorSize>>20)
	}
	if err != nil {
		return nil, err
	}
	a.listMetrics(a.Metrics)
	if err := cmp.Or(a.linkNodes(), a.listLocations()); err != nil {
		return nil, err
	}
	if len(a.nodes) > MaxTimes/len(a.locations) {
		return nil, fmt.Errorf("call paths times threads are more than the limit of %d", MaxTimes)
	}
	return a, nil
}

func (a *anchor) attribute(key string) string {
	for _, attr := range a.Attributes {
		if attr.Key == key {
			return attr.Value
		}
	}
	return ""
}

func (a *anchor) listMetrics(metrics []*metric) {
	for _, m := range metrics {
		a.metrics = append(a.metrics, m)
		a.listMetrics(m.Children)
	}
}

func (a *anchor) linkNodes() error {
	regions := map[int]*region{}
	for _, r := range a.Regions {
		regions[r.ID] = r
	}
	for _, root := range a.Roots {
		a.byFamily = append(a.byFamily, root)
		a.listNodes(root, 1)
	}
	if a.frames > MaxFrames {
		return fmt.Errorf("the call paths have more frames than the limit of %d", MaxFrames)
	}
	for _, n := range a.nodes {
		n.region = regions[n.Callee]
		if n.region == nil {
			return fmt.Errorf("cnode %d calls region %d, which is not defined", n.ID, n.Callee)
		}
		if n.region.names.Function == "" {
			n.region.names = n.region.makeNames()
		}
	}
	return nil
}

func (a *anchor) listNodes(n *node, depth int) {
	a.frames += depth
	n.position = len(a.nodes)
	a.nodes = append(a.nodes, n)
	a.byFamily = append(a.byFamily, n.Children...)
	for _, child := range n.Children {
		child.parent = n
		a.listNodes(child, depth+1)
	}
}

func (a *anchor) listLocations() error {
	for _, part := range slices.Concat(a.System, a.Machines) {
		a.addLocations(part)
	}
	if len(a.locations) == 0 {
		return errors.New("it defines no thread")
	}
	slices.SortFunc(a.locations, func(x, y location) int { return cmp.Compare(x.id, y.id) })
	for i, l := range a.locations {
		if l.id != i {
			return fmt.Errorf("location %d is missing or defined twice", min(i, l.id))
		}
	}
	return nil
}

// addLocations takes the part that holds a process for its host. Score-P names a part by class and name.
func (a *anchor) addLocations(part systemPart) {
	for _, inner := range slices.Concat(part.Parts, part.Nodes) {
		if part.Class != "machine" && part.Class != "" && inner.Class != "node" {
			// Such as "rack 2/midplane 1", whose last name alone is not unique.
			inner.Name = part.Name + "/" + inner.Name
		}
		a.addLocations(inner)
	}
	host := strings.TrimPrefix(part.Name, "node ")
	for _, process := range slices.Concat(part.Groups, part.Processes) {
		// The file has no process ids, so the rank stands for one.
		thread := schema.Thread{Host: host, Process: schema.Of(process.Rank), Rank: schema.Of(process.Rank)}
		for _, l := range slices.Concat(process.Locations, process.Threads) {
			thread.Thread = schema.Of(l.Rank)
			a.locations = append(a.locations, location{l.ID, thread, l.Type == "" || l.Type == "thread"})
		}
	}
}
