// Package english is a dictionary of British and American English, made from SCOWL. It is built into the program, and
// unpacked when it is first used. Everything here is safe for concurrent use.
package english

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"io"
	"slices"
	"strings"
	"sync"
)

//go:generate ./make.sh
//go:embed words.txt.gz
var packed []byte

// Rarity is the size of the smallest of SCOWL's lists that has a word. The commonest few thousand words have 10, a
// desk dictionary ends at 70, and 80 adds what only word games know. Zero means that no list has it.
type Rarity uint8

// Obscure is the rarity of a word that is real, but that a desk dictionary leaves out.
const Obscure Rarity = 80

// Entry is what the dictionary says of one word.
type Entry struct {
	// Word is in lower case, with no accents.
	Word string
	// British and American are its rarity in each spelling, and Name is its rarity when written with capitals.
	British, American, Name Rarity
}

// Rarity is the word's lowest, in any use.
func (e Entry) Rarity() Rarity { return e.British.Min(e.American).Min(e.Name) }

// Ordinary reports whether a desk dictionary has a word of this rarity.
func (r Rarity) Ordinary() bool { return r != 0 && r < Obscure }

// Min returns the lower of two rarities, leaving out one that is zero.
func (r Rarity) Min(other Rarity) Rarity {
	if r == 0 || other != 0 && other < r {
		return other
	}
	return r
}

// Known reports whether a desk dictionary has the word or name, in either spelling and any letter case. It may be a
// possessive.
func Known(word string) bool {
	word = strings.ReplaceAll(strings.ToLower(word), "’", "'")
	return Lookup(strings.TrimSuffix(word, "'s")).Rarity().Ordinary()
}

// Lookup returns the entry of a word in lower case, which is zero if there is none.
func Lookup(word string) Entry {
	all := Entries()
	i, found := slices.BinarySearchFunc(all, word, func(e Entry, word string) int { return strings.Compare(e.Word, word) })
	if !found {
		return Entry{}
	}
	return all[i]
}

// Entries returns the whole dictionary, sorted by word. The caller must not change it.
func Entries() []Entry { return entries() }

var entries = sync.OnceValue(func() []Entry {
	text, err := unpack()
	if err != nil {
		panic("english: the built-in dictionary is damaged: " + err.Error())
	}
	all := make([]Entry, 0, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		var e Entry
		e.Word, line, _ = strings.Cut(line, " ")
		e.British, line = cutRarity(line)
		e.American, line = cutRarity(line)
		e.Name, _ = cutRarity(line)
		all = append(all, e)
	}
	return all
})

func unpack() (string, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return "", err
	}
	var text strings.Builder
	text.Grow(7 * len(packed))
	_, err = io.Copy(&text, r)
	return text.String(), err
}

// cutRarity reads a "0" or two digits, and the character after them.
func cutRarity(s string) (Rarity, string) {
	if s[0] == '0' {
		return 0, s[2:]
	}
	return Rarity((s[0]-'0')*10 + s[1] - '0'), s[3:]
}
