package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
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

func (sh *Shell) load(ctx context.Context, args []string) error {
	options := sh.Loading
	options.Stdin, options.Temporary = nil, false
	summary, err := sh.Load(ctx, options, args, true)
	if sh.DB.Path() != "" && sh.Options.Mode == engine.ReadOnly && summary.Runs > 0 {
		sh.Say("for this shell only: %s is open read-only; `perfql load` stores reports", sh.DB.Path())
	}
	return err
}

func (sh *Shell) run(ctx context.Context, args []string) error {
	q, err := queries.Find(args[0])
	if err != nil {
		return err
	}
	params, err := session.ParseParams(slices.DeleteFunc(args[1:], func(arg string) bool { return arg == "-p" }))
	if err != nil {
		return err
	}
	return sh.RunQuery(ctx, q, params)
}

func (sh *Shell) read(ctx context.Context, args []string) error {
	text, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	sh.DB.Protect(args[0])
	return sh.Script(ctx, args[0], strings.NewReader(string(text)))
}

func (sh *Shell) diff(ctx context.Context, args []string) error {
	options := sh.Loading
	options.Stdin = nil
	_, err := sh.Diff(ctx, options, args[0], args[1])
	return err
}

func (sh *Shell) export(ctx context.Context, args []string) (err error) {
	format := ""
	if len(args) == 2 {
		if format, err = session.ParseFormat(args[1]); err != nil {
			return err
		}
	}
	if session.FormatOf(args[0]) == "" {
		return sh.DB.Export(ctx, args[0], engine.Format(format), sh.Raw)
	}
	if sh.Last == nil {
		return errNoResult
	}
	return sh.Aside(args[0], format, func() error { return sh.ShowAll(ctx, sh.Last, nil) })
}

func (sh *Shell) chart(ctx context.Context, args []string) (err error) {
	if sh.Last == nil {
		return errNoResult
	}
	spec, file, kind := sh.Last.Query.Chart, "", ""
	var settings []string
	for _, arg := range args {
		switch format := session.FormatOf(arg); {
		case arg == "bar" || arg == "line":
			kind = arg
		case format == "svg" || format == "png":
			file = arg
		default:
			settings = append(settings, arg)
		}
	}
	if spec.Kind = cmp.Or(kind, spec.Kind, "bar"); len(settings) > 0 {
		if spec, err = queries.ParseChart(spec.Kind, settings); err != nil {
			return err
		}
	}
	return sh.Chart(ctx, sh.Last, spec, file)
}

// lend runs the user's pager or editor on a file. Only the command from the
// environment is read by the system's shell; the file's name is an argument.
func (sh *Shell) lend(ctx context.Context, command, file string, asInput bool) error {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", command+` "$1"`, "sh", file)
	if asInput {
		cmd = exec.CommandContext(ctx, "/bin/sh", "-c", "("+command+`) < "$1"`, "sh", file)
		cmd.Env = append([]string{"LESS=FRX"}, os.Environ()...) // colours pass, unless the user has set it
	}
	cmd.Stdout, cmd.Stderr = sh.Stdout, sh.Stderr
	if sh.editor != nil {
		cmd.Stdin = sh.editor.terminal
		sh.editor.lent.Store(true)
		defer sh.editor.lent.Store(false)
	}
	_ = sh.DB.Release() // the user may take long; in a transaction the lock stays
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", command, err)
	}
	return nil
}

// withScratch calls use with a private temporary file.
func withScratch(pattern string, use func(*os.File) error) error {
	f, err := os.CreateTemp("", pattern)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	defer f.Close()
	return use(f)
}

func (sh *Shell) last(ctx context.Context, _ []string) error {
	pager := os.Getenv("PAGER")
	switch {
	case sh.Last == nil:
		return errNoResult
	case pager == "" || sh.editor == nil || !sh.OnTerminal():
		return sh.ShowAll(ctx, sh.Last, sh.Stdout)
	}
	return withScratch("perfql-*.txt", func(f *os.File) error {
		if err := sh.ShowAll(ctx, sh.Last, f); err != nil {
			return err
		}
		return sh.lend(ctx, pager, f.Name(), true)
	})
}

func (sh *Shell) edit(ctx context.Context, _ []string) error {
	return withScratch("perfql-*.sql", func(f *os.File) error {
		if sh.lastSQL != "" {
			if _, err := f.WriteString(sh.lastSQL + ";\n"); err != nil {
				return err
			}
		}
		if err := sh.lend(ctx, cmp.Or(os.Getenv("EDITOR"), os.Getenv("VISUAL"), "vi"), f.Name(), false); err != nil {
			return err
		}
		edited, err := os.ReadFile(f.Name())
		text := strings.TrimSpace(string(edited))
		if err != nil || text == "" {
			return err
		}
		if sh.editor != nil {
			sh.Say("%s", text)
			sh.editor.remember(text)
		}
		return sh.Script(ctx, "", strings.NewReader(text))
	})
}

func (sh *Shell) save(_ context.Context, args []string) error {
	replace := args[0] == "--replace" && len(args) > 1
	if replace {
		args = args[1:]
	}
	name := strings.TrimSuffix(args[0], ".sql")
	folder, err := queries.UserFolder()
	file := filepath.Join(folder, name+".sql")
	_, missing := os.Stat(file)
	switch {
	case err != nil:
		return err
	case sh.lastSQL == "":
		return errors.New("there is no statement to save yet")
	case !regexp.MustCompile(`^[\pL\d][\pL\d_.-]*$`).MatchString(name):
		return fmt.Errorf("%q is no name for a query; use letters, digits, - and _", name)
	case queries.ForMacro(name) != nil:
		return fmt.Errorf("%s is a canned query; choose another name", name)
	case !errors.Is(missing, fs.ErrNotExist) && !replace:
		return fmt.Errorf("%s exists; .save --replace %s replaces it", file, name)
	}
	text := "-- " + cmp.Or(strings.Join(args[1:], " "), "Saved from the shell.") + "\n"
	for _, param := range sqltext.Params(sh.lastSQL) {
		if value, ok := sh.Params[param]; ok {
			if strings.Contains(value+" ", ": ") {
				value = sqltext.Quote(value)
			}
			text += "-- param " + param + " = " + value + "\n"
		}
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	if err := atomicfile.Write(file, []byte(text+sh.lastSQL+";\n")); err != nil {
		return err
	}
	sh.Say("saved %s; .run %s runs it", file, name)
	return nil
}
