package shell

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
)

// maxScriptDepth stops scripts that read each other without end.
const maxScriptDepth = 20

// Script runs the statements and dot-commands in r, and stops at the first error.
// name is the file's, for messages.
func (sh *Shell) Script(ctx context.Context, name string, r io.Reader) error {
	if sh.scriptDepth == maxScriptDepth {
		return fmt.Errorf("scripts read each other more than %d deep", maxScriptDepth)
	}
	sh.scriptDepth++
	err := sh.runLines(ctx, &input{file: name}, bufio.NewReader(r))
	sh.scriptDepth--
	// .quit ends every script that is running, and the prompt too if there is one.
	if errors.Is(err, errQuit) && sh.scriptDepth == 0 && sh.editor == nil {
		return nil
	}
	return err
}

func (sh *Shell) runLines(ctx context.Context, in *input, lines *bufio.Reader) error {
	for atEnd := false; !atEnd; {
		isFirst := in.lines == 0
		if !isFirst && lines.Buffered() == 0 {
			sh.releaseLock() // the next line may be long in coming
		}
		line, err := lines.ReadString('\n')
		atEnd = errors.Is(err, io.EOF)
		if err != nil && !atEnd {
			return err
		}
		if isFirst {
			line = strings.TrimPrefix(line, "\ufeff")
		}
		if isFirst && atEnd && strings.Contains(line, "\r") {
			// The script's lines end in a carriage return alone.
			return sh.runLines(ctx, in, bufio.NewReader(strings.NewReader(strings.ReplaceAll(line, "\r", "\n"))))
		}
		command, ready := in.add(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		if atEnd && in.unfinished {
			// The last statement needs no semicolon.
			return sh.do(ctx, in.pending(), in)
		}
		if !ready {
			continue
		}
		if err := sh.do(ctx, command, in); err != nil {
			return err
		}
	}
	return nil
}
