package diagnosis

import (
	"regexp"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// markdownBarWidth lets the bar fit a comment on a pull request.
const markdownBarWidth = 60

// blockStart matches the beginning of text that would start a list, a rule or a heading's underline.
var blockStart = regexp.MustCompile(`^(\d*)([-+=]|[.)](?: |$))`)

// Markdown returns the diagnoses as Markdown.
func Markdown(all []engine.Diagnosis) string {
	var b strings.Builder
	indent := ""
	lastMarker := ""
	for _, block := range view(all) {
		text := escapeBlock(block.text)
		switch block.role {
		case gap:
			continue
		case heading:
			b.WriteString("\n## " + text + "\n")
		case section:
			b.WriteString("\n### " + text + "\n")
		case prose:
			b.WriteString("\n" + text + "\n")
		case bar:
			b.WriteString("\n```text\n" + drawBar(block.parts, markdownBarWidth) + "\n```\n\n")
			b.WriteString(escapeBlock(strings.Join(legend(block.parts), ", ")) + "\n")
		case item:
			marker := "- "
			switch {
			case block.marker == "! ":
				text = "**Doubt:** " + text
			case strings.HasSuffix(block.marker, ". "):
				marker = block.marker
			}
			if marker != lastMarker {
				b.WriteString("\n")
			}
			b.WriteString(marker + text + "\n")
			indent = strings.Repeat(" ", len(marker))
			lastMarker = marker
			continue
		case detail:
			b.WriteString(indent + "- " + text + "\n")
			continue
		}
		lastMarker = ""
	}
	return strings.TrimPrefix(b.String(), "\n")
}

func escapeBlock(text string) string {
	text = strings.TrimSpace(strings.ReplaceAll(text, unbroken, " "))
	return blockStart.ReplaceAllString(render.EscapeMarkdown(text), `$1\$2`)
}
