package stats

// AddWithin adds two times of slowest threads, which may have run side by side. The sum is at most the limit,
// unless one of them alone is more. A limit that is 0 or NaN is unknown.
func AddWithin(a, b, limit float64) float64 {
	if !(limit > 0) {
		return a + b
	}
	return min(a+b, max(limit, a, b))
}
