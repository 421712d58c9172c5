package callgrind

import (
	"fmt"
	"strings"
)

// name is that of an object, a file or a function.
type name struct {
	text string

	// A function's name is long, and mostly in one object, so it keeps what it stood for the last time.
	object   string
	instance *instance
}

// instanceIn returns the function of this name in an object.
func (n *name) instanceIn(p *profile, object string) (_ *instance, err error) {
	if n.instance == nil || n.object != object {
		n.object = object
		n.instance, err = p.instance(object, n.text)
	}
	return n.instance, err
}

// nameTable has the names that a file has numbered.
type nameTable map[string]*name

// resolve reads "name", "(7) name", which numbers it, or "(7)".
func (t nameTable) resolve(value string) (*name, error) {
	if len(value) < 2 || value[0] != '(' || !isDigit(value[1]) {
		return &name{text: value}, nil
	}
	id, text, _ := strings.Cut(value[1:], ")")
	text = strings.TrimSpace(text)
	if text != "" {
		if len(t) >= MaxNames {
			return nil, fmt.Errorf("there are more names than the limit of %d", MaxNames)
		}
		t[id] = &name{text: text}
	}
	known := t[id]
	if known == nil {
		return nil, fmt.Errorf("the name (%.20s) is used before it is defined", id)
	}
	return known, nil
}

// text is resolve for a name of which only the text matters.
func (t nameTable) text(value string) (string, error) {
	n, err := t.resolve(value)
	if err != nil {
		return "", err
	}
	return n.text, nil
}
