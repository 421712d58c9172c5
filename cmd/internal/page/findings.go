package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/secret"
)

// findings is the page of perfql report.
type findings struct {
	// Apps has those with most to gain first.
	Apps     []*app
	Failures []string
	// OlderVersions counts the reports that are left out because they have a later version.
	OlderVersions int
	// BeyondTop counts the runs that the parameter top leaves out.
	BeyondTop int

	// runs has those with most to gain first.
	runs []*run
}

// app is an application. Its first run has most to gain, and stands for it.
type app struct {
	Name    string
	Runs    []*run
	Scaling *scaling
	page    *findings
}

// newFindings takes diagnoses in the order in which engine.DB.Why gives them.
func newFindings(diagnoses []engine.Diagnosis, failures []string) *findings {
	f := &findings{}
	for _, failure := range failures {
		f.Failures = append(f.Failures, render.Visible(secret.Text(failure)))
	}
	byName := map[string]*app{}
	for i, diagnosis := range diagnoses {
		a := byName[diagnosis.App]
		if a == nil {
			a = &app{Name: diagnosis.App, page: f}
			byName[diagnosis.App] = a
			f.Apps = append(f.Apps, a)
		}
		r := &run{ID: fmt.Sprint("run-", i+1), App: a, diagnosis: diagnosis}
		a.Runs = append(a.Runs, r)
		f.runs = append(f.runs, r)
	}
	return f
}

func (f *findings) title() string {
	if len(f.Apps) == 1 {
		return render.Visible(f.Apps[0].Name) + ": where the time goes"
	}
	return "Where the time goes"
}

// ranked returns the runs in the order in which they deserve room: those that stand for an application come first.
func (f *findings) ranked() []*run {
	var ranked []*run
	for _, a := range f.Apps {
		ranked = append(ranked, a.Lead())
	}
	for _, r := range f.runs {
		if !r.IsLead() {
			ranked = append(ranked, r)
		}
	}
	return ranked
}

// limit gives details to so many runs, and a view to so many.
func (f *findings) limit(detailed, diagnosed int) {
	for rank, r := range f.ranked() {
		r.HasDetails = rank < detailed
		r.HasView = rank < diagnosed
	}
}

// Views returns the runs that have a view, those of one application together.
func (f *findings) Views() (views []*run) {
	for _, a := range f.Apps {
		for _, r := range a.Runs {
			if r.HasView {
				views = append(views, r)
			}
		}
	}
	return views
}

// Summary counts what the page is about.
func (f *findings) Summary() string {
	reports := map[string]bool{}
	for _, r := range f.runs {
		reports[r.diagnosis.Report] = true
	}
	return render.Count(len(f.Apps), "application") + " in " + render.Count(len(reports), "report")
}

// WithoutView counts the applications that have a line and no more.
func (f *findings) WithoutView() (n int) {
	for _, a := range f.Apps {
		if !a.Lead().HasView {
			n++
		}
	}
	return n
}

// Legend returns the parts that the bars of the applications have.
func (f *findings) Legend() []part {
	var runs []*run
	for _, a := range f.Apps {
		runs = append(runs, a.Lead())
	}
	return legendOf(runs)
}

// Lead returns the run that stands for the application.
func (a *app) Lead() *run { return a.Runs[0] }

// Others returns the further runs that have a view.
func (a *app) Others() []*run {
	return slices.DeleteFunc(slices.Clone(a.Runs[1:]), func(r *run) bool { return !r.HasView })
}

// OtherRuns counts the further runs in words. It is empty if there are none.
func (a *app) OtherRuns() string {
	if len(a.Runs) == 1 {
		return ""
	}
	return render.Count(len(a.Runs)-1, "other run")
}

// WithoutView counts the further runs that have none.
func (a *app) WithoutView() int { return len(a.Runs) - 1 - len(a.Others()) }

// Reports returns the names of the application's reports, for the filter to find it by.
func (a *app) Reports() string {
	var names []string
	for _, r := range a.Runs {
		if r.HasView {
			names = append(names, r.diagnosis.Report)
		}
	}
	return strings.Join(slices.Compact(names), "\n")
}
