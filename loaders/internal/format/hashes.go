package format

import (
	"context"
	"encoding/hex"
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/perfql/perfql/loaders/internal/files"
)

// maxDepth ends a walk through links that lead in a circle.
const maxDepth = 16

// Select returns the paths of the files below the root that a rule selects.
func (in *Input) Select(rule Rule) ([]string, error) {
	var selected []string
	err := in.walk(in.Root, "", 0, rule, func(_ files.Path, prefix string, names []string) {
		for _, name := range names {
			selected = append(selected, prefix+name)
		}
	})
	return selected, err
}

// visitor is given the selected files of one folder. The prefix makes their paths below the root.
type visitor func(folder files.Path, prefix string, names []string)

func (in *Input) walk(folder files.Path, prefix string, depth int, rule Rule, visit visitor) error {
	entries, err := in.List(folder)
	if err != nil {
		return err
	}
	var names []string
	for _, entry := range entries {
		name := prefix + entry.Name
		isFolder := entry.Type.IsDir()
		if entry.Type&fs.ModeSymlink != 0 {
			target, err := folder.Join(entry.Name).Stat()
			if err != nil {
				continue // A link to nothing counts as no file.
			}
			isFolder = target.IsDir()
		}
		switch {
		case !rule(name, isFolder):
		case !isFolder:
			names = append(names, entry.Name)
		case depth < maxDepth:
			if err := in.walk(folder.Join(entry.Name), name+"/", depth+1, rule, visit); err != nil {
				return err
			}
		}
	}
	if len(names) > 0 {
		visit(folder, prefix, names)
	}
	return nil
}

// AppendStamp appends the name, size and times of each file that may be read, and reads none of them.
// It fails where times cannot be trusted, as in an archive or an fs.FS.
func (in *Input) AppendStamp(record []byte) (_ []byte, ok bool) {
	if in.Root.FS != nil {
		return record, false
	}
	if !in.isFolder {
		return files.Stamp(record, path.Dir(in.Root.Name), []string{path.Base(in.Root.Name)})
	}
	ok = true
	err := in.walk(in.Root, "", 0, in.reads, func(folder files.Path, prefix string, names []string) {
		if ok {
			record, ok = files.Stamp(append(record, prefix...), folder.Name, names)
		}
	})
	return record, ok && err == nil
}

// ContentHash returns the identity of the report: a hash of the claim's fixed set of files, with their
// paths below the root. Call it after reading, and it opens only those that were not read to their end.
func (in *Input) ContentHash(ctx context.Context) (string, error) {
	names, err := in.identity()
	if err != nil {
		return "", err
	}
	slices.Sort(names)
	var record []byte
	for _, name := range names {
		digest, err := in.digest(ctx, name)
		if err != nil {
			return "", err
		}
		bytes := digest.Bytes()
		record = append(record, name...)
		record = append(record, 0)
		record = append(record, bytes[:]...)
	}
	sum := xxh3.Hash128(record).Bytes()
	return hex.EncodeToString(sum[:]), nil
}

func (in *Input) identity() ([]string, error) {
	switch {
	case !in.isFolder:
		return []string{""}, nil // A lone file is the same report under any name.
	case in.Claim.Identity != nil:
		return in.Claim.Identity(in)
	default:
		return in.Select(in.reads)
	}
}

func (in *Input) digest(ctx context.Context, name string) (xxh3.Uint128, error) {
	if digest, ok := in.digests[name]; ok {
		return digest, nil
	}
	file := in.Root
	if name != "" {
		file = file.Join(name)
	}
	content, err := in.Open(ctx, file)
	if err != nil {
		return xxh3.Uint128{}, err
	}
	defer content.Close()
	_, err = io.Copy(io.Discard, content)
	return in.digests[name], err
}
