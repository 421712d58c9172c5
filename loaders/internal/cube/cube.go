// Package cube reads the CUBE4 profiles (.cubex) of Score-P and Scalasca.
//
// Such a file is a tar archive. Its anchor.xml defines the metrics, the call tree and the threads. Each
// metric has a file N.data of rows, with one value for each thread, and a file N.index that says which
// node of the call tree each row is for. The anchor usually comes last, so the archive is read twice.
package cube

import (
	"bytes"
	"context"
	"strings"

	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// Limits on one profile.
const (
	// MaxAnchorSize is the size of anchor.xml in bytes, after it is decompressed.
	MaxAnchorSize = 512 << 20
	// MaxIndexSize is the size of all index files together.
	MaxIndexSize = 512 << 20
	// MaxTimes is the number of call paths times that of threads.
	MaxTimes = 1 << 28
	// MaxFrames is the length of all call paths together.
	MaxFrames = 1 << 26
)

// Scalasca writes a summary beside Score-P's profile, with the same measurement under more metrics.
const (
	profileName = "profile.cubex"
	summaryName = "summary.cubex"
)

// Format is CUBE4.
type Format struct{}

// Name implements format.Format.
func (Format) Name() string { return "cube" }

// Claim implements format.Format.
func (Format) Claim(c format.Candidate) (format.Claim, bool) {
	if !c.IsFolder() {
		return format.Claim{Streams: true}, isCube(c)
	}
	if !c.Has(profileName) || !c.Has(summaryName) {
		return format.Claim{}, false
	}
	return format.Claim{
		Main:    profileName,
		Streams: true,
		Owns:    func(entry string) bool { return entry == profileName || entry == summaryName },
		Reads:   func(name string, _ bool) bool { return name == profileName },
	}, true
}

// isCube goes by the archive's first member. Tools may add members of their own, and if one of those
// comes first, the extension decides.
func isCube(c format.Candidate) bool {
	if len(c.Head) < blockSize || !isHeader(c.Head) {
		return false
	}
	content := c.Head[blockSize:]
	switch name := memberName(c.Head); {
	case name == "remapping.spec", strings.HasSuffix(c.Name(), ".cubex"):
		return true
	case name == anchorName:
		return bytes.Contains(content, []byte("<cube ")) || bytes.HasPrefix(content, []byte(gzipMarker))
	case strings.HasSuffix(name, indexSuffix):
		return bytes.HasPrefix(content, []byte(indexMarker))
	case strings.HasSuffix(name, dataSuffix):
		return bytes.HasPrefix(bytes.TrimPrefix(content, []byte("Z")), []byte(dataMarker))
	}
	return false
}

// Read implements format.Format.
func (Format) Read(ctx context.Context, input *format.Input) (*schema.Report, error) {
	file := input.Root
	if input.Claim.Main != "" {
		file = file.Join(input.Claim.Main)
	}
	p := &profile{file: file.String(), indexes: map[string]index{}}
	for _, visit := range []func(member) error{p.readDefinitions, p.readValues} {
		stream, err := input.Open(ctx, file)
		if err != nil {
			return nil, err
		}
		err = walk(stream, visit)
		_ = stream.Close() // It was only read.
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			return nil, grid.Errorf(p.file, 0, "%v", err)
		}
		if p.anchor == nil {
			return nil, grid.Errorf(p.file, 0, "the archive has no %s", anchorName)
		}
	}
	if err := p.checkComplete(); err != nil {
		return nil, grid.Errorf(p.file, 0, "%v", err)
	}
	run, err := p.run(ctx)
	if err != nil {
		return nil, err
	}
	info := schema.Info{Format: "cubex", ToolVersion: p.anchor.attribute("Creator")}
	return &schema.Report{Info: info, Runs: []*schema.Run{run}}, nil
}
