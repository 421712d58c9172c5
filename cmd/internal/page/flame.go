package page

// flame is the flame graph of one run.
type flame struct{}

// flames returns that of each run in _shown.
func (b *builder) flames() map[key]*flame { return nil }
