package shell

import (
	"cmp"
	"strings"
)

// habits gives the dot-commands for words that people bring from other shells. No SQL starts with one.
var habits = map[string]string{
	"help": ".help", `\?`: ".help", `\h`: ".help",
	"quit": ".quit", "exit": ".quit", `\q`: ".quit",
	`\d`: ".describe", `\dt`: ".tables",
}

// dotName returns the dot-command that a word stands for, or else the word.
func dotName(word string) string { return cmp.Or(habits[strings.ToLower(word)], word) }

// isCommand reports whether text at the start of a statement is for the shell, and not SQL.
// Any word with a backslash is, so that an unknown one gets an error at once.
func isCommand(text string) bool {
	for word := range strings.FieldsSeq(strings.TrimSuffix(strings.TrimSpace(text), ";")) {
		return isDotCommand(dotName(word)) || strings.HasPrefix(word, `\`)
	}
	return false
}
