package callgrind

// cycles returns, for each function that can call itself through others, one function that stands for its cycle.
// It finds the strongly connected components by Kosaraju's method.
func cycles(functions []*function, edges []*edge) map[*function]*function {
	callees := map[*function][]*function{}
	callers := map[*function][]*function{}
	for _, e := range edges {
		callees[e.caller] = append(callees[e.caller], e.callee)
		callers[e.callee] = append(callers[e.callee], e.caller)
	}
	var order []*function
	seen := map[*function]bool{}
	for _, f := range functions {
		order = appendReached(order, f, callees, seen)
	}
	cycleOf := map[*function]*function{}
	clear(seen)
	for i := len(order) - 1; i >= 0; i-- {
		component := appendReached(nil, order[i], callers, seen)
		if len(component) < 2 {
			continue
		}
		for _, member := range component {
			cycleOf[member] = order[i]
		}
	}
	return cycleOf
}

// appendReached appends the functions not yet seen that f leads to, each after those that it leads to.
func appendReached(list []*function, f *function, next map[*function][]*function, seen map[*function]bool) []*function {
	if seen[f] {
		return list
	}
	seen[f] = true
	for _, other := range next[f] {
		list = appendReached(list, other, next, seen)
	}
	return append(list, f)
}
