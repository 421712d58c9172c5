package compare

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func configured(label, setupKey, workers, dataset string) *config {
	return &config{
		report: "r", name: label, runs: []string{label}, setupKey: setupKey,
		facts: map[string]string{"workers": workers, "dataset": dataset},
	}
}

func TestPairing(t *testing.T) {
	for name, c := range map[string]struct {
		old, next []*config
		want      []string
	}{
		"by set-up, whatever the labels": {
			[]*config{configured("a", "k1", "4", ""), configured("b", "k2", "4", "")},
			[]*config{configured("a", "k2", "4", ""), configured("b", "k1", "4", "")},
			[]string{"a -> b", "b -> a"},
		},
		"by what differs least, on another processor": {
			[]*config{configured("a", "k1", "4", "small"), configured("b", "k2", "4", "large")},
			[]*config{configured("a", "k3", "4", "large"), configured("b", "k4", "4", "small")},
			[]string{"a -> b", "b -> a"},
		},
		"only with as many workers": {
			[]*config{configured("a", "k", "1", ""), configured("b", "k", "2", "")},
			[]*config{configured("c", "k", "2", ""), configured("d", "k", "4", "")},
			[]string{"a", "b -> c", "d"},
		},
		"the only two": {
			[]*config{configured("a", "k1", "1", "")}, []*config{configured("b", "k2", "8", "")}, []string{"a -> b"},
		},
	} {
		pairs, err := pairConfigs(c.old, c.next)
		var got []string
		for _, pair := range pairs {
			got = append(got, pair.name(true))
		}
		if diff := cmp.Diff(c.want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestPairingFailsWithoutEqualWorkers(t *testing.T) {
	old := []*config{configured("a", "k", "1", ""), configured("b", "k", "2", "")}
	_, err := pairConfigs(old, []*config{configured("c", "k", "4", "")})
	if err == nil || !strings.Contains(err.Error(), "such as r:a") {
		t.Errorf("got %v", err)
	}
}

func TestSetupDifferences(t *testing.T) {
	old := configured("a", "", "1", "")
	old.flags = "GNU C 13 -O2 -g -I/old"
	next := configured("b", "", "4", "big")
	next.flags = "GNU C 14 -O3 -g -I/new"
	next.env = map[string]string{"OMP_PLACES": "cores"}
	want := []string{
		"workers: 1 -> 4", "dataset: (not given) -> big", "env OMP_PLACES: (not given) -> cores",
		"compiler: GNU C 13 -> GNU C 14", "flags: -O2 -> -O3",
	}
	if diff := cmp.Diff(want, setupDifferences(old, next)); diff != "" {
		t.Error(diff)
	}
}
