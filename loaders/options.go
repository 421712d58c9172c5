package loaders

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/perfql/perfql/internal/secret"
	"github.com/perfql/perfql/loaders/internal/derive"
	"github.com/perfql/perfql/schema"
)

// Options are the user's word on the reports being loaded.
type Options struct {
	App  string
	Tags map[string]string
	// WithoutCalls lets a profile of stacks come without its paths, edges and callers.
	WithoutCalls bool
}

// Check reports whether the tags that override a report are sound.
func (o Options) Check() error {
	_, err := o.overrides()
	return err
}

func (o Options) overrides() (derive.Overrides, error) {
	processes, err := o.count("processes")
	if err != nil {
		return derive.Overrides{}, err
	}
	threads, err := o.count("threads")
	return derive.Overrides{App: o.App, Processes: processes, Threads: threads}, err
}

// count returns the number in a tag, or NULL if the tag is not set.
func (o Options) count(tag string) (schema.Int, error) {
	text := o.Tags[tag]
	if text == "" {
		return schema.Int{}, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 1 || n > derive.MaxWorkers {
		return schema.Int{}, fmt.Errorf("the tag %s must be a positive whole number, not %q", tag, text)
	}
	return schema.Of(n), nil
}

// CountsWorkersLike reports whether two sets of tags say the same of processes and threads.
func (o Options) CountsWorkersLike(other Options) bool {
	return o.Tags["processes"] == other.Tags["processes"] && o.Tags["threads"] == other.Tags["threads"]
}

// ReadsLike reports whether two sets of tags give the same rows for a report.
func (o Options) ReadsLike(other Options) bool {
	return o.CountsWorkersLike(other) && o.Tags["unit"] == other.Tags["unit"]
}

// CountWorkers applies the tags processes and threads to the facts of a run that was read before.
func (o Options) CountWorkers(facts *schema.Facts) error {
	overrides, err := o.overrides()
	if err != nil {
		return err
	}
	run := schema.Run{Facts: *facts}
	derive.CountWorkers(&run, overrides)
	*facts = run.Facts
	return nil
}

// StoredTags returns the tags as a report keeps them, with secrets masked.
func (o Options) StoredTags() (tags schema.Map[string]) {
	for _, key := range slices.Sorted(maps.Keys(o.Tags)) {
		tags.Set(key, secret.Field(key, o.Tags[key]))
	}
	return tags
}
