package lint

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"tidegate/shared/report"
)

// baseline finds files in an earlier report, whose keys need not be written as today's paths are: ./docs/a.md is
// docs/a.md, and so is the a.md of a `run` on docs.
type baseline struct {
	*report.Baseline
	// keys holds the key of each of its files that is still there, by the file's path from the working directory.
	keys    map[string]string
	remains map[string]bool // by key
}

func newBaseline(b *report.Baseline, folders []string) baseline {
	if b == nil {
		b = &report.Baseline{}
	}
	found := baseline{b, map[string]string{}, map[string]bool{}}
	keys := slices.Sorted(maps.Keys(b.Documents))

	// The keys all start from one folder, which is taken to be the one where most of them lead to a file.
	for _, folder := range append([]string{""}, folders...) {
		there := baseline{b, map[string]string{}, map[string]bool{}}
		for _, key := range keys {
			path := filepath.Join(folder, key)
			if _, err := os.Lstat(path); err == nil {
				there.keys[Relative(path)], there.remains[key] = key, true
			}
		}
		if len(there.remains) > len(found.remains) {
			found = there
		}
	}
	return found
}

// find returns what a file was, under this name or, if it was renamed, another. It is zero for a new file.
func (b baseline) find(f file, contentHash string) report.Earlier {
	// A file that the baseline lacks needs a key that is its alone, and no path holds a zero byte.
	d := report.Document{Key: cmp.Or(b.keys[f.aliases[0]], "\x00"+f.Key), ContentHash: contentHash}
	earlier, _ := b.Find(d, func(key string) bool { return b.remains[key] })
	return earlier
}
