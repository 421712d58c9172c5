package chart

import (
	"html/template"
	"regexp"
)

// Inline returns the chart as a figure for a page.
func (c *Chart) Inline() (template.HTML, error) {
	svg, err := c.Image("svg", 720)
	if err != nil {
		return "", err
	}
	// The library escapes the picture's text. Within HTML, it needs no namespaces.
	svg = regexp.MustCompile(` xmlns(:xlink)?="[^"]*"`).ReplaceAll(svg, nil)
	label := template.HTMLEscapeString(c.Title)
	return template.HTML(`<figure class="chart" aria-label="` + label + `">` + string(svg) + `</figure>`), nil
}
