package search

import (
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
)

// turnsAway reports whether a file is of a kind that is known and not read, and tells the user so.
func (w *walker) turnsAway(at Location, candidate format.Candidate) bool {
	unread, ok := w.recognize(candidate)
	if ok {
		w.tellUnread(at, unread)
	}
	return ok
}

func (w *walker) recognize(candidate format.Candidate) (format.Unread, bool) {
	if format.IsPointer(candidate.Head) {
		return format.Unread{Reason: format.PointerReason, WasReport: w.namedLikeReport(candidate.Segments)}, true
	}
	for _, recognizer := range formatsThatAre[format.Recognizer](w.request.Formats) {
		if unread, ok := recognizer.Recognize(candidate); ok {
			return unread, true
		}
	}
	return format.Unread{}, false
}

// turnAwayEncrypted judges a zip file by its name and those of its entries, which are not encrypted.
func (w *walker) turnAwayEncrypted(at Location, encrypted *files.EncryptedError) {
	isOfReport := func(name string) bool { return w.namedLikeReport(strings.Split(name, "/")) }
	wasReport := w.namedLikeReport(at.segments) || slices.ContainsFunc(encrypted.Names, isOfReport)
	w.tellUnread(at, format.Unread{Reason: encrypted.Error(), WasReport: wasReport})
}

func (w *walker) tellUnread(at Location, unread format.Unread) {
	if at.Given || unread.WasReport {
		w.unreadable(at, &format.UnreadError{Path: at.Path.String(), Reason: unread.Reason})
	}
}

func (w *walker) namedLikeReport(segments []string) bool {
	knows := func(recognizer format.Recognizer) bool { return recognizer.NamedLikeReport(segments) }
	return slices.ContainsFunc(formatsThatAre[format.Recognizer](w.request.Formats), knows)
}

// formatsThatAre returns the formats that have an optional interface.
func formatsThatAre[T any](formats []format.Format) []T {
	var found []T
	for _, f := range formats {
		if optional, ok := f.(T); ok {
			found = append(found, optional)
		}
	}
	return found
}
