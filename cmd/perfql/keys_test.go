package main

import (
	"strings"
	"testing"
)

func TestEditingKeysOfEachTerminal(t *testing.T) {
	term := startTerminal(t, command(t))
	term.expect("perfql> ")
	term.send(".mode csv\r", "perfql> ")
	for _, keys := range []struct{ home, end, left, right string }{
		{"\x1b[H", "\x1b[F", "\x1b[1;5D", "\x1b[1;5C"},   // xterm
		{"\x1bOH", "\x1bOF", "\x1b[5D", "\x1b[5C"},       // xterm's other forms
		{"\x1b[1~", "\x1b[4~", "\x1b[1;5D", "\x1b[1;5C"}, // tmux and screen
		{"\x1b[7~", "\x1b[8~", "\x1bOd", "\x1bOc"},       // rxvt
	} {
		term.send("100 + "+keys.home+"SELECT "+keys.end+"23;\r", `\n123\n`, "perfql> ")
		term.send("SELECT 100 + 200;"+keys.left+keys.left+"1"+keys.right+"3\r", `\n4300\n`, "perfql> ")
	}
	const home, right, erase, altBackspace, putBack = "\x01", "\x06", "\x17", "\x1b\x7f", "\x19"
	term.send("SELECT 2 * max_thread_s  "+erase+"21;\r", `\n42\n`, "perfql> ")
	term.send("ab 6 * 9;"+home+right+right+erase+"SELECT\r", `\n54\n`, "perfql> ")
	term.send("ab 6 * 8;"+home+right+right+altBackspace+"SELECT\r", `\n48\n`, "perfql> ")
	term.send("SELECT 6 * 6;"+home+erase+"\r", `\n36\n`, "perfql> ")
	term.send("SELECT 1+2"+erase+putBack+putBack+";\r", `\n24\n`, "perfql> ")
}

func TestWordsFromOtherShells(t *testing.T) {
	term := startTerminal(t, command(t))
	term.expect("perfql> ")
	for typed, answer := range map[string]string{
		"help": "List the commands", " HELP ; ": "List the commands", `\?`: "List the commands",
		"Help timer;": "how long each", `\d`: "functions", `\dt;`: "functions",
		`\d runs`: "wall_s", `\D RUNS;`: "wall_s", `\x`: `no command \\x`,
	} {
		term.send(typed+"\r", answer, "perfql> ")
	}
	if strings.Contains(term.text(), "...>") {
		t.Errorf("a continuation prompt in:\n%s", term.text())
	}
	term.send(".mode csv\r", "perfql> ")
	term.send("SELECT 6 * 7 AS\rquit\r, 1 AS\rhelp;\r", `quit,help\n42,1\n`)

	for _, word := range []string{"quit", "EXIT;", `\q`} {
		term := startTerminal(t, command(t))
		term.expect("perfql> ")
		term.send(word + "\r")
		if status := term.wait(); status != 0 {
			t.Errorf("%s: status %d", word, status)
		}
	}
}
