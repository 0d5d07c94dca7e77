package config

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tidegate/shared/store/blob"
)

// Object is where a stack keeps its configuration in its data bucket.
const Object = "config/tidegate.yaml"

// ErrBroken marks a stored configuration that is there and is not valid.
var ErrBroken = errors.New(Object + " is not valid, so nothing new starts until `tidegate config push` replaces it")

// Load returns a stack's configuration. Only a stack that has no file gets the defaults: a file that is broken or
// cannot be read may hold exclusions and budgets, so it is an error.
func Load(ctx context.Context, data blob.Source) (Config, error) {
	file, err := blob.Read(ctx, data, Object)
	if errors.Is(err, blob.ErrNotFound) {
		return Default(), nil
	} else if err != nil {
		return Config{}, fmt.Errorf("reading the configuration: %w", err)
	}
	c, err := Parse(bytes.NewReader(file))
	if err != nil {
		return Config{}, fmt.Errorf("%w: %w", ErrBroken, err)
	}
	return c, nil
}

// Astray names each path of the configuration that cannot match any key under a stack's prefix. Paths are whole
// keys, and an exclusion that was written without the prefix would let private documents through.
func (c Config) Astray(prefix string) []error {
	paths := slices.Concat(c.Documents.Include, c.Documents.Exclude)
	for _, t := range c.Thresholds {
		paths = append(paths, t.Match)
	}
	for _, rule := range c.Ignore {
		paths = append(paths, rule.Path)
	}
	for _, site := range c.Silktide.Websites {
		paths = append(paths, Pattern(site.Folder()))
	}
	var problems []error
	for _, p := range paths {
		literal := string(p)[:strings.IndexAny(string(p)+"*", "*?[{")]
		if !strings.HasPrefix(literal, prefix) && !strings.HasPrefix(prefix, literal) {
			problems = append(problems, fmt.Errorf("%q can match nothing, because every key begins with %q: write %q", p, prefix, prefix+string(p)))
		}
	}
	return problems
}
