package grid

import (
	"strings"
)

// skipUnusedAttributes moves the lexer past the next attributes, as far as nothing reads them.
//
// This is lexing by hand, and it stays because it pays. Such attributes are nine tenths of a generated
// page, the lexer takes them byte by byte, and without this BenchmarkPages needs about 30% more CPU
// time. Only the form name="value" is skipped, and anything else is left to the lexer.
// FuzzSkippingAttributes checks that a page reads the same with and without it.
func (p *pageReader) skipUnusedAttributes() {
	if !p.skipUnused {
		return
	}
	rest := p.text[p.input.Offset():]
	skipped := 0
	for {
		length := p.unusedLength(rest[skipped:])
		if length == 0 {
			break
		}
		skipped += length
	}
	p.input.Move(skipped)
	p.input.Skip()
}

// unusedLength returns the length of the unused attribute that text starts with, or 0.
func (p *pageReader) unusedLength(text string) int {
	nameStart := 0
	for nameStart < len(text) && text[nameStart] == ' ' {
		nameStart++
	}
	nameEnd := nameStart
	for nameEnd < len(text) && isNameByte(text[nameEnd]) {
		nameEnd++
	}
	if !strings.HasPrefix(text[nameEnd:], `="`) || !p.isUnused(text[nameStart:nameEnd]) {
		return 0
	}
	valueStart := nameEnd + len(`="`)
	valueLength := strings.IndexByte(text[valueStart:], '"')
	if valueLength < 0 {
		return 0
	}
	return valueStart + valueLength + len(`"`)
}

// isNameByte leaves capitals to the lexer, which folds them before a name is compared.
func isNameByte(c byte) bool { return 'a' <= c && c <= 'z' || c == '-' || c == '_' }

func (p *pageReader) isUnused(attribute string) bool {
	switch attribute {
	case p.hintAttribute:
		return false
	case "class", "style", "onclick", "ondblclick":
		return true
	case "id":
		return p.current != tableElement && p.current != rowElement
	}
	return strings.HasPrefix(attribute, "data-")
}
