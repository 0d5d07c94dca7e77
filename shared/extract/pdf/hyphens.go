package pdf

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"tidegate/shared/extract/text"
)

// lineEndHyphen is what PDFium gives for a hyphen and the line break after it, in "organi-sation" and "well-known" alike.
const lineEndHyphen = '\x02'

// Words that usually keep their hyphen in an English compound, and endings that never take one.
var (
	compoundStarts = text.SetOf(`all cross full half high ill long low non self short well
		twenty thirty forty fifty sixty seventy eighty ninety`)
	compoundEnds = text.SetOf(`based class date driven facing free friendly funded known led level making old owned party
		quality related risk scale specific term time up`)
	endings = text.SetOf(`able age ed en ening ens er est ing ish ishly ity less ly ness s
		cut cuts hand land lands light lighted lighting lights sense way ways fall list listed word words road roads`)
)

// mendHyphens decides, for each hyphen at the end of a line, whether it is part of the word.
func mendHyphens(text string) string {
	if !strings.ContainsRune(text, lineEndHyphen) {
		return text
	}
	pieces := strings.Split(strings.NewReplacer("-\x02", "\x02", "\u2010\x02", "\x02", "\u00AD\x02", "").Replace(text), string(lineEndHyphen))
	outsideWord := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) && r != '-' && r != lineEndHyphen }
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), outsideWord) {
		words[word] = true
	}
	var mended strings.Builder
	for i, piece := range pieces {
		if i > 0 {
			previous := pieces[i-1]
			left := previous[len(strings.TrimRightFunc(previous, func(r rune) bool { return !outsideWord(r) })):]
			right := piece[:len(piece)-len(strings.TrimLeftFunc(piece, func(r rune) bool { return !outsideWord(r) }))]
			if isCompound(left, right, words) {
				mended.WriteByte('-')
			}
		}
		mended.WriteString(piece)
	}
	return mended.String()
}

// isCompound weighs the evidence, strongest first. words holds the document's own words, in lower case.
func isCompound(left, right string, words map[string]bool) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	next, _ := utf8.DecodeRuneInString(right)
	caseChanges := unicode.IsUpper(last) != unicode.IsUpper(next) // "anti-Semitism", "UK-wide"
	left, right = strings.ToLower(left), strings.ToLower(right)
	switch {
	case left == "", right == "", words[left+"-"+right]:
		return true
	case words[left+right]:
		return false
	case caseChanges, len(left) == 1:
		return true
	case endings[right]:
		return false
	case strings.Contains(left+right, "-"): // typesetters break "up-to-date" only at its hyphens
		return true
	}
	const long = 4 // shorter words are also syllables, as in "be-cause" and "up-date"
	return compoundStarts[left] || (len(left) >= long && (compoundEnds[right] || (len(right) >= long && words[left] && words[right])))
}
