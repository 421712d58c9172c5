package compare

import (
	"cmp"
	"slices"
	"strings"
)

// unitsOfInlining parts the functions into those that are compared together. Most are alone.
type unitsOfInlining struct {
	follows map[*row]*row
	isGuest map[*row]bool
}

func newUnits() unitsOfInlining {
	return unitsOfInlining{follows: map[*row]*row{}, isGuest: map[*row]bool{}}
}

// leader returns the same function for all those of one unit.
func (u unitsOfInlining) leader(function *row) *row {
	for u.follows[function] != nil {
		function = u.follows[function]
	}
	return function
}

// join puts two functions into one unit.
func (u unitsOfInlining) join(a, b *row) {
	if u.leader(a) != u.leader(b) {
		u.follows[u.leader(a)] = u.leader(b)
	}
}

func (u unitsOfInlining) inline(guest, host *row) {
	u.isGuest[guest] = true
	u.join(guest, host)
}

// describe returns a match without times for the functions of one unit.
func (u unitsOfInlining) describe(members []*row, namesOf func(*row) (name, label string)) match {
	if len(members) == 1 {
		name, label := namesOf(members[0])
		return match{name: name, label: label, role: members[0].heaviest().role}
	}
	members = slices.Clone(members)
	slices.SortFunc(members, func(a, b *row) int { return cmp.Compare(a.latest().name, b.latest().name) })
	var names, labels, guests []string
	for _, r := range members {
		name, label := namesOf(r)
		if u.isGuest[r] {
			guests = append(guests, label)
			continue
		}
		names = append(names, name)
		labels = append(labels, label)
	}
	m := match{
		name: strings.Join(names, " + "), label: strings.Join(labels, " + "),
		role: members[0].heaviest().role, inlined: strings.Join(guests, ", "),
	}
	if len(guests) > 0 && len(names) > 0 {
		suffix := " with " + m.inlined + " inlined"
		m.name += suffix
		m.label += suffix
		return m
	}
	// The lines do not tell which one took in the other.
	const either = ", inlined or renamed"
	return match{
		name:  strings.Join(append(names, guests...), " + ") + either,
		label: strings.Join(append(labels, guests...), " + ") + either,
		role:  m.role,
	}
}
