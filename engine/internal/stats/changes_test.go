package stats

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/madeup"
)

var seeds = flag.Int("seeds", 40, "how many series of each kind to simulate")

func changesIn(n madeup.Nights) []Change {
	return Series{Run: n.Wall, Whole: n.Wall, Code: n.Functions, Sample: madeup.NightSample, LeastShare: 0.01}.Changes()
}

// isBlamed reports whether the run changes once, within a night of the truth, and most of all in the culprit.
func isBlamed(changes []Change, culprit, night int) bool {
	ofRun := slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.Code != TheRun })
	if len(ofRun) != 1 || max(ofRun[0].Night-night, night-ofRun[0].Night) > 1 {
		return false
	}
	largest := Change{Code: TheRun}
	for _, c := range changes {
		if c.Code != TheRun && c.Night == ofRun[0].Night && c.New-c.Old > largest.New-largest.Old {
			largest = c
		}
	}
	return largest.Code == culprit
}

func TestRatesOnSimulatedNights(t *testing.T) {
	const nights = 100
	wrong := map[string]int{}
	count := func(kind string, isWrong bool) {
		wrong[kind] += 0
		if isWrong {
			wrong[kind]++
		}
	}
	for seed := range uint64(*seeds) {
		random := rand.New(rand.NewPCG(seed, 1))
		steady := madeup.SteadyNights(random, nights, 500)
		culprit := random.IntN(madeup.Hot + 5)
		night := 5 + random.IntN(nights-9)
		spike := 0.05 + random.Float64()

		count("steady", len(changesIn(steady)) > 0)
		count("outlier", len(changesIn(steady.Slow(culprit, night, night+1, spike))) > 0)
		count("outlier on the last night", len(changesIn(steady.Slow(culprit, nights-1, nights, spike))) > 0)
		count("step", !isBlamed(changesIn(steady.Slow(culprit, night, nights, 0.05)), culprit, night))
		count("step five nights ago", !isBlamed(changesIn(steady.Slow(culprit, 95, nights, 0.05)), culprit, 95))
		both := steady.Slow(culprit, night, nights, 0.05).Slow(0, (night+50)%nights, (night+50)%nights+1, spike)
		count("step and outlier", !isBlamed(changesIn(both), culprit, night))

		short := madeup.SteadyNights(random, 10, 50)
		count("ten steady nights", len(changesIn(short)) > 0)
		count("step in ten nights", !isBlamed(changesIn(short.Slow(culprit, 5, 10, 0.05)), culprit, 5))

		// Here every function is large and noisy enough to be tested, so only the correction keeps them quiet.
		for _, values := range steady.Functions {
			for i := range values {
				values[i] = math.Exp(0.2 * random.NormFloat64())
			}
		}
		count("500 noisy functions", len(changesIn(steady)) > 0)
	}
	for kind, n := range wrong {
		t.Logf("%s: %d of %d wrong", kind, n, *seeds)
		if 20*n > *seeds {
			t.Errorf("%s: more than 5%% are wrong", kind)
		}
	}
}

// digits reads a night from each character: 100 and ten times the digit, or unknown for a ?.
func digits(text string, base float64) []float64 {
	var values []float64
	for _, digit := range text {
		value := base + 10*float64(digit-'0')
		if digit == '?' {
			value = math.NaN()
		}
		values = append(values, value)
	}
	return values
}

func TestShapesWithoutNoise(t *testing.T) {
	// The first word is the run, and the others are functions.
	for series, want := range map[string]string{
		"":                           "",
		"0":                          "",
		"00111":                      "",
		"0000000000 1111111111":      "",
		"0000900000":                 "",
		"9000000009":                 "",
		"0000990000":                 "",
		"0000000099":                 "",
		"0909090909":                 "",
		"?????? ??????":              "",
		"000111":                     "run@3:100>110",
		"000111000":                  "run@3:100>110 run@6:110>100",
		"0000222255551111":           "run@4:100>120 run@8:120>150 run@12:150>110",
		"0090001111911":              "run@6:100>110",
		"00?0??11?1":                 "run@6:100>110",
		"000222 000222":              "run@3:100>120 0@3:0>20",
		"222000 111111 222000":       "run@3:120>100 1@3:20>0",
		"000000 111333 333111":       "0@3:10>30 1@3:30>10",
		"0000000 0001111 2222111":    "0@3:0>10 1@4:20>10",
		"000000000 111???111":        "",
		"00000000000001110000000000": "run@13:100>110 run@16:110>100",
	} {
		words := strings.Split(series, " ")
		s := Series{Run: digits(words[0], 100), Whole: digits(words[0], 100), LeastShare: 0.01}
		for _, word := range words[1:] {
			s.Code = append(s.Code, digits(word, 0))
		}
		var got []string
		for _, c := range s.Changes() {
			name := strings.Replace(fmt.Sprint(c.Code), fmt.Sprint(TheRun), "run", 1)
			got = append(got, fmt.Sprintf("%s@%d:%v>%v", name, c.Night, c.Old, c.New))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", series, got, want)
		}
	}
}

func TestWhatIsTooSmall(t *testing.T) {
	flat := digits("000000", 100)
	step := digits("000111", 100)
	appears := [][]float64{digits("000111", 0)}
	for name, c := range map[string]struct {
		series Series
		want   int
	}{
		"a run within the share": {Series{Run: step, LeastShare: 0.11}, 0},
		"a function within it":   {Series{Run: flat, Whole: flat, Code: [][]float64{step}, LeastShare: 0.11}, 0},
		"two samples":            {Series{Run: flat, Whole: flat, Code: appears, Sample: 5}, 0},
		"twenty samples":         {Series{Run: flat, Whole: flat, Code: appears, Sample: 0.5}, 1},
		"small parts of a large one": {
			Series{Run: digits("000222", 100), Whole: flat, Code: [][]float64{step, step}, LeastShare: 0.11}, 3,
		},
	} {
		if got := c.series.Changes(); len(got) != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestStepsAndRevertsInNoise(t *testing.T) {
	right := 0
	for seed := range uint64(*seeds) {
		n := madeup.SteadyNights(rand.New(rand.NewPCG(seed, 2)), 200, 20)
		var got []string
		for _, c := range changesIn(n.Slow(2, 40, 46, 0.05).Slow(0, 90, 200, 0.03).Slow(1, 150, 200, -0.1)) {
			got = append(got, fmt.Sprint(c.Code, "@", c.Night))
		}
		if slices.Equal(got, []string{"-1@40", "2@40", "-1@46", "2@46", "-1@90", "0@90", "-1@150", "1@150"}) {
			right++
		}
	}
	t.Logf("%d of %d right", right, *seeds)
	if 10*right < 9**seeds {
		t.Error("fewer than 90% are right")
	}
}

func TestPValueIsStudents(t *testing.T) {
	// Tables give 5.041 as the two-sided 0.1% point of t with 8 degrees of freedom.
	s := shift{kept: [2]float64{5, 5}, difference: 5.041, variance: 2.5}
	if p := s.p(); math.Abs(p-0.001) > 0.0001 {
		t.Errorf("got %v", p)
	}
}

func BenchmarkChanges(b *testing.B) {
	n := madeup.SteadyNights(rand.New(rand.NewPCG(1, 1)), 1000, 500).Slow(0, 600, 1000, 0.05)
	for b.Loop() {
		changesIn(n)
	}
}
