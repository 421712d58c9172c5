package callgrind

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
)

// severalFiles is the kind of a claim on a folder. Callgrind writes NAME.PART for each dump but the
// last, and adds -THREAD if it keeps threads apart. NAME itself is then empty.
const severalFiles = "dumps"

var (
	threadSuffix = regexp.MustCompile(`-\d{2,}$`)
	partSuffix   = regexp.MustCompile(`\.\d+$`)
)

// process is what the files of one profile have in common.
type process struct {
	name    string
	pid     int64
	command string
}

// claimDumps takes the files of the first process in a folder that has several.
func claimDumps(c format.Candidate) (format.Claim, bool) {
	for _, entry := range c.Entries {
		if !mayBeDump(c, entry.Name) {
			continue
		}
		owner, ok := processOf(c.Folder, entry.Name)
		if !ok {
			continue
		}
		dumps := dumpsOf(c, owner)
		main := entry.Name
		if dumps[owner.name] || c.Has(owner.name) && isEmpty(c.Folder.Join(owner.name)) {
			main = owner.name
		}
		if len(dumps) == 1 && main == entry.Name {
			continue
		}
		owns := func(name string) bool { return dumps[name] || name == main }
		reads := func(name string, _ bool) bool { return dumps[name] }
		return format.Claim{Kind: severalFiles, Main: main, Owns: owns, Covers: owns, Reads: reads}, true
	}
	return format.Claim{}, false
}

// mayBeDump goes by names alone, so that a search opens few files twice.
func mayBeDump(c format.Candidate, name string) bool {
	return threadSuffix.MatchString(name) || partSuffix.MatchString(name) && c.Has(partSuffix.ReplaceAllString(name, ""))
}

func dumpsOf(c format.Candidate, owner process) map[string]bool {
	dumps := map[string]bool{}
	for _, entry := range c.Entries {
		if !strings.HasPrefix(entry.Name, owner.name) {
			continue
		}
		other, ok := processOf(c.Folder, entry.Name)
		// A thread's file that lost its header must not be left out in silence.
		suffix := strings.TrimPrefix(entry.Name, owner.name)
		isCut := !ok && suffix != "" && threadSuffix.FindString(suffix) == suffix
		if isCut || ok && other == owner {
			dumps[entry.Name] = true
		}
	}
	return dumps
}

// processOf takes a suffix off the name only if the header bears it out, since a name may end in any number.
func processOf(folder files.Path, name string) (process, bool) {
	h, ok := sniff(startOf(folder.Join(name)))
	if !ok || !h.pid.Valid {
		return process{}, false
	}
	if h.thread.Valid {
		name = strings.TrimSuffix(name, fmt.Sprintf("-%02d", h.thread.V))
	}
	if h.part.Valid {
		name = strings.TrimSuffix(name, fmt.Sprintf(".%d", h.part.V))
	}
	return process{name: name, pid: h.pid.V, command: h.command}, true
}

// startOf returns nothing for a file that cannot be read. The search tells of that when it comes to the file.
func startOf(path files.Path) []byte {
	info, err := path.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := path.Open()
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, headerSize))
	return start
}

func isEmpty(path files.Path) bool {
	info, err := path.Stat()
	return err == nil && info.Mode().IsRegular() && info.Size() == 0
}
