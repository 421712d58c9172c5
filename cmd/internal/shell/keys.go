package shell

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/sys/unix"
)

// readline takes every tab for a request to complete, and cannot hold a line
// break. In its buffer, characters for private use stand in for them.
const (
	tabStandIn     = '\uf8f0'
	newlineStandIn = '\uf8f1'
	deleteStandIn  = '\uf8f2'
)

const (
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
)

// These are the forms of keys that readline knows.
const (
	lineStart = "\x1b[H"
	lineEnd   = "\x1b[F"
	wordLeft  = "\x1bb"
	wordRight = "\x1bf"
)

// knownKeys translates the keys that readline would ignore or mistake.
var knownKeys = strings.NewReplacer(
	"\x1b[3~", string(deleteStandIn),
	"\x1b[1~", lineStart, "\x1b[4~", lineEnd, // tmux, screen and the Linux console
	"\x1b[7~", lineStart, "\x1b[8~", lineEnd, // rxvt
	"\x1b[1;5D", wordLeft, "\x1b[1;5C", wordRight, // xterm, tmux and screen, with Ctrl
	"\x1b[1;3D", wordLeft, "\x1b[1;3C", wordRight, // the same, with Alt
	"\x1b[5D", wordLeft, "\x1b[5C", wordRight, // older kinds of xterm
	"\x1bOd", wordLeft, "\x1bOc", wordRight, // rxvt
)

// keys is the terminal's input, made fit for readline. It tells a paste from
// typing, and reads only while there is a prompt, so that it steals no key from
// an editor or a pager.
type keys struct {
	terminal *os.File

	mutex     sync.Mutex
	wake      *sync.Cond
	listening bool
	closed    bool
	ready     []byte // the keys that readline has yet to get
	unended   []byte // a paste whose end has not come
	pasting   bool
	indenting bool // the line has had only white space so far
}

func newKeys(terminal *os.File) *keys {
	k := &keys{terminal: terminal, indenting: true}
	k.wake = sync.NewCond(&k.mutex)
	return k
}

// change runs f under the lock, and wakes a waiting Read.
func (k *keys) change(f func()) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	f()
	k.wake.Broadcast()
}

func (k *keys) listen(on bool) { k.change(func() { k.listening = on }) }
func (k *keys) drop()          { k.change(func() { k.ready = nil }) }

func (k *keys) Close() error {
	k.change(func() { k.closed = true })
	return nil
}

// Read returns at most one line, so that the rest of a paste can still be dropped.
func (k *keys) Read(p []byte) (int, error) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	for !k.listening || len(k.ready) == 0 {
		switch {
		case k.closed:
			return 0, io.EOF
		case !k.listening:
			k.wake.Wait()
		default:
			if err := k.fill(); err != nil {
				return 0, err
			}
		}
	}
	end := bytes.IndexAny(k.ready, "\r\n") + 1
	if end == 0 {
		end = len(k.ready)
	}
	n := copy(p, k.ready[:end])
	k.ready = k.ready[n:]
	return n, nil
}

// fill waits a little for keys, and takes those that came. The caller holds the lock.
func (k *keys) fill() error {
	k.mutex.Unlock()
	hasKeys := waitForInput(k.terminal, 100*time.Millisecond)
	k.mutex.Lock()
	if !hasKeys || !k.listening {
		return nil
	}
	chunk := make([]byte, 1<<16)
	n, err := k.terminal.Read(chunk)
	k.take(chunk[:n])
	return err
}

// waitForInput reports whether a read of the terminal would return at once. A read that has begun
// cannot be called off, and would take the first key from an editor or a pager. This uses select,
// since poll does not work on the terminals of macOS.
func waitForInput(terminal *os.File, patience time.Duration) bool {
	fd := int(terminal.Fd())
	var readable unix.FdSet
	readable.Set(fd)
	timeout := unix.NsecToTimeval(patience.Nanoseconds())
	n, err := unix.Select(fd+1, &readable, nil, nil, &timeout)
	if err != nil {
		return !errors.Is(err, unix.EINTR) // the read will report any other error
	}
	return n > 0
}

// take translates what one read of the terminal gave.
func (k *keys) take(chunk []byte) {
	k.unended = append(k.unended, chunk...)
	for len(k.unended) > 0 {
		if !k.pasting {
			var typed []byte
			typed, k.unended, k.pasting = bytes.Cut(k.unended, []byte(pasteStart))
			k.takeTyped(typed)
			continue
		}
		pasted, rest, ended := bytes.Cut(k.unended, []byte(pasteEnd))
		if !ended {
			return
		}
		k.takePasted(string(pasted))
		k.unended = rest
		k.pasting = false
	}
}

// takePasted takes text from between the marks of a paste. No control character in it may act as a key.
func (k *keys) takePasted(text string) {
	for _, r := range strings.ReplaceAll(text, "\r\n", "\r") {
		if r == '\t' {
			r = tabStandIn
		}
		isControl := r < ' ' || r == 0x7f
		if !isControl || r == '\r' || r == '\n' {
			k.ready = utf8.AppendRune(k.ready, r)
		}
	}
	k.indenting = false
}

// takeTyped takes keys outside the marks of a paste. A terminal may not send those marks,
// so a tab is also text if it indents, or if more text came in the same instant.
func (k *keys) takeTyped(keys []byte) {
	keys = []byte(knownKeys.Replace(string(keys)))
	keys = bytes.ReplaceAll(keys, []byte("\r\n"), []byte("\r"))
	lastText := bytes.LastIndexFunc(keys, func(r rune) bool { return r >= ' ' })
	for i, c := range keys {
		switch {
		case c == 0: // readline would take it for the end of input
		case c == '\t' && (i < lastText || k.indenting && len(keys) > 1):
			k.ready = utf8.AppendRune(k.ready, tabStandIn)
		default:
			k.ready = append(k.ready, c)
		}
		endsLine := c == '\r' || c == '\n'
		isBlank := c == ' ' || c == '\t'
		k.indenting = endsLine || k.indenting && isBlank
	}
}
