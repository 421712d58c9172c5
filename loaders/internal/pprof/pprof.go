// Package pprof reads profile.proto, which Go and many other profilers write, and the CPU profiles of gperftools.
package pprof

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/google/pprof/profile"

	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// Limits on one profile.
const (
	// MaxSize is its size when unpacked. The parser holds all of it in memory.
	MaxSize = 256 << 20
	// MaxFrames is the length of all its stacks together, with their inlined functions.
	MaxFrames = 1 << 27
	// MaxEvents is the number of values in a sample.
	MaxEvents = 256
)

// The kinds of claim, which are also the values of reports.format.
const (
	protobuf   = "protobuf"
	gperftools = "gperftools"
)

// Format is the format of pprof.
type Format struct{}

// Name implements format.Format.
func (Format) Name() string { return "pprof" }

// Claim implements format.Format. It takes no gzip file as it is: the search offers the content next.
func (Format) Claim(c format.Candidate) (format.Claim, bool) {
	if _, isLegacy := legacyWords(c.Head); isLegacy {
		return format.Claim{Kind: gperftools, Streams: true}, true
	}
	return format.Claim{Kind: protobuf, Streams: true}, startsProfile(c.Head)
}

// Read implements format.Format.
func (Format) Read(ctx context.Context, input *format.Input) (*schema.Report, error) {
	file, err := input.Open(ctx, input.Root)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	run, err := read(ctx, file, input.WithoutCalls)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, grid.Errorf(input.Root.String(), 0, "%v", err)
	case !run.Cost.Valid:
		return nil, &format.AbortedError{Path: input.Root.String(), Reason: "the profile has no samples of " + run.Event}
	}
	return &schema.Report{Info: schema.Info{Format: input.Claim.Kind}, Runs: []*schema.Run{run}}, nil
}

func read(ctx context.Context, file io.Reader, withoutCalls bool) (*schema.Run, error) {
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if err != nil {
		return nil, fmt.Errorf("the profile is cut short or damaged at offset %d of its content: %w", len(data), err)
	}
	if len(data) > MaxSize {
		return nil, fmt.Errorf("the profile is larger than the limit of %d MiB", MaxSize>>20)
	}
	parsed, err := parse(data)
	if err != nil {
		return nil, err
	}
	if len(parsed.SampleType) == 0 {
		return nil, errors.New("the profile does not say what its samples count")
	}
	if len(parsed.SampleType) > MaxEvents {
		return nil, fmt.Errorf("the profile has more than the limit of %d events", MaxEvents)
	}
	// A profile may ask for frames to be left out, such as those of an allocator.
	if err := parsed.RemoveUninteresting(); err != nil {
		return nil, err
	}
	return convert(ctx, parsed, withoutCalls)
}

// parse checks the framing first, since the library tells no offset and accepts a cut gperftools file.
func parse(data []byte) (*profile.Profile, error) {
	if words, isLegacy := legacyWords(data); isLegacy {
		if err := words.check(data); err != nil {
			return nil, err
		}
		return profile.ParseData(data)
	}
	if err := checkFields(data); err != nil {
		return nil, err
	}
	parsed, err := profile.ParseUncompressed(data)
	if err == nil {
		err = parsed.CheckValid()
	}
	if err != nil {
		return nil, fmt.Errorf("the profile is damaged, or cut short at offset %d: %w", len(data), err)
	}
	return parsed, nil
}

func damagedAt(offset int) error {
	return fmt.Errorf("the profile is cut short or damaged at offset %d of its content", offset)
}
