package exchange

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/perfql/perfql/engine/internal/store"
)

// resavedAdvice is for a table that went through a spreadsheet. Loading it as it is would be no remedy.
const resavedAdvice = "give the files as `perfql export` wrote them, or export again: " +
	"a spreadsheet rounds numbers and rewrites dates"

// hasSpreadsheetHeader reports whether a CSV file starts as no export does: with a byte-order mark, or
// with other separators than commas.
func hasSpreadsheetHeader(path string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	const longestHeader = 64 << 10
	header, err := bufio.NewReader(io.LimitReader(file, longestHeader)).ReadString('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	hasMark := strings.HasPrefix(header, "\ufeff") || strings.HasPrefix(header, "\xff\xfe")
	return hasMark || strings.ContainsAny(header, ";\t") && !strings.Contains(header, ","), nil
}

// checkValues converts every value of a subquery, which counting its rows does not.
func checkValues(ctx context.Context, db *store.DB, source string) error {
	_, err := db.Strings(ctx, "SELECT coalesce(bit_xor(hash(exported)), 0)::VARCHAR FROM "+source+" exported")
	return err
}
