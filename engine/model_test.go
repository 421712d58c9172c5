package engine_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/perfql/perfql/engine"
)

// measurement is one experiment, known by its wall time, which no other has.
type measurement struct {
	wall   float64
	tag    string
	stored int // The step at which it was first stored anywhere.
}

// storeModel is what a database should hold: for each name, its measurements from old to new.
type storeModel map[string][]measurement

// world is a database that is loaded into, a central one that only gets exports, and the folders on the disk.
type world struct {
	t               *testing.T
	random          *rand.Rand
	source, central database
	inSource        storeModel
	inCentral       storeModel
	folders         map[float64]string // By wall time.
	exports         []string
	exported        []storeModel
	step            int
}

// TestStoreAgainstAModel runs random sequences of all that changes a store. No measurement may be lost
// or doubled, each keeps its name and tag, and the latest version is the one that was stored last.
func TestStoreAgainstAModel(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := &world{
				t: t, random: rand.New(rand.NewPCG(seed, 1)), source: newFile(t), central: open(t, engine.Options{}),
				inSource: storeModel{}, inCentral: storeModel{}, folders: map[float64]string{},
			}
			w.loadNew("a", 0)
			w.loadNew("b", 0)
			w.export("", 0)
			actions := []func(name string, at int){
				w.loadNew, w.loadNew, w.loadAgain, w.replaceLatest, w.tag, w.move, w.remove, w.export, w.importAny, w.importAny,
			}
			for range 30 {
				name := []string{"a", "b"}[w.random.IntN(2)]
				actions[w.random.IntN(len(actions))](name, w.random.IntN(len(w.inSource[name])))
				w.inSource.check(w.source, true)
				w.inCentral.check(w.central, false)
				if t.Failed() {
					t.FailNow()
				}
			}
		})
	}
}

// measureAnew makes a measurement in a folder of its own, and returns it with the argument that loads it.
func (w *world) measureAnew(name string) (measurement, string) {
	w.step++
	m := measurement{wall: float64(w.step), stored: w.step}
	w.folders[m.wall] = measure(w.t, w.t.TempDir()+"/run", m.wall)
	return m, name + "=" + w.folders[m.wall]
}

func (w *world) loadNew(name string, _ int) {
	m, arg := w.measureAnew(name)
	w.t.Log("load", arg)
	w.source.load(engine.LoadOptions{}, arg)
	w.inSource[name] = append(w.inSource[name], m)
}

func (w *world) loadAgain(name string, at int) {
	folder := w.folders[w.inSource[name][at].wall]
	w.t.Log("load again", folder)
	w.source.load(engine.LoadOptions{}, folder)
	w.source.load(engine.LoadOptions{}, name+"="+folder)
}

func (w *world) replaceLatest(name string, _ int) {
	versions := w.inSource[name]
	m, arg := w.measureAnew(name)
	w.t.Log("replace", arg)
	w.source.load(engine.LoadOptions{Replace: true}, arg)
	m.tag = versions[len(versions)-1].tag
	versions[len(versions)-1] = m
}

func (w *world) tag(name string, at int) {
	m := &w.inSource[name][at]
	m.tag = fmt.Sprint("c", w.random.IntN(100))
	w.t.Log("tag", name, m.wall)
	w.source.load(engine.LoadOptions{Replace: true, Tags: tags("commit", m.tag)}, name+"="+w.folders[m.wall])
}

func (w *world) move(name string, at int) {
	wall := w.inSource[name][at].wall
	to := w.t.TempDir() + "/moved"
	w.t.Log("move", name, wall)
	move(w.t, w.folders[wall], to)
	w.folders[wall] = to
	w.source.load(engine.LoadOptions{Replace: w.random.IntN(2) == 0}, to)
}

func (w *world) remove(name string, at int) {
	if len(w.inSource[name]) == 1 {
		return
	}
	wall := w.inSource[name][at].wall
	w.t.Log("remove", name, wall)
	const numbered = "SELECT family || '@' || version FROM reports JOIN runs USING (report) WHERE wall_s = "
	w.source.remove(w.source.rows(fmt.Sprint(numbered, wall))...)
	w.inSource[name] = slices.Delete(w.inSource[name], at, at+1)
}

func (w *world) export(string, int) {
	w.t.Log("export", len(w.exports))
	snapshot := storeModel{}
	for name, versions := range w.inSource {
		snapshot[name] = slices.Clone(versions)
	}
	w.exports = append(w.exports, w.source.export(w.t.TempDir()+"/ex"))
	w.exported = append(w.exported, snapshot)
}

// importAny loads any export so far, so that old ones also arrive after new ones.
func (w *world) importAny(string, int) {
	n := w.random.IntN(len(w.exports))
	w.t.Log("import", n)
	w.central.load(engine.LoadOptions{Replace: w.random.IntN(3) == 0}, w.exports[n])
	for name, versions := range w.exported[n] {
		all := append(w.inCentral[name], versions...) //nolint:gocritic // It is stored below.
		slices.SortFunc(all, func(a, b measurement) int { return a.stored - b.stored })
		w.inCentral[name] = slices.CompactFunc(all, func(a, b measurement) bool { return a.wall == b.wall })
	}
}

func (model storeModel) check(db database, withTags bool) {
	db.t.Helper()
	var want []string
	for _, name := range slices.Sorted(maps.Keys(model)) {
		for _, m := range model[name] {
			if !withTags {
				m.tag = ""
			}
			want = append(want, fmt.Sprintf("%s|%v|%[2]v|%s", name, m.wall, m.tag))
		}
		latest := model[name][len(model[name])-1].wall
		if c, err := db.Diff(db.t.Context(), engine.LoadOptions{}, name+"@latest", name+"@latest"); err != nil || c.Changes[0].New.Float64 != latest {
			db.t.Errorf("%s@latest is not the run of %v s: %+v, %v", name, latest, c, err)
		}
	}
	db.want(fmt.Sprintf(`SELECT family, wall_s, time_s, CASE WHEN %t THEN coalesce(tags['commit'], '') ELSE '' END
		FROM reports FULL JOIN runs USING (report) FULL JOIN functions USING (report)
		ORDER BY 1, version`, withTags), want...)
}
