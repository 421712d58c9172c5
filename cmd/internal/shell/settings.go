package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/cmd/internal/session"
	"github.com/perfql/perfql/engine"
)

func parseSwitch(word string) (on bool, err error) {
	switch strings.ToLower(word) {
	case "on", "true", "yes", "1":
		return true, nil
	case "off", "false", "no", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither on nor off", word)
}

func (sh *Shell) headers(_ context.Context, args []string) error {
	on, err := parseSwitch(args[0])
	if err != nil {
		return err
	}
	sh.NoHeader = !on
	return nil
}

func (sh *Shell) timer(_ context.Context, args []string) error {
	on, err := parseSwitch(args[0])
	if err != nil {
		return err
	}
	sh.Timer = on
	return nil
}

func (sh *Shell) nullValue(_ context.Context, args []string) error {
	sh.Null = &args[0]
	return nil
}

func (sh *Shell) maxRows(_ context.Context, args []string) error {
	if len(args) == 0 {
		sh.Say("%d", sh.MaxRows)
		return nil
	}
	n, err := strconv.Atoi(args[0])
	if err != nil {
		return fmt.Errorf("%q is not a number of rows", args[0])
	}
	sh.MaxRows = max(n, 0)
	sh.MaxRowsChosen = true
	return nil
}

func (sh *Shell) mode(_ context.Context, args []string) error {
	if len(args) == 0 {
		sh.Say("%s", cmp.Or(sh.Format, session.Table).Name)
		return nil
	}
	format, err := session.ParseFormat(args[0])
	if err != nil {
		return err
	}
	sh.Format = format
	return nil
}

func (sh *Shell) output(_ context.Context, args []string) error {
	if len(args) == 0 || args[0] == "stdout" {
		return sh.Restore()
	}
	file := args[0]
	// A mode that was chosen outranks the extension of a text format, as in sqlite3. The mode table
	// does not, since that is for the screen.
	format := session.FormatOf(file)
	modeChosen := sh.Format != nil && sh.Format != session.Table
	if modeChosen && format != nil && !format.HoldsOneResult() {
		format = sh.Format
	}
	return sh.Redirect(file, format)
}

func (sh *Shell) once(ctx context.Context, args []string) error {
	err := sh.output(ctx, args)
	sh.onceFile = err == nil
	return err
}

// param takes sqlite3's forms too: "set NAME VALUE", "NAME VALUE" and "list".
func (sh *Shell) param(_ context.Context, args []string) error {
	if sh.Params == nil {
		sh.Params = engine.Params{}
	}
	switch {
	case len(args) == 0 || len(args) == 1 && args[0] == "list":
		return sh.listParams()
	case len(args) == 1 && args[0] == "clear":
		clear(sh.Params)
	case len(args) == 2 && args[0] == "unset":
		delete(sh.Params, paramName(args[1]))
	case len(args) == 3 && args[0] == "set":
		sh.Params[paramName(args[1])] = args[2]
	case len(args) == 2 && args[0] != "set" && !strings.Contains(args[0], "="):
		sh.Params[paramName(args[0])] = args[1]
	default:
		params, err := session.ParseParams(without(args, "set"))
		if err != nil {
			return err
		}
		for name, value := range params {
			sh.Params[paramName(name)] = value
		}
	}
	return nil
}

// paramName returns a parameter's name without the sign that marks it in SQL.
func paramName(word string) string { return strings.ToLower(strings.TrimLeft(word, "$:@")) }

func (sh *Shell) listParams() error {
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(sh.Params)) {
		rows = append(rows, []string{name, sh.Params[name]})
	}
	return sh.ShowList(rows)
}

func (sh *Shell) open(ctx context.Context, args []string) error {
	options := sh.Options
	options.Path = ""
	options.Mode = engine.ReadOnly
	for _, arg := range args {
		switch {
		case arg == "--write":
			options.Mode = engine.Create
		case arg == "--readonly", arg == ":memory:": // these are sqlite3's words for our defaults
		case options.Path != "":
			return errors.New("usage: .open [--write] [FILE]")
		default:
			options.Path = arg
		}
	}
	// The old database stays open until the new one is, but it may be the same file.
	if err := sh.DB.Release(); err != nil {
		return err
	}
	db, err := engine.Open(ctx, options)
	if err != nil {
		return err
	}
	err = sh.Close(ctx)
	sh.DB = db
	sh.Options = options
	sh.Last = nil
	if sh.editor != nil {
		sh.Say("%s", sh.greeting(ctx))
	}
	return err
}
