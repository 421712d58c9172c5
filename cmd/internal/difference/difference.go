// Package difference writes what engine.DB.Diff finds, for people. The engine chooses the changes that
// explain a verdict; this package words them, and counts what it leaves out.
//
// The answer is a list of blocks of plain text (answer.go, with the sentences of words.go), which text.go
// fits to a terminal and markdown.go marks up. Only those two escape text. Rows beyond the answer
// are a table (rows.go). outline.go hands the same sentences to a page.
package difference

import "github.com/perfql/perfql/engine"

// Values of Options.Rows that are no count.
const (
	// AllRows asks for the answer, and then every row.
	AllRows = 0
	// FewRows asks for the answer alone.
	FewRows = -1
)

// Options says how much to write, and how.
type Options struct {
	// Rows is the most rows of code to show, or AllRows or FewRows. The next largest changes
	// fill the room that the answer leaves.
	Rows int
	// AllRowsHint tells how to see every row.
	AllRowsHint string
	// Gate is the gate's verdict, or nil. Only Markdown shows it.
	Gate *engine.Verdict

	// Width is the terminal's columns, or 0 for anything else.
	Width    int
	Color    bool
	NoHeader bool
	// Null stands for an unknown figure in a table.
	Null string
}

// role says what a block is for.
type role uint8

const (
	headline role = iota // is the verdict
	prose                // is a sentence that stands alone
	item                 // is a sentence in a list
	cause                // is code that changed
	part                 // is a loop or region of the cause before it
	gap                  // is an empty line in a terminal
)

type block struct {
	role role
	// text is the sentence, or the code's label.
	text string
	// change has the figures of a cause or a part.
	change engine.Change
	// isBrief lets a writer cut the text to one line.
	isBrief bool
}

type document []block

// add appends a block, unless it has no text.
func (d *document) add(r role, text string) {
	if text != "" {
		*d = append(*d, block{role: r, text: text})
	}
}

func (d *document) addGap() {
	if len(*d) > 0 && (*d)[len(*d)-1].role != gap {
		*d = append(*d, block{role: gap})
	}
}
