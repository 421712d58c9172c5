package vocab

import (
	"path"
	"regexp"
	"strings"

	"github.com/perfql/perfql/schema"
)

// MaxCategories limits the categories of a run.
const MaxCategories = 1000

// Before lprof wrote the names to a file, its cats column had these ten.
var defaultCategories = []string{"Exe", "MPI", "OMP", "Math", "System", "Pthread", "IO", "String", "Memory", "Others"}

var namedShare = regexp.MustCompile(`\s*(.+?) ?\(%\) ?: ?([\d.,]*\d(?:[eE]-?\d+)?)`)

// CategoryName returns the one name of a category whose header may be
// "Binary(%)", "Exe (%)" or the path of a library.
func CategoryName(header string) string {
	name := strings.TrimSuffix(strings.TrimSpace(header), "(%)")
	name = strings.TrimSpace(name)
	if strings.EqualFold(name, "Binary") {
		return "Exe"
	}
	return path.Base(name)
}

// categoryShares collects how a function's time is divided among categories.
type categoryShares struct {
	notation notation
	shares   schema.Map[float64]
	top      string
	topShare float64
}

// add counts a share, and reports whether it is a number.
func (c *categoryShares) add(name, number string) bool {
	share, err := parseNumber(number, c.notation, false)
	if share.V > c.topShare {
		c.top = name
		c.topShare = share.V
	}
	if share.V > 0 {
		earlier, _ := c.shares.Get(name)
		c.shares.Set(name, earlier+share.V)
	}
	return err == nil
}

// addNamed reads a page's cell, such as "Exe (%): 99.99 MPI (%): 0.01", and reports whether it was understood.
func (c *categoryShares) addNamed(cell string) (understood bool) {
	// Most functions are wholly in one category, which needs no pattern.
	name, isWhole := strings.CutSuffix(cell, " (%): 100.00")
	if isWhole && !strings.Contains(name, ":") {
		return c.add(CategoryName(name), "100")
	}
	for _, match := range namedShare.FindAllStringSubmatch(cell, MaxCategories) {
		understood = c.add(CategoryName(match[1]), match[2])
	}
	return understood
}

// addValues reads lprof's cell, such as "100,0,0", and reports whether every share has a name.
func (c *categoryShares) addValues(cell string, names []string) bool {
	if names == nil {
		names = defaultCategories
		// With more than ten values, only the first three kept their places.
		if strings.Count(cell, ",")+1 != len(names) {
			names = names[:3]
		}
	}
	i := -1
	for number := range strings.SplitSeq(cell, ",") {
		i++
		if number == "0" {
			continue
		}
		if i >= len(names) {
			return false
		}
		isNumber := c.add(names[i], number)
		if !isNumber {
			return false
		}
	}
	return true
}

// categories takes a function's largest category and all its shares. A cell that is not understood stays in extra.
func (r *record) categories() (top string, shares schema.Map[float64]) {
	c := categoryShares{notation: r.notation}
	named := r.peek(fCategories)
	if named != "" {
		r.taken[fCategories] = c.addNamed(named)
	}
	values := r.peek(fCategoryValues)
	if values != "" {
		understood := c.addValues(values, r.CategoryNames)
		if !understood {
			return "", nil
		}
		r.taken[fCategoryValues] = true
	}
	return c.top, c.shares
}
