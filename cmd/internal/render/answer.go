package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/engine"
)

// tidy takes out of a table what tells a person nothing. Without a header, columns are known by their
// places, so all of them stay.
func (t *Table) tidy() {
	if t.style.NoHeader || t.rows == 0 {
		return
	}
	t.replaceColumnsByNotes()
	if !t.style.IsAnswer {
		return
	}
	t.keepColumns(slices.DeleteFunc(slices.Clone(t.columns), (*column).isAllNull))
	references := 0
	for _, c := range t.columns {
		if t.style.Layout.IsSaidOnce(c.Name) {
			references = c.referToRepeats(references)
		}
	}
}

// keepColumns makes these the table's columns, unless that would leave none.
func (t *Table) keepColumns(columns []*column) {
	if len(columns) > 0 {
		t.columns = columns
	}
}

// replaceColumnsByNotes says in words, under the table, what the header has words for. A note that
// holds only for some rows has a sign, which those rows get in a last column.
func (t *Table) replaceColumnsByNotes() {
	var rest []*column
	signs := &column{Column: engine.Column{Type: "VARCHAR"}, cells: make([]string, t.rows), null: make([]bool, t.rows)}
	signCount := 0
	for _, c := range t.columns {
		words, hasWords := t.wordsFor(c)
		if !hasWords {
			rest = append(rest, c)
			continue
		}
		notes := unique(words)
		for _, note := range notes {
			switch {
			case note == "":
			case len(notes) == 1:
				t.notes = append(t.notes, note)
			default:
				sign := noteSign(signCount)
				signCount++
				t.notes = append(t.notes, sign+" "+note)
				for row := range words {
					if words[row] == note {
						signs.cells[row] += sign
					}
				}
			}
		}
	}
	if signCount > 0 {
		rest = append(rest, signs)
	}
	t.keepColumns(rest)
}

func noteSign(index int) string {
	signs := []string{"*", "†", "‡", "§"}
	return strings.Repeat(signs[index%len(signs)], 1+index/len(signs))
}

// wordsFor returns the note of each row. A column with a value that has no note must stay as it is.
func (t *Table) wordsFor(c *column) (words []string, ok bool) {
	for row, cell := range c.cells {
		note, found := t.style.Layout.NoteFor(c.Name, cell, t.style.IsAnswer)
		if !found && !c.null[row] {
			return nil, false
		}
		words = append(words, Visible(note))
	}
	return words, !c.isAllNull()
}

// referToRepeats prints a passage that several rows share only in the first, with a number to which the
// others refer. It is given how many numbers are in use, and returns the new count.
func (c *column) referToRepeats(references int) int {
	// A reference is no easier to read than a passage shorter than this.
	const leastWidth = 30
	numbers := map[string]int{}
	passages := sharedPassages(c.cells)
	uses := map[string]int{}
	for _, passage := range slices.Concat(passages...) {
		uses[passage]++
	}
	for row := range c.cells {
		var parts []string
		for _, passage := range passages[row] {
			switch {
			case numbers[passage] > 0:
				passage = fmt.Sprintf("See [%d].", numbers[passage])
			case uses[passage] > 1 && width(passage) >= leastWidth:
				references++
				numbers[passage] = references
				passage = fmt.Sprintf("[%d] %s", references, passage)
			}
			parts = append(parts, passage)
		}
		c.cells[row] = strings.Join(parts, " ")
	}
	return references
}

// sharedPassages splits each text into its sentences, and joins neighbours that occur in the same texts.
func sharedPassages(texts []string) [][]string {
	sentences := make([][]string, len(texts))
	occursIn := map[string][]int{}
	for i, text := range texts {
		sentences[i] = strings.Split(strings.ReplaceAll(text, ". ", ".\n"), "\n")
		for _, sentence := range sentences[i] {
			occursIn[sentence] = append(occursIn[sentence], i)
		}
	}
	passages := make([][]string, len(texts))
	for i := range texts {
		for j, sentence := range sentences[i] {
			if j > 0 && slices.Equal(occursIn[sentence], occursIn[sentences[i][j-1]]) {
				passages[i][len(passages[i])-1] += " " + sentence
			} else {
				passages[i] = append(passages[i], sentence)
			}
		}
	}
	return passages
}
