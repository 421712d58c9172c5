package madeup

import (
	"math/rand/v2"
	"slices"
)

// Nights is a program's times in seconds, night by night.
type Nights struct {
	Wall []float64
	// Functions has each function's slowest thread. The first Hot of them are the hot ones.
	Functions [][]float64
}

// The nights' noise is that of ten repeats of the NAS benchmark MG on 8 threads, sampled every NightSample seconds.
const (
	NightSample = 0.005
	nightWall   = 13.57
	wallSpread  = 0.092
	// Hot is how many functions have a level and a spread of their own.
	Hot = len(hotFunctions)
)

var hotFunctions = [...]struct{ level, spread float64 }{
	{5.30, 0.044}, {2.74, 0.003}, {2.20, 0.031}, {1.07, 0.012}, {0.79, 0.011}, {0.37, 0.023}, {0.15, 0.004},
}

// SteadyNights returns nights on which nothing changes. After the hot functions comes a barrier, which waits twice as
// long on one night in five. The rest are cold, and have the noise of counting samples.
func SteadyNights(random *rand.Rand, nights, functions int) Nights {
	n := Nights{Functions: make([][]float64, functions)}
	for range nights {
		n.Wall = append(n.Wall, nightWall+wallSpread*random.NormFloat64())
		for f := range functions {
			n.Functions[f] = append(n.Functions[f], nightTime(random, f))
		}
	}
	return n
}

func nightTime(random *rand.Rand, function int) float64 {
	switch {
	case function < Hot:
		return hotFunctions[function].level + hotFunctions[function].spread*random.NormFloat64()
	case function == Hot && random.IntN(5) == 0:
		return 0.55 + 0.045*random.NormFloat64()
	case function == Hot:
		return 0.28 + 0.045*random.NormFloat64()
	}
	// Samples arrive at random, and each function expects fewer than the one before.
	expected := 20 / float64(function-Hot)
	var time float64
	for arrival := random.ExpFloat64(); arrival < expected; arrival += random.ExpFloat64() {
		time += NightSample
	}
	return time
}

// Slow returns the nights with a function slower by a share of the run, from one night up to another.
func (n Nights) Slow(function, from, to int, share float64) Nights {
	slower := Nights{Wall: slices.Clone(n.Wall), Functions: slices.Clone(n.Functions)}
	slower.Functions[function] = slices.Clone(n.Functions[function])
	for night := from; night < to; night++ {
		slower.Wall[night] += share * nightWall
		slower.Functions[function][night] += share * nightWall
	}
	return slower
}
