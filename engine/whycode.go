package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/internal/suggest"
)

// withCode returns the diagnoses of the runs that have the function or loop in question, with Code filled in.
func (w *whyReader) withCode(ctx context.Context, q question) ([]Diagnosis, error) {
	own := Params{"loop_number": q.name}
	if q.kind == "function" {
		own = Params{"function_name": sqltext.Quote(q.name)}
	}
	code := &whyQuery{name: "why/code", params: own}
	all, mask, err := w.runs(ctx, code)
	if err != nil {
		return nil, err
	}
	rows, err := decode[struct {
		runKey
		Code
		ReportPath string `json:"report_path"`
	}](code)
	if err != nil {
		return nil, err
	}
	ofRun := map[runKey][]Code{}
	for _, row := range rows {
		row.Page = findPage(row.ReportPath, row.Code)
		ofRun[row.runKey] = append(ofRun[row.runKey], row.Code)
	}
	var found []Diagnosis
	for _, d := range all {
		d.Budget = nil
		d.Code = ofRun[d.key()]
		if d.Code != nil {
			found = append(found, d)
		}
	}
	if len(found) == 0 {
		return nil, w.unknownCode(ctx, q, mask)
	}
	return found, nil
}

// unknownCode returns the error for a function or loop that no chosen run has.
func (w *whyReader) unknownCode(ctx context.Context, q question, mask rowMask) error {
	known := &whyQuery{name: "why/names"}
	if err := w.read(ctx, known); err != nil {
		return err
	}
	mask.apply(known)
	rows, err := decode[struct{ Kind, Name string }](known)
	if err != nil {
		return err
	}
	var names []string
	isListed := map[string]bool{}
	for _, row := range rows {
		if row.Kind == q.kind && !isListed[row.Name] {
			isListed[row.Name] = true
			names = append(names, row.Name)
		}
	}
	if len(names) == 0 {
		return fmt.Errorf("no %s %q; no run that was chosen has %[1]ss", q.kind, q.name)
	}
	// A number that is nearly right is no better than any other.
	if hint := suggest.Near(q.name, names); hint != "" && q.kind == "function" {
		return fmt.Errorf("no function %q%s", q.name, hint)
	}
	return fmt.Errorf("no %s %q; the hottest are %s", q.kind, q.name, suggest.List(names))
}

// findPage returns MAQAO's page for a loop, or else its page of all functions and loops, if that file exists.
func findPage(reportPath string, code Code) *string {
	names := []string{"fcts_and_loops.html"}
	if code.LoopID != nil && code.Module != nil {
		own := fmt.Sprintf("%s_%d.html", filepath.Base(*code.Module), *code.LoopID)
		names = slices.Insert(names, 0, filepath.Join("loops", own))
	}
	folders := pageFolders(reportPath)
	for _, name := range names {
		for _, folder := range folders {
			page := filepath.Join(folder, name)
			info, err := os.Stat(page)
			if err == nil && info.Mode().IsRegular() {
				return &page
			}
		}
	}
	return nil
}

// pageFolders returns where the pages of a report may be, given its column path.
func pageFolders(reportPath string) []string {
	var folders []string
	for path := range strings.SplitSeq(reportPath, "\n") {
		if !filepath.IsAbs(path) {
			continue // It was read from standard input or an fs.FS.
		}
		if filepath.Ext(path) == ".html" {
			path = filepath.Dir(path)
		}
		folders = append(folders, path)
		results := filepath.Join(path, "RESULTS")
		entries, _ := os.ReadDir(results) // Only an experiment directory has it.
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), "_one_html") {
				folders = append(folders, filepath.Join(results, entry.Name()))
			}
		}
	}
	return folders
}
