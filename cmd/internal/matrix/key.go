package matrix

import (
	"slices"
	"strings"
)

func (l line) has(sign string) bool {
	return slices.Contains(l.marks, sign) || slices.Contains(l.figures, sign)
}

// legend explains the signs that the table has. It returns "" if there are none.
func (t *table) legend() string {
	var meanings []string
	for _, meaning := range []string{meansBest, meansNoise, meansAbsent} {
		sign, _, _ := strings.Cut(meaning, " ")
		if slices.ContainsFunc(t.lines, func(l line) bool { return l.has(sign) }) {
			meanings = append(meanings, meaning)
		}
	}
	if len(meanings) == 0 {
		return ""
	}
	return "(" + strings.Join(meanings, "; ") + ")"
}

// remarks says what else a reader must know of the table, and what it leaves out.
func (t *table) remarks() []string {
	sentences := t.names.key(t.style.isWhole())
	if omitted := describeOmitted(t.matrix.Rows, t.entries, t.style.Hint); omitted != "" {
		sentences = append(sentences, omitted)
	}
	return sentences
}
