package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"tidegate/shared/english"
	"tidegate/shared/extract/text"
)

const (
	softHyphen  = '\u00AD'
	hyphenRunes = "-\u2010" + string(softHyphen)
)

// Two sizes of dictionary.
const (
	commonWord english.Rarity = 35
	deskWord   english.Rarity = 60
)

// isWord reports whether a word, in lower case, is in a dictionary of the given size other than as a name.
func isWord(word string, size english.Rarity) bool {
	entry := english.Lookup(word)
	rarity := entry.British.Min(entry.American)
	return rarity != 0 && rarity <= size
}

var (
	// prefixes begin compounds without being words.
	prefixes = text.SetOf("anti bi co cyber de eco ex inter intra macro micro mid multi neo non post pre pro re semi sub un")
	// shortWords are the two-letter words that make compounds. Others are more often syllables.
	shortWords = text.SetOf("by go in of on no to up")
	// endings are words too, but take no hyphen.
	endings = text.SetOf("able age ally ant ate ful ism less ness ship ward wise")
	// conjunctions follow a hyphen that waits for a later word, as in "pre- and post-war".
	conjunctions = text.SetOf("and or")
)

// hyphens decides whether a hyphen at the end of a line is part of the word, as in "well-known", or not, as in
// "organi-sation".
type hyphens struct {
	// words holds the document's own words, in lower case.
	words map[string]bool
	// breaksWords is set if the document plainly has hyphens of the second kind. Many programs never add one.
	breaksWords bool
}

func newHyphens(paragraphs []*paragraph) hyphens {
	h := hyphens{words: map[string]bool{}}
	needed := false
	for _, p := range paragraphs {
		for i, l := range p.lines[:len(p.lines)-1] {
			if l.hyphenated() {
				left, right := halves(p.lines, i)
				left, right = strings.ToLower(left), strings.ToLower(right)
				needed, h.breaksWords = true, h.breaksWords || (english.Known(left+right) && !areWords(left, right))
			}
		}
	}
	if !needed {
		return h
	}
	for _, p := range paragraphs {
		for i, l := range p.lines {
			rest := l.text
			if i > 0 && p.lines[i-1].hyphenated() {
				rest = strings.TrimLeftFunc(rest, inWord)
			}
			for word := range strings.FieldsFuncSeq(strings.ToLower(rest), func(r rune) bool { return !inWord(r) }) {
				h.words[word] = true
			}
		}
	}
	return h
}

func inWord(r rune) bool { return unicode.IsLetter(r) || r == '-' || unicode.IsMark(r) }

// halves returns what stands before and after the hyphen that ends lines[i].
func halves(lines []*line, i int) (left, right string) {
	before, after := strings.TrimRight(lines[i].text, hyphenRunes), lines[i+1].text
	left = before[len(strings.TrimRightFunc(before, inWord)):]
	right = after[:len(after)-len(strings.TrimLeftFunc(after, inWord))]
	return left, strings.TrimRight(right, "-")
}

// wrapped returns the text of a paragraph's line, with what joins it to the next.
func (h hyphens) wrapped(lines []*line, i int) string {
	l := lines[i]
	if i == len(lines)-1 {
		return l.text
	}
	stem := strings.TrimRight(l.text, hyphenRunes)
	switch {
	case l.hyphenated() && l.last() != softHyphen:
		left, right := halves(lines, i)
		return stem + h.joint(left, right, isAddress(stem[strings.LastIndexByte(stem, ' ')+1:]))
	case stem != l.text && stem != "" && !strings.HasSuffix(stem, " "), unspaced(l.last()) && unspaced(lines[i+1].first()):
		return l.text
	}
	return l.text + " "
}

func isAddress(word string) bool {
	return strings.Contains(word, "://") || strings.Contains(word, "www.") || strings.Contains(word, "@")
}

// joint returns what belongs between the halves. It weighs the evidence, strongest first.
func (h hyphens) joint(left, right string, inAddress bool) string {
	last, _ := utf8.DecodeLastRuneInString(left)
	next, _ := utf8.DecodeRuneInString(right)
	caseChanges := unicode.IsUpper(last) != unicode.IsUpper(next) // "anti-Semitism", "UK-wide"
	left, right = strings.ToLower(left), strings.ToLower(right)
	switch {
	case inAddress, right == "", h.words[left+"-"+right]:
		return "-"
	case h.words[left+right]:
		return ""
	case conjunctions[right] && !english.Known(left+right) && (prefixes[left] || isWord(left, deskWord)):
		return "- "
	case caseChanges, len(left) == 1:
		return "-"
	}
	inCompound := strings.Contains(left+right, "-")
	left = left[strings.LastIndexByte(left, '-')+1:]
	right, _, _ = strings.Cut(right, "-")
	if h.isCompound(left, right, inCompound) {
		return "-"
	}
	return ""
}

func (h hyphens) isCompound(left, right string, inLongerCompound bool) bool {
	switch {
	case endings[right]:
		return false
	case inLongerCompound: // typesetters seldom break "up-to-date" but at its hyphens
		return areWords(left, right) || !isWord(left+right, deskWord)
	case !areWords(left, right):
		// A name or a term of the document's own makes compounds too.
		isTerm := func(half string) bool { return len(half) > 3 && (h.words[half] || english.Known(half)) }
		unbroken := !h.breaksWords && len(left) > 2 && len(right) > 3 && isWord(right, commonWord)
		return !english.Known(left+right) && (unbroken || (isTerm(left) && isTerm(right) && (isWord(left, deskWord) || isWord(right, deskWord))))
	case !english.Known(left + right):
		return true
	case left == "non": // the dictionary has hundreds of these in one word, which most writers hyphenate
		return right != "sense"
	case h.breaksWords:
		return !isWord(left+right, deskWord) && !prefixes[left]
	}
	return !isWord(left+right, commonWord)
}

// areWords reports whether the halves could be the parts of a compound.
func areWords(left, right string) bool {
	isPart := func(half string) bool { return shortWords[half] || (len(half) > 2 && isWord(half, deskWord)) }
	return (prefixes[left] || isPart(left)) && isPart(right) && !endings[right]
}
