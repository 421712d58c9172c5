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

func setSwitch(setting *bool, word string, on bool) error {
	switch strings.ToLower(word) {
	case "on", "true", "yes", "1":
		*setting = on
	case "off", "false", "no", "0":
		*setting = !on
	default:
		return fmt.Errorf("%q is neither on nor off", word)
	}
	return nil
}

func (sh *Shell) headers(_ context.Context, args []string) error {
	return setSwitch(&sh.NoHeader, args[0], false)
}

func (sh *Shell) timer(_ context.Context, args []string) error {
	return setSwitch(&sh.Timer, args[0], true)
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
	return nil
}

func (sh *Shell) mode(_ context.Context, args []string) error {
	if len(args) == 0 {
		sh.Say("%s", cmp.Or(sh.Format, "table"))
		return nil
	}
	format, err := session.ParseFormat(args[0])
	if err == nil {
		sh.Format = format
	}
	return err
}

func (sh *Shell) output(_ context.Context, args []string) error {
	if len(args) == 0 || args[0] == "stdout" {
		return sh.Restore()
	}
	// A mode that was chosen outranks the extension, as in sqlite3; tables are for the screen.
	format := sh.Format
	if format == "table" || slices.Contains([]string{"parquet", "xlsx", "svg", "png"}, session.FormatOf(args[0])) || session.FormatOf(args[0]) == "" {
		format = ""
	}
	return sh.Redirect(args[0], format)
}

func (sh *Shell) outputOnce(ctx context.Context, args []string) error {
	err := sh.output(ctx, args)
	sh.once = err == nil
	return err
}

func (sh *Shell) param(_ context.Context, args []string) error {
	name := func(i int) string { return strings.ToLower(strings.TrimLeft(args[i], "$:@")) }
	if sh.Params == nil {
		sh.Params = engine.Params{}
	}
	switch {
	case len(args) == 0 || len(args) == 1 && args[0] == "list":
		var rows [][]string
		for _, name := range slices.Sorted(maps.Keys(sh.Params)) {
			rows = append(rows, []string{name, sh.Params[name]})
		}
		return sh.ShowList(rows)
	case len(args) == 1 && args[0] == "clear":
		clear(sh.Params)
	case len(args) == 2 && args[0] == "unset":
		delete(sh.Params, name(1))
	case len(args) == 3 && args[0] == "set":
		sh.Params[name(1)] = args[2]
	case len(args) == 2 && args[0] != "set" && !strings.Contains(args[0], "="):
		sh.Params[name(0)] = args[1]
	default:
		params, err := session.ParseParams(slices.DeleteFunc(args, func(arg string) bool { return arg == "set" }))
		for name, value := range params {
			sh.Params[strings.ToLower(strings.TrimPrefix(name, "$"))] = value
		}
		return err
	}
	return nil
}

func (sh *Shell) open(ctx context.Context, args []string) error {
	options := sh.Options
	options.Path, options.Mode = "", engine.ReadOnly
	for _, arg := range args {
		switch {
		case arg == "--write":
			options.Mode = engine.Create
		case arg == "--readonly", arg == ":memory:":
		case options.Path != "":
			return errors.New("usage: .open [--write] [FILE]")
		default:
			options.Path = arg
		}
	}
	if err := sh.DB.Release(); err != nil {
		return err
	}
	db, err := engine.Open(ctx, options)
	if err != nil {
		return err
	}
	err = sh.Close(ctx)
	sh.DB, sh.Options, sh.Last = db, options, nil
	if sh.editor != nil {
		sh.Say("%s", sh.greeting(ctx))
	}
	return err
}
