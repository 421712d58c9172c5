package page

import (
	"fmt"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine"
)

func TestAPageThatIsTooLargeKeepsEveryLineAndTheBestViews(t *testing.T) {
	var diagnoses []engine.Diagnosis
	for i := range 400 {
		diagnoses = append(diagnoses, engine.Diagnosis{
			App: fmt.Sprint("app", i%200), Report: fmt.Sprint("report", i),
			Doubts: []engine.Doubt{{Doubt: strings.Repeat("long ", 1000)}},
		})
	}
	const size = 600_000
	html, err := newFindings(diagnoses, nil).fitted(size)
	if err != nil || len(html) > size {
		t.Fatalf("the page has %d bytes: %v", len(html), err)
	}
	page := string(html)
	views := strings.Count(page, `class="view run"`)
	for _, want := range []string{
		"<b>app199</b>", `id="run-1"`, fmt.Sprintf(`id="run-%d"`, views),
		fmt.Sprintf("The last %d applications have only their line", 200-views),
		"Runs with less to gain that are left out: 1.", "The details are left out",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}
