package files

import (
	"encoding/binary"

	"golang.org/x/sys/unix"
)

// Stamp appends to record the name, size and times of each of names in a folder
// on the disk. They include the last change of status, which `cp -p` and `touch`
// cannot set back. ok is false if a file could not be seen.
func Stamp(record []byte, folder string, names []string) (_ []byte, ok bool) {
	for _, name := range names {
		// os.Stat hides the time of that change in a field whose name differs between Linux and macOS.
		var status unix.Stat_t
		err := unix.Stat(folder+"/"+name, &status)
		if err != nil {
			return record, false
		}
		record = append(record, name...)
		for _, n := range [...]int64{status.Size, status.Mtim.Nano(), status.Ctim.Nano()} {
			record = binary.LittleEndian.AppendUint64(record, uint64(n))
		}
	}
	return record, true
}
