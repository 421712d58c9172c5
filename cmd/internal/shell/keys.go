package shell

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"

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

// keys is the terminal's input, made fit for readline. It tells a paste from
// typing, and reads only while there is a prompt, so that it steals no key from
// an editor or a pager.
type keys struct {
	terminal *os.File

	mutex     sync.Mutex
	wake      *sync.Cond
	listening bool
	closed    bool
	ready     []byte // for readline
	unended   []byte // a paste whose end has not come
	pasting   bool
	indenting bool // the line has only had white space
}

func newKeys(terminal *os.File) *keys {
	k := &keys{terminal: terminal, indenting: true}
	k.wake = sync.NewCond(&k.mutex)
	return k
}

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

// fill waits a little for keys, and takes those that came.
func (k *keys) fill() error {
	const patience = 100 * time.Millisecond
	k.mutex.Unlock()
	n, err := unix.Poll([]unix.PollFd{{Fd: int32(k.terminal.Fd()), Events: unix.POLLIN}}, int(patience.Milliseconds()))
	k.mutex.Lock()
	if errors.Is(err, unix.EINTR) || n == 0 || !k.listening {
		return nil
	}
	chunk := make([]byte, 1<<16)
	n, err = k.terminal.Read(chunk)
	k.take(chunk[:n])
	return err
}

var pasted = strings.NewReplacer("\r\n", "\r", "\t", string(tabStandIn))

// take translates what one read of the terminal gave.
func (k *keys) take(chunk []byte) {
	k.unended = append(k.unended, chunk...)
	for len(k.unended) > 0 {
		if k.pasting {
			text, rest, ended := bytes.Cut(k.unended, []byte(pasteEnd))
			if !ended {
				return
			}
			// No pasted control character may act as a key.
			k.ready = append(k.ready, strings.Map(func(r rune) rune {
				if r < ' ' && r != '\r' && r != '\n' || r == 0x7f {
					return -1
				}
				return r
			}, pasted.Replace(string(text)))...)
			k.unended, k.pasting, k.indenting = rest, false, false
			continue
		}
		var typed []byte
		typed, k.unended, k.pasting = bytes.Cut(k.unended, []byte(pasteStart))
		k.typed(typed)
	}
}

// typed takes keys outside the marks of a paste. A terminal may not send those,
// so a tab is also text if it indents, or if more text came in the same instant.
func (k *keys) typed(keys []byte) {
	keys = bytes.ReplaceAll(bytes.ReplaceAll(keys, []byte("\x1b[3~"), []byte(string(deleteStandIn))), []byte("\r\n"), []byte("\r"))
	lastText := bytes.LastIndexFunc(keys, func(r rune) bool { return r >= ' ' })
	for i, c := range keys {
		switch {
		case c == 0: // readline's sign for the end of input
		case c == '\t' && (i < lastText || k.indenting && len(keys) > 1):
			k.ready = append(k.ready, string(tabStandIn)...)
		default:
			k.ready = append(k.ready, c)
		}
		k.indenting = c == '\r' || c == '\n' || k.indenting && (c == ' ' || c == '\t')
	}
}
