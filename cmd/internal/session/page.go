package session

import (
	"cmp"
	"context"

	"github.com/perfql/perfql/cmd/internal/page"
	"github.com/perfql/perfql/engine"
)

// writePage writes the request's own page or, if it has none, its result as a table.
func writePage(ctx context.Context, req request) error {
	build := req.page
	if build == nil {
		build = func() ([]byte, error) { return tablePage(ctx, req) }
	}
	html, err := build()
	if err != nil {
		return err
	}
	_, err = req.w.Write(html)
	return err
}

func tablePage(ctx context.Context, req request) ([]byte, error) {
	grid, err := gridOf(ctx, req.result, span{count: page.MostResultRows})
	if err != nil {
		return nil, err
	}
	count, err := req.result.Count(ctx)
	if err != nil {
		return nil, err
	}
	return page.Result(req.result.Query.Question, grid, count, req.null(""))
}

func (s *Session) sendPage(ctx context.Context, build func() ([]byte, error)) error {
	return s.send(ctx, request{session: s, out: s.output(), page: build})
}

// showPage writes a page in place of rows, which still become the last result. They are made last,
// since the page's own queries replace whatever result is kept.
func (s *Session) showPage(
	ctx context.Context, build func() ([]byte, error), rows func(context.Context) (*engine.Result, error),
) error {
	sendErr := s.sendPage(ctx, build)
	r, err := rows(ctx)
	if err == nil {
		s.setLast(r)
	}
	return cmp.Or(sendErr, err)
}

// pageLimit passes on the number of rows that the user has asked for. hint tells how to ask for all.
func (s *Session) pageLimit(hint string) page.RowLimit {
	return page.RowLimit{IsChosen: s.hasOwnMaxRows(), Rows: s.MaxRows, Hint: hint}
}
