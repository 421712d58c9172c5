package page

import "github.com/perfql/perfql/engine"

// scaling is how one application scales.
type scaling struct{}

// scaling returns that of each application that has a series. params are for the query scaling.
func (b *builder) scaling(params engine.Params) map[string]*scaling { return nil }
