package pdf

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A line is one printed line of a PDF, which records no paragraphs. Distances are in points, and y grows upwards.
type line struct {
	text                        string
	left, right, bottom, height float32
}

// withoutPageNumber drops a number that stands apart at the top or the foot of a page, where it would split a sentence.
func withoutPageNumber(page []line) []line {
	isNumber := func(l, neighbour line) bool {
		apart := max(l.bottom-neighbour.bottom, neighbour.bottom-l.bottom) > 1.5*l.height
		return apart && len(l.text) <= 4 && strings.Trim(l.text, "0123456789") == ""
	}
	switch n := len(page); {
	case n > 1 && isNumber(page[n-1], page[n-2]):
		return page[:n-1]
	case n > 1 && isNumber(page[0], page[1]):
		return page[1:]
	}
	return page
}

// reflow joins lines into paragraphs, so that the text does not depend on where they were wrapped.
func reflow(lines []line) string {
	var text strings.Builder
	pitch := usualPitch(lines)
	for start := 0; start < len(lines); {
		// A block is a run of evenly spaced lines of one size. Its longest line shows where the margin is.
		end, margin := start+1, lines[start].right
		for ; end < len(lines) && follows(lines[end-1], lines[end], pitch); end++ {
			margin = max(margin, lines[end].right)
		}
		for i := start; i < end; i++ {
			text.WriteString(withoutBullet(lines[i].text))
			if i+1 < len(lines) {
				text.WriteString(joint(lines[i], lines[i+1], i+1 < end, margin))
			}
		}
		start = end
	}
	return text.String()
}

// usualPitch is the distance from one line of a paragraph to the next, in line heights. It is learnt from the lines
// that plainly carry on a sentence.
func usualPitch(lines []line) float32 {
	var pitches []float32
	for i := 1; i < len(lines); i++ {
		if a, b := lines[i-1], lines[i]; carriesOn(a, b) && a.bottom > b.bottom && a.height > 0 {
			pitches = append(pitches, (a.bottom-b.bottom)/a.height)
		}
	}
	if len(pitches) == 0 {
		return 1.3
	}
	slices.Sort(pitches)
	return pitches[(len(pitches)-1)/2]
}

func sameSize(a, b line) bool { return max(a.height, b.height) <= 1.15*min(a.height, b.height) }

func follows(a, b line, pitch float32) bool {
	drop := a.bottom - b.bottom
	return sameSize(a, b) && drop > 0 && drop <= 1.2*pitch*a.height
}

// carriesOn reports whether b plainly continues a sentence of a, even in another column or on another page.
func carriesOn(a, b line) bool {
	last, _ := utf8.DecodeLastRuneInString(a.text)
	next, _ := utf8.DecodeRuneInString(b.text)
	return sameSize(a, b) && unicode.IsLower(next) && !strings.ContainsRune(".!?:", last)
}

// joint is what goes between line a and the next line, b.
func joint(a, b line, sameBlock bool, margin float32) string {
	last, size := utf8.DecodeLastRuneInString(a.text)
	before, _ := utf8.DecodeLastRuneInString(a.text[:len(a.text)-size])
	next, _ := utf8.DecodeRuneInString(b.text)
	wrapped := carriesOn(a, b) || (sameBlock && !wouldFit(b, margin-a.right))
	switch {
	case last == lineEndHyphen:
		return ""
	case !wrapped, withoutBullet(b.text) != b.text:
		return "\n\n"
	case isHyphen(last) && unicode.IsLetter(before) && unicode.IsLetter(next):
		return string(lineEndHyphen) // PDFium marks these itself, except at the end of a page
	case isHyphen(last) && !unicode.IsSpace(before), unspaced(last) && unspaced(next):
		return ""
	}
	return " "
}

// wouldFit reports whether the first word of l would easily have fitted in room, so that no wrapping put it there.
func wouldFit(l line, room float32) bool {
	word := l.text
	if end := strings.IndexFunc(word, func(r rune) bool { return unicode.IsSpace(r) || unspaced(r) }); end >= 0 {
		word = word[:end]
	}
	perCharacter := (l.right - l.left) / float32(utf8.RuneCountInString(l.text))
	return room > 1.3*perCharacter*float32(utf8.RuneCountInString(word)+2)
}

func isHyphen(r rune) bool { return r == '-' || r == '\u2010' || r == '\u00AD' }

// unspaced reports whether r belongs to a script that puts no spaces between words.
func unspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) || strings.ContainsRune("、。，ー", r)
}

// withoutBullet drops a list's bullet, which is no part of the text in any other format.
func withoutBullet(text string) string {
	return strings.TrimLeft(text, "•◦‣⁃▪■●○\uF0A7\uF0B7") // the last two are Word's, from its symbol fonts
}
