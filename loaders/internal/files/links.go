package files

import (
	"path"
	"strings"
)

// maxLinks is how many symbolic links one path may lead through, as on Linux. It ends cycles.
const maxLinks = 40

// addLink records a symbolic link. It is followed only when it is used, since its target may come later.
func (t *tree) addLink(name, target string) {
	if name == "" || target == "" || len(target) > MaxPathLen {
		return
	}
	t.addFile(name).link = target
	t.hasLinks = true
}

// find returns the node that a clean path leads to, and that node's own path. The node is nil if there
// is none, or if a link on the way leaves the tree or leads in a circle.
func (t *tree) find(name string) (*node, string) {
	direct := t.nodes[name]
	if !t.hasLinks || direct != nil && !direct.isLink() {
		return direct, name
	}
	at := "."
	ahead := strings.Split(name, "/")
	for links := 0; len(ahead) > 0; {
		// Joining resolves "..", rightly so because at has no link in it. Above the root there is no node.
		next := path.Join(at, ahead[0])
		ahead = ahead[1:]
		n := t.nodes[next]
		if n == nil {
			return nil, ""
		}
		if !n.isLink() {
			at = next
			continue
		}
		links++
		if links > maxLinks || path.IsAbs(n.link) {
			return nil, ""
		}
		ahead = append(strings.Split(n.link, "/"), ahead...)
	}
	return t.nodes[at], at
}

// TargetInArchive returns the name within its archive of what p leads to. It fails if p is in no archive,
// or leads to nothing in it.
func (p Path) TargetInArchive() (name string, ok bool) {
	archive, ok := p.FS.(*tree)
	if !ok {
		return "", false
	}
	target, name := archive.find(p.Name)
	return name, target != nil
}
