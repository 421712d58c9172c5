package script

import (
	"context"

	"github.com/perfql/perfql/engine/internal/store"
)

// WithTwin returns the session and, if it would see the same, a second one for another goroutine to read through.
func (s *Session) WithTwin(ctx context.Context) ([]*Session, error) {
	if s.store.HasFile() || s.mayHaveOwnState {
		return []*Session{s}, nil
	}
	var err error
	if s.twin == nil {
		s.twin, err = s.newTwin(ctx)
	}
	return []*Session{s, s.twin}, err
}

func (s *Session) newTwin(ctx context.Context) (*Session, error) {
	db, err := s.store.Twin(ctx)
	if err != nil {
		return nil, err
	}
	twin := NewSession(db)
	for name := range goFunctions {
		if err := s.define(ctx, name); err != nil {
			return nil, err
		}
		twin.macros[name] = store.NoTransaction
	}
	return twin, nil
}
