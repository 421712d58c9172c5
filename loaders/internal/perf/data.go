package perf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

const (
	remedy = "run `perf script --header -F +pid -i FILE > profile.txt` where it was recorded, and load that"
	// maxRemarks is how many bytes of perf's own messages are kept.
	maxRemarks = 2048
)

// isData knows perf.data in both byte orders.
func isData(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PERFILE2")) || bytes.HasPrefix(head, []byte("2ELIFREP"))
}

// Recognize implements format.Recognizer. A search starts no program on the files that it meets.
func (Format) Recognize(c format.Candidate) (format.Unread, bool) {
	reason := "a search does not read perf's binary data; give the file as a PATH, or " + remedy
	return format.Unread{Reason: reason, WasReport: true}, isData(c.Head) && !c.Given
}

// NamedLikeReport implements format.Recognizer.
func (Format) NamedLikeReport(segments []string) bool {
	return len(segments) > 0 && segments[len(segments)-1] == "perf.data"
}

// readData has the user's perf name the addresses, since that takes the binaries or perf's cache of them.
func readData(ctx context.Context, file files.Path, withoutCalls bool) (*schema.Report, error) {
	if file.FS != nil {
		reason := "perf's binary data is read only as a plain file on the disk; " + remedy
		return nil, &format.UnreadError{Path: file.String(), Reason: reason}
	}
	program, err := exec.LookPath("perf")
	if err != nil {
		reason := "this is perf's binary data, and perf is not on the PATH; " + remedy
		return nil, &format.UnreadError{Path: file.String(), Reason: reason}
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	// The path is absolute, so perf cannot take it for an option.
	command := exec.CommandContext(running, program, "script", "--header", "-F", "+pid", "-i", file.Name)
	command.Env = append(os.Environ(), "DEBUGINFOD_URLS=") // Otherwise perf may fetch symbols from a server.
	command.WaitDelay = time.Second                        // Its addr2line may outlive it, and hold the pipes.
	var said remarks
	command.Stderr = &said
	output, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	text := &watchedReader{source: output}
	report, readErr := readScript(text, file.String()+" (as perf script prints it)", withoutCalls)
	if !text.ended {
		stop()
	}
	waitErr := command.Wait()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case text.ended && waitErr != nil && !errors.Is(waitErr, exec.ErrWaitDelay):
		return nil, grid.Errorf(file.String(), 0, "perf script failed (%v): %s", waitErr, said.String())
	case readErr != nil && said.String() != "":
		return nil, fmt.Errorf("%w; perf script said: %s", readErr, said.String())
	case readErr != nil:
		return nil, readErr
	}
	report.Info.Format = dataKind
	if message := said.String(); message != "" {
		report.Notices = append(report.Notices, schema.Notice{
			Origin:  schema.At(file.String(), 0),
			Message: "perf script said: " + message,
			Warning: strings.Contains(strings.ToLower(message), "warning"),
		})
	}
	return report, nil
}

// remarks keeps the start of what a program writes.
type remarks struct{ kept []byte }

func (r *remarks) Write(p []byte) (int, error) {
	r.kept = append(r.kept, p[:min(len(p), maxRemarks-len(r.kept))]...)
	return len(p), nil
}

func (r *remarks) String() string {
	return strings.Join(strings.Fields(validText(string(r.kept))), " ")
}

// watchedReader tells whether its source was read to the end, and so whether the writer stopped by itself.
type watchedReader struct {
	source io.Reader
	ended  bool
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.source.Read(p)
	w.ended = err != nil
	return n, err
}
