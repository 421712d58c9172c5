// Package lists has what the standard package slices lacks.
package lists

// Split returns the items of each key, in the order in which the keys first appear.
func Split[T any, K comparable](items []T, keyOf func(T) K) [][]T {
	var groups [][]T
	positions := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		position, known := positions[key]
		if !known {
			position = len(groups)
			positions[key] = position
			groups = append(groups, nil)
		}
		groups[position] = append(groups[position], item)
	}
	return groups
}

// Map returns what one makes of each item.
func Map[From, To any](items []From, one func(From) To) []To {
	made := make([]To, len(items))
	for i, item := range items {
		made[i] = one(item)
	}
	return made
}
