package loaders

import (
	"context"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/maqao"
)

// Format1Hash returns the content_hash that version 1 of the loaders stored for the same files. It is ""
// for a source that they could not read at all. It reads most of the files, so call it only where a
// report of that version may be this one.
func (s *Source) Format1Hash(ctx context.Context) (string, error) {
	var hashes []string
	for _, match := range s.matches {
		if _, isMAQAO := match.Format.(maqao.Format); !isMAQAO {
			return "", nil
		}
		hash, err := maqao.Format1Hash(ctx, match.Path, match.Claim)
		if err != nil {
			return "", err
		}
		hashes = append(hashes, hash)
	}
	slices.Sort(hashes)
	return strings.Join(hashes, "+"), nil
}
