package shell

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

func (sh *Shell) last(ctx context.Context, _ []string) error {
	if sh.Last == nil {
		return errNoResult
	}
	pager := os.Getenv("PAGER")
	if pager == "" || sh.editor == nil || !sh.OnTerminal() {
		return sh.ShowAll(ctx, sh.Last, sh.Stdout)
	}
	return withScratchFile("perfql-*.txt", func(f *os.File) error {
		if err := sh.ShowAll(ctx, sh.Last, f); err != nil {
			return err
		}
		cmd := shellCommand(ctx, "("+pager+`) < "$1"`, f.Name())
		// This makes less show colours. The user's own setting comes later, and so wins.
		cmd.Env = append([]string{"LESS=FRX"}, os.Environ()...)
		return sh.runOnTerminal(pager, cmd)
	})
}

func (sh *Shell) edit(ctx context.Context, _ []string) error {
	editor := cmp.Or(os.Getenv("EDITOR"), os.Getenv("VISUAL"), "vi")
	return withScratchFile("perfql-*.sql", func(f *os.File) error {
		if sh.lastSQL != "" {
			if _, err := f.WriteString(sh.lastSQL + ";\n"); err != nil {
				return err
			}
		}
		if err := sh.runOnTerminal(editor, shellCommand(ctx, editor+` "$1"`, f.Name())); err != nil {
			return err
		}
		edited, err := os.ReadFile(f.Name())
		if err != nil {
			return err
		}
		text := strings.TrimSpace(string(edited))
		if text != "" && sh.editor != nil {
			sh.Say("%s", text)
			sh.editor.remember(text)
		}
		return sh.Script(ctx, "", strings.NewReader(text))
	})
}

// shellCommand returns a command line of the system's shell, in which $1 is a file. The file's
// name is an argument, so that nothing in it can be read as a command.
func shellCommand(ctx context.Context, line, file string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", line, "sh", file)
}

// runOnTerminal gives the terminal to the user's pager or editor until that ends.
func (sh *Shell) runOnTerminal(name string, cmd *exec.Cmd) error {
	cmd.Stdout = sh.Stdout
	cmd.Stderr = sh.Stderr
	if sh.editor != nil {
		cmd.Stdin = sh.editor.terminal
		sh.editor.suspended.Store(true)
		defer sh.editor.suspended.Store(false)
	}
	sh.releaseLock()
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// withScratchFile calls use with a private temporary file.
func withScratchFile(pattern string, use func(*os.File) error) error {
	f, err := os.CreateTemp("", pattern)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	defer f.Close()
	return use(f)
}
