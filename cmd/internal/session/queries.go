package session

import (
	"fmt"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

// Queries lists the canned and saved queries or, given a name, shows that one's file.
func (s *Session) Queries(name string) error {
	if name != "" {
		q, err := queries.Find(name)
		if err != nil {
			return err
		}
		_, err = fmt.Fprint(s.Writer(), strings.ReplaceAll(q.Text, "\r\n", "\n"))
		return err
	}
	var rows [][]string
	for _, name := range queries.Names() {
		q, err := queries.Find(name)
		if err != nil {
			s.Complain(err)
			continue
		}
		rows = append(rows, []string{name, q.Question})
	}
	return s.ShowList(rows)
}

// ShowList writes names with their meanings, which wrap and are never cut.
func (s *Session) ShowList(rows [][]string) error {
	return render.List(s.Writer(), rows, s.output().width)
}

// ParseParams reads arguments of the form name=value.
func ParseParams(args []string) (engine.Params, error) {
	params := engine.Params{}
	for _, arg := range args {
		name, value, ok := strings.Cut(arg, "=")
		if !ok || name == "" {
			return nil, fmt.Errorf("%q is not of the form name=value", arg)
		}
		params[name] = value
	}
	return params, nil
}
