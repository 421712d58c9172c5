package chart

import (
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// canvas is what a chart is drawn on. Lengths are in pixels. A title is shown on hovering, where the format can.
type canvas interface {
	rect(from, to spot, fill color, title string)
	path(points []spot, pen pen, title string)
	dot(at spot, ink color, hollow bool, title string)
	text(label)
}

type spot struct{ x, y float64 }

type pen struct {
	color  color
	width  float64
	dashed bool
}

// label is a line of text, which has its baseline at a spot.
type label struct {
	text, title string
	at          spot
	shift       float64 // to the right; unlike at, it does not stretch with a page
	anchor      anchor
	color       color
	large       bool
	halo        bool // it stays readable on top of lines
}

// anchor is the share of a text's width that lies left of its spot.
type anchor float64

const (
	atStart  anchor = 0
	atMiddle anchor = 0.5
	atEnd    anchor = 1
)

// These sizes are in pixels.
const (
	fontSize      = 12
	largeFontSize = 16
	lineHeight    = 18
	gap           = 6
	dotRadius     = 3
	ringRadius    = 5
	narrowLetter  = 4.8
)

// color is an index into palette. The colours of the series come first.
type color int

const seriesColors = 8

const (
	grey color = seriesColors + iota
	ink
	muted
	rule
	paper
)

// palette has each colour's CSS variable in a page, and its value elsewhere.
var palette = [...]struct{ variable, value string }{
	{"series-1", "#3b74d1"}, {"series-2", "#e0861a"}, {"series-3", "#1f9e8c"}, {"series-4", "#cf4a5c"},
	{"series-5", "#8a63c9"}, {"series-6", "#8b6b4a"}, {"series-7", "#d873b5"}, {"series-8", "#7d9c2b"},
	grey: {"muted", "#a0a4ab"}, ink: {"text", "#222"}, muted: {"muted", "#666"},
	rule: {"line", "#ddd"}, paper: {"background", "#fff"},
}

// textWidth estimates the width of text generously, since an SVG's font is up to its viewer.
func textWidth(text string) (width float64) {
	for _, r := range text {
		switch {
		case strings.ContainsRune(" .,:;'|!()[]/-fijlrt", r):
			width += narrowLetter
		case strings.ContainsRune("mwMW%@…", r) || runewidth.RuneWidth(r) > 1:
			width += fontSize
		case unicode.IsUpper(r) || strings.ContainsRune("<>+=#~&", r):
			width += 9.4
		default:
			width += 7.6
		}
	}
	return width
}

// wrap breaks text between words into lines that fit a room. A word that is longer is shortened.
func wrap(text string, room float64) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		last := len(lines) - 1
		if last >= 0 && textWidth(lines[last]+" "+word) <= room {
			lines[last] += " " + word
		} else {
			lines = append(lines, fitText(word, room))
		}
	}
	return lines
}
