package languagetool

import (
	"regexp"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// boundaries are the places where a text may be cut, the best first: after a paragraph, a sentence, a line or a word.
// The cut is at the end of each one's group. A stop before a small letter or a digit, as in "e.g. this", ends no
// sentence.
var boundaries = []*regexp.Regexp{
	regexp.MustCompile(`(\n\n+)`),
	regexp.MustCompile(`([.!?…؟।]["'’”»)\]]*\s+)[^\s\p{Ll}\pN]|([。！？][」』）]*\s*)`),
	regexp.MustCompile(`(\n)`),
	regexp.MustCompile(`(\s+)`),
}

// cut returns the next part of a text, which is within size, in UTF-16 units. It ends at the last boundary of the best
// kind. One in the first tenth does not count, since a heading alone is not worth a request.
func cut(text string, size int) string {
	fitting := prefix(text, size)
	if len(fitting) == len(text) {
		return text
	}
	tenth := len(fitting) / 10
	for _, boundary := range boundaries {
		end := 0
		for _, at := range boundary.FindAllStringSubmatchIndex(fitting, -1) {
			end = max(at[3], at[len(at)-1]) // a group that took no part in the match has -1
		}
		if end > tenth {
			return text[:end]
		}
	}
	if end := characterAt(text, len(fitting)); end > tenth {
		return text[:end]
	}
	return fitting // no real character is as long as this one
}

// prefix returns as many of a text's code points as fit in size.
func prefix(text string, size int) string {
	for i, r := range text {
		size -= utf16.RuneLen(r)
		if size < 0 {
			return text[:i]
		}
	}
	return text
}

// characterAt returns where the character begins that holds the byte at offset. A letter with its accents is one
// character, and so is a flag or a family of emoji.
func characterAt(text string, offset int) (start int) {
	text = text[:min(offset+utf8.UTFMax, len(text))]
	for {
		character, _, _, _ := uniseg.FirstGraphemeClusterInString(text[start:], -1)
		if start+len(character) > offset {
			return start
		}
		start += len(character)
	}
}

// units returns a text's size as LanguageTool counts it.
func units(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// offsets returns the offset in bytes of each of a text's UTF-16 units, and of its end.
func offsets(text string) []int {
	var all []int
	for i, r := range text {
		for range utf16.RuneLen(r) {
			all = append(all, i)
		}
	}
	return append(all, len(text))
}
