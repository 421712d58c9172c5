package shell

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/perfql/perfql/queries"
)

const (
	// More candidates than this would scroll the prompt away.
	maxCandidates = 60
	// Tab must not hang on a locked database.
	completionTimeout = 2 * time.Second
)

// complete returns the ways in which the text before the cursor can go on, and
// how many of its last characters they start with.
func (sh *Shell) complete(ctx context.Context, before, after string) (endings []string, typed int) {
	ctx, cancel := context.WithTimeout(ctx, completionTimeout)
	defer cancel()
	defer sh.releaseLock()

	var word string
	var candidates []string
	if isDotCommand(before) {
		word, candidates = sh.completeCommand(ctx, before)
	} else {
		word, candidates = sh.completeSQL(ctx, before, after)
	}
	for _, candidate := range candidates {
		if ending, ok := strings.CutPrefix(candidate, word); ok {
			endings = append(endings, ending)
		}
	}
	slices.Sort(endings)
	endings = slices.Compact(endings)
	if len(endings) > maxCandidates {
		// The editor inserts what all candidates start with. Keeping the last one keeps that right.
		endings = append(endings[:maxCandidates-1], endings[len(endings)-1])
	}
	return endings, utf8.RuneCountInString(word)
}

// completeCommand returns the word at the end of a dot-command, and what may stand in its place.
func (sh *Shell) completeCommand(ctx context.Context, line string) (word string, candidates []string) {
	words := strings.Fields(line)
	if !strings.HasSuffix(line, " ") {
		word = words[len(words)-1]
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		for _, c := range commands() {
			candidates = append(candidates, c.name+" ")
		}
		return word, candidates
	}
	c, err := findCommand(words[0])
	if err != nil || c.complete == nil {
		return word, nil
	}
	word = strings.TrimLeft(word, `'"`)
	return word, c.complete(sh, ctx, words[1:], word)
}

// argumentCompleter offers what can follow a command's args. It may leave out what does not start with word.
type argumentCompleter func(sh *Shell, ctx context.Context, args []string, word string) []string

func oneOf(words ...string) argumentCompleter {
	return func(*Shell, context.Context, []string, string) []string { return words }
}

func (sh *Shell) completeFile(_ context.Context, _ []string, word string) []string {
	return pathsStartingWith(word)
}

func (sh *Shell) completeTable(ctx context.Context, _ []string, _ string) []string {
	return sh.tableNames(ctx)
}

func (sh *Shell) completeQuery(context.Context, []string, string) []string { return queries.Names() }

func (sh *Shell) completeTableOrQuery(ctx context.Context, _ []string, _ string) []string {
	return append(sh.tableNames(ctx), queries.Names()...)
}

func (sh *Shell) completeReport(ctx context.Context, _ []string, word string) []string {
	return append(sh.values(ctx, "SELECT report FROM reports"), pathsStartingWith(word)...)
}

// completeRun offers a query, then its parameters, and after the = of a filter its values.
func (sh *Shell) completeRun(ctx context.Context, args []string, word string) []string {
	if len(args) == 0 {
		return queriesAndFiles(word)
	}
	name, _, hasValue := strings.Cut(word, "=")
	if hasValue && slices.Contains([]string{"report", "app", "run"}, name) {
		return sh.values(ctx, fmt.Sprintf("SELECT DISTINCT '%s=' || %[1]s FROM runs", name))
	}
	q, err := queries.Find(args[0])
	if err != nil {
		return nil
	}
	var candidates []string
	for _, p := range slices.Concat(q.Params, queries.Filters) {
		candidates = append(candidates, p.Name+"=")
	}
	return candidates
}

// queriesAndFiles offers files only once something is typed, so that they do not crowd the list of queries.
func queriesAndFiles(word string) []string {
	var candidates []string
	for _, name := range queries.Names() {
		candidates = append(candidates, name+" ")
	}
	if word == "" {
		return candidates
	}
	for _, path := range pathsStartingWith(word) {
		if strings.HasSuffix(path, ".sql") || strings.HasSuffix(path, "/") {
			candidates = append(candidates, path)
		}
	}
	return candidates
}

// pathsStartingWith ends each folder with a slash, and offers hidden files only after their dot.
func pathsStartingWith(start string) []string {
	dir, prefix := filepath.Split(start)
	entries, _ := os.ReadDir(filepath.Join(expandHome(dir), ".")) // a missing folder has none
	var paths []string
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, prefix) || prefix == "" && strings.HasPrefix(name, ".") {
			continue
		}
		path := dir + name
		if info, err := os.Stat(expandHome(path)); err == nil && info.IsDir() {
			path += "/"
		}
		paths = append(paths, path)
	}
	return paths
}

func expandHome(path string) string {
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return path
	}
	return home + path[1:]
}
