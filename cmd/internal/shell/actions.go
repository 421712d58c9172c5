package shell

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/session"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/atomicfile"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

var errNoResult = errors.New("there is no result yet")

func (sh *Shell) quit(context.Context, []string) error { return errQuit }

// loadOptions returns the options for a dot-command. Standard input has the commands, so it is no report.
func (sh *Shell) loadOptions() engine.LoadOptions {
	options := sh.Loading
	options.Stdin = nil
	return options
}

func (sh *Shell) load(ctx context.Context, paths []string) error {
	summary, err := sh.Load(ctx, sh.loadOptions(), paths)
	if sh.isFileReadOnly() && summary.Runs > 0 {
		sh.Say("for this shell only: %s is open read-only; `perfql load` stores reports", sh.DB.Path())
	}
	return err
}

func (sh *Shell) run(ctx context.Context, args []string) error {
	q, err := queries.Find(args[0])
	if err != nil {
		return err
	}
	// A -p is not needed here, but it is a habit from the command line.
	params, err := session.ParseParams(without(args[1:], "-p"))
	if err != nil {
		return err
	}
	return sh.RunQuery(ctx, q, params)
}

func without(words []string, unwanted string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == unwanted })
}

func (sh *Shell) read(ctx context.Context, args []string) error {
	file := args[0]
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	sh.DB.Protect(file)
	return sh.Script(ctx, file, bytes.NewReader(text))
}

func (sh *Shell) diff(ctx context.Context, args []string) error {
	_, err := sh.Diff(ctx, sh.loadOptions(), args[0], args[1], engine.Limits{})
	return err
}

func (sh *Shell) export(ctx context.Context, args []string) (err error) {
	path := args[0]
	var format *session.Format
	var formatName engine.Format
	if len(args) == 2 {
		format, err = session.ParseFormat(args[1])
		if err != nil {
			return err
		}
		formatName = engine.Format(format.Name)
	}
	if session.FormatOf(path) == nil {
		return sh.DB.Export(ctx, path, formatName, sh.Raw)
	}
	if sh.Last == nil {
		return errNoResult
	}
	return sh.WithFile(path, format, func() error { return sh.ShowAll(ctx, sh.Last, nil) })
}

func (sh *Shell) chart(ctx context.Context, args []string) (err error) {
	if sh.Last == nil {
		return errNoResult
	}
	spec := sh.Last.Query.Chart
	spec.Kind = cmp.Or(spec.Kind, "bar")
	var file string
	var settings []string
	for _, arg := range args {
		format := session.FormatOf(arg)
		switch {
		case arg == "bar" || arg == "line":
			spec.Kind = arg
		case format != nil && format.Image:
			file = arg
		default:
			settings = append(settings, arg)
		}
	}
	if len(settings) > 0 {
		spec, err = queries.ParseChart(spec.Kind, settings)
		if err != nil {
			return err
		}
	}
	return sh.Chart(ctx, sh.Last, spec, file)
}

func (sh *Shell) save(_ context.Context, args []string) error {
	replace := args[0] == "--replace" && len(args) > 1
	if replace {
		args = args[1:]
	}
	if sh.lastSQL == "" {
		return errors.New("there is no statement to save yet")
	}
	name := strings.TrimSuffix(args[0], ".sql")
	if err := checkQueryName(name); err != nil {
		return err
	}
	folder, err := queries.UserFolder()
	if err != nil {
		return err
	}
	file := filepath.Join(folder, name+".sql")
	if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) && !replace {
		return fmt.Errorf("%s exists; .save --replace %s replaces it", file, name)
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	question := cmp.Or(strings.Join(args[1:], " "), "Saved from the shell.")
	if err := atomicfile.Write(file, sh.queryFile(question)); err != nil {
		return err
	}
	sh.Say("saved %s; .run %s runs it", file, name)
	return nil
}

func checkQueryName(name string) error {
	if !regexp.MustCompile(`^[\pL\d][\pL\d_.-]*$`).MatchString(name) {
		return fmt.Errorf("%q is no name for a query; use letters, digits, - and _", name)
	}
	if queries.ForMacro(name) != nil {
		return fmt.Errorf("%s is a canned query; choose another name", name)
	}
	return nil
}

// queryFile returns the last statement under a header, in which its parameters have their present values.
func (sh *Shell) queryFile(question string) []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "-- %s\n", question)
	for _, name := range sqltext.Params(sh.lastSQL) {
		value, isSet := sh.Params[name]
		if !isSet {
			continue
		}
		// In a header, a colon and a space end a default that has no quotes.
		if strings.Contains(value+" ", ": ") {
			value = sqltext.Quote(value)
		}
		fmt.Fprintf(&b, "-- param %s = %s\n", name, value)
	}
	fmt.Fprintf(&b, "%s;\n", sh.lastSQL)
	return b.Bytes()
}
