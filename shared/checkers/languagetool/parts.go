package languagetool

import (
	"regexp"
	"unicode"
	"unicode/utf16"
)

// boundaries are the places where a text may be cut, the best first: after a paragraph, a sentence, a line or a word.
var boundaries = []*regexp.Regexp{
	regexp.MustCompile(`\n\n+`),
	regexp.MustCompile(`[.!?…؟।]["'’”»)\]]*\s+|[。！？]\s*`),
	regexp.MustCompile(`\n`),
	regexp.MustCompile(`\s+`),
}

// cut returns the next part of a text. It is within largest, and ends at the best kind of boundary that allows that.
// It is as long as fits in room, or if nothing does, as short as such a part can be. Sizes are in UTF-16 units.
func cut(text string, room, largest int) string {
	longest, fitting := prefix(text, largest), prefix(text, room)
	if len(longest) == len(text) && len(fitting) == len(text) {
		return text
	}
	for _, boundary := range boundaries {
		end := 0
		for _, at := range boundary.FindAllStringIndex(longest, -1) {
			if end == 0 || at[1] <= len(fitting) {
				end = at[1]
			}
		}
		if end > 0 {
			return text[:end]
		}
		if len(longest) == len(text) { // one paragraph, which is better sent whole when there is room
			return text
		}
	}
	return longest
}

// prefix returns as much of a text as has the given size, and never parts a letter from its accent if it can help it.
func prefix(text string, size int) string {
	letter := 0
	for i, r := range text {
		if !unicode.Is(unicode.Mark, r) && !unicode.Is(unicode.Join_Control, r) || letter == 0 {
			letter = i
		}
		size -= utf16.RuneLen(r)
		if size < 0 {
			return text[:letter]
		}
	}
	return text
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
