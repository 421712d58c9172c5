package maqao

import (
	"path"
	"regexp"
)

// neverRead matches the bulk of an experiment: disassembly, source lines, and the analysis and chains that
// other files repeat. It keeps fct_*_text, which is also what the loops of a program called fct are named.
var neverRead = regexp.MustCompile(`(^|/)static_data/((asm|groups)/|sources/src_|cqa/[^/]*_html\.(lua|json)$)` +
	`|_one_html/(functions|js|css|images)/`)

// NeedsBinary keeps the call chains of an archive. It goes by the file's name, as its folder may be a link.
// It keeps a damaged table too, so that this is refused and not missed.
func (Format) NeedsBinary(name string, _ []byte) bool {
	base := path.Base(name)
	return base == functionChainsFile || base == loopChainsFile || path.Ext(base) == ".csv"
}

// Skips leaves packed the parts of an experiment that no claim reads.
func (Format) Skips(name string) bool { return neverRead.MatchString(name) }
