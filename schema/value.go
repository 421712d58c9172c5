package schema

// Null is a number that may be unknown. Its zero value is SQL's NULL.
type Null[T float64 | int64] struct {
	V     T
	Valid bool
}

type (
	// Float is a DOUBLE that may be NULL.
	Float = Null[float64]
	// Int is a BIGINT that may be NULL.
	Int = Null[int64]
)

// Of returns v as a known value.
func Of[T float64 | int64](v T) Null[T] { return Null[T]{V: v, Valid: true} }

// Or returns n if it is known, and otherwise other.
func (n Null[T]) Or(other Null[T]) Null[T] {
	if n.Valid {
		return n
	}
	return other
}

// Entry is one key of a Map.
type Entry[V string | float64] struct {
	Key   string
	Value V
}

// Map is a small map that keeps its order. DuckDB rejects a repeated key, so
// add entries with Set.
type Map[V string | float64] []Entry[V]

// Get returns the value under key.
func (m Map[V]) Get(key string) (value V, ok bool) {
	for _, e := range m {
		if e.Key == key {
			return e.Value, true
		}
	}
	return value, false
}

// Set adds key, or replaces its value.
func (m *Map[V]) Set(key string, value V) {
	for i := range *m {
		if (*m)[i].Key == key {
			(*m)[i].Value = value
			return
		}
	}
	*m = append(*m, Entry[V]{key, value})
}
