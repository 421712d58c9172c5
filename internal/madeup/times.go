package madeup

import "slices"

// times is a time for each thread.
type times []float64

func (t times) plus(other times) times {
	sum := make(times, max(len(t), len(other)))
	copy(sum, t)
	for i, v := range other {
		sum[i] += v
	}
	return sum
}

// at returns one thread's time. A list may stop before the threads that never ran the code.
func (t times) at(thread int) float64 {
	if thread < len(t) {
		return t[thread]
	}
	return 0
}

func (t times) sum() (sum float64) {
	for _, v := range t {
		sum += v
	}
	return sum
}

func (t times) greatest() float64 { return slices.Max(append(times{0}, t...)) }

// sampled returns the times of the threads that ran the code.
func (t times) sampled() times {
	return slices.DeleteFunc(slices.Clone(t), func(v float64) bool { return v == 0 })
}

func (t times) active() int    { return len(t.sampled()) }
func (t times) least() float64 { return slices.Min(append(t.sampled(), t.greatest())) }

// mean returns the mean time of the threads that ran the code.
func (t times) mean() float64 { return t.sum() / float64(max(t.active(), 1)) }

// withLoops adds to own the times of the loops, at any depth.
func withLoops(own times, loops []Loop) times {
	for _, l := range loops {
		own = own.plus(withLoops(l.Times, l.Inner))
	}
	return own
}

// profile is what a run's figures are measured against.
type profile struct {
	active   times   // Each thread's time in all code.
	total    float64 // The time of all threads together.
	profiled float64 // The time of the busiest thread.
}

func (r Run) profile() profile {
	active := make(times, r.Processes*r.Threads)
	for _, f := range r.Functions {
		for thread, time := range f.inclusive() {
			active[thread] += time
		}
	}
	return profile{active: active, total: active.sum(), profiled: active.greatest()}
}

// coverage returns the code's share of the time of all threads, in percent.
func (p profile) coverage(t times) float64 { return 100 * t.sum() / p.total }

// time returns that share of the profiled time, which MAQAO calls "Time w.r.t. Wall Time".
func (p profile) time(t times) float64 { return t.sum() / p.total * p.profiled }
