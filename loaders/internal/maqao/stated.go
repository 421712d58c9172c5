package maqao

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/perfql/perfql/schema"
)

// This file reads the facts that stand in no table of their own.

// commandFile has the command line with which MAQAO was last started.
const commandFile = "last_command.txt"

const categoriesPage = "application.html"

var (
	scalingOption  = regexp.MustCompile(`\s(?:-WS|--with[-_]scalability)(?:=["']?(\w+)["']?)?(?:\s|$)`)
	versionHeading = regexp.MustCompile(` - MAQAO (\d[\w.+-]*)\s*</h\d>`)
)

// scaling tells the runs whether their problem grows with the workers. The command says so, or else a
// tooltip that explains the efficiency.
func (r *reader) scaling(root, pages folder) error {
	kind := ""
	if file, ok := root.first(commandFile); ok {
		command, err := r.text(file)
		if err != nil {
			return err
		}
		kind = scalingOfCommand(command)
	}
	if kind == "" && len(r.Runs) > 1 && pages.has(categoriesPage) {
		page, err := r.text(pages.Join(categoriesPage))
		if err != nil {
			return err
		}
		kind = scalingOfPage(page)
	}
	for _, run := range r.Runs {
		run.Scaling = cmp.Or(kind, run.Scaling)
	}
	return nil
}

func scalingOfCommand(command string) string {
	options, _, _ := strings.Cut(command, " -- ") // The program's own arguments follow.
	match := scalingOption.FindStringSubmatch(options)
	if match == nil {
		return ""
	}
	switch strings.ToLower(match[1]) {
	case "weak":
		return "weak"
	case "strong", "on", "":
		return "strong"
	}
	return ""
}

func scalingOfPage(page string) string {
	switch {
	case strings.Contains(page, "'Weak Scalability:"):
		return "weak"
	case strings.Contains(page, "'Strong Scalability:"):
		return "strong"
	}
	return ""
}

// headingVersion takes MAQAO's version from the heading of the first page, if nothing else has told it.
func (r *reader) headingVersion(pages folder) error {
	if r.vocab.Version != "" || !pages.has(indexPage) {
		return nil
	}
	page, err := r.text(pages.Join(indexPage))
	if match := versionHeading.FindStringSubmatch(page); match != nil {
		r.vocab.Version = strings.Clone(match[1])
	}
	return err
}

// pageFacts completes a report of pages alone.
func (r *reader) pageFacts(pages folder) error {
	for _, run := range r.Runs {
		giveModuleFlags(run)
	}
	if err := r.headingVersion(pages); err != nil {
		return err
	}
	return r.scaling(folder{}, pages)
}

// giveModuleFlags gives functions the compiler flags that the summary states for their module. A
// comparison has no others.
func giveModuleFlags(run *schema.Run) {
	at := slices.IndexFunc(run.Metrics, func(m schema.Metric) bool { return m.Metric == "compilation_flags" })
	hasFlags := slices.ContainsFunc(run.Functions, func(f schema.Function) bool { return f.CompilerOptions != "" })
	if at < 0 || hasFlags {
		return
	}
	modules := map[string]bool{path.Base(run.Executable): true}
	for i := range run.Functions {
		modules[run.Functions[i].Module] = true
	}
	flags := flagsByModule(run.Metrics[at].Text, modules)
	for i := range run.Functions {
		run.Functions[i].CompilerOptions = flags[run.Functions[i].Module]
	}
}

// flagsByModule splits "app: GNU C17 -O2 libx.so: GNU C17 -O3". A compiler's banner may have colons too.
func flagsByModule(text string, modules map[string]bool) map[string]string {
	words := map[string][]string{}
	module := ""
	for word := range strings.FieldsSeq(text) {
		name, hasColon := strings.CutSuffix(word, ":")
		if hasColon && (modules[name] || strings.Contains(name, ".so")) {
			module = name
		} else if module != "" {
			words[module] = append(words[module], word)
		}
	}
	flags := map[string]string{}
	for name, list := range words {
		if joined := strings.Join(list, " "); strings.Contains(joined, " -") {
			flags[name] = joined
		}
	}
	return flags
}
