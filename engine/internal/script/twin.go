package script

import "context"

// WithTwin returns the session and, if it would see the same, a second one for another goroutine to read through.
func (s *Session) WithTwin(ctx context.Context) ([]*Session, error) {
	if s.store.HasFile() || s.mayHaveOwnState {
		return []*Session{s}, nil
	}
	if s.twin == nil {
		db, err := s.store.Twin(ctx)
		if err != nil {
			return nil, err
		}
		s.twin = NewSession(db)
	}
	return []*Session{s, s.twin}, nil
}
