package page

import (
	"html/template"
	"sync"

	"github.com/perfql/perfql/cmd/internal/chart"
	"github.com/perfql/perfql/queries"
)

// figure returns a chart. It draws it once, and only if the page has room for it.
type figure func() (template.HTML, error)

// newFigure draws rows of a canned query as that query's header says. The section's heading stands for a title.
func newFigure(query string, rows result) figure {
	return sync.OnceValues(func() (template.HTML, error) {
		c, err := chart.New("", queries.Canned(query).Chart, rows.source())
		if err != nil {
			return "", err
		}
		return c.Inline()
	})
}
