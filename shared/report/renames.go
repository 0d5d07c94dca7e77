package report

import (
	"maps"
	"slices"
)

// Find returns what a document was in the baseline, and whether it was there. It goes by the document's Key,
// ContentHash and Hash. A file that was only renamed is found by its content, if exists says that its old key has
// gone and no other file has taken its place: a copy is a new document. It is safe for concurrent use.
func (b *Baseline) Find(d Document, exists func(key string) bool) (Earlier, bool) {
	earlier, known := b.Documents[d.Key]
	if earlier.ContentHash != "" && (earlier.ContentHash == d.ContentHash || earlier.ContentHash == d.Hash) {
		return earlier, true
	}
	old, renamed := b.oldKey(d, exists)
	if renamed {
		return b.Documents[old], true
	}
	return earlier, known
}

// oldKey returns the key that a renamed file had. It gives the same answer every time that it is asked.
func (b *Baseline) oldKey(d Document, exists func(key string) bool) (string, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	old, found := b.renamed[d.Key]
	for _, content := range []string{d.ContentHash, d.Hash} {
		for !found && len(b.keys[content]) > 0 {
			old, b.keys[content] = b.keys[content][0], b.keys[content][1:]
			found = !exists(old)
		}
	}
	if found {
		b.renamed[d.Key] = old
	}
	return old, found
}

// Rekey gives each document the key that rename returns for its present one.
func (b *Baseline) Rekey(rename func(key string) string) {
	documents := b.Documents
	b.Documents, b.keys = map[string]Earlier{}, map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(documents)) {
		b.add(rename(key), documents[key])
	}
}

func (b *Baseline) add(key string, e Earlier) {
	b.Documents[key] = e
	if e.ContentHash != "" {
		b.keys[e.ContentHash] = append(b.keys[e.ContentHash], key)
	}
}
