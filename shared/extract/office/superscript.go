package office

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"tidegate/shared/extract/text"
)

var (
	// numberedMark matches 3, 3,4, 3–7, [3], 3) and 3,a*. letteredMark matches a, a,b, (a), iv and a,3.
	numberedMark = regexp.MustCompile(`^[\[(]?\d{1,3}[a-z]?(\s?[,;–-]\s?(\d{1,3}[a-z]?|[a-z]))*[\])]?[,*†‡]*$`)
	letteredMark = regexp.MustCompile(`^[\[(]?([a-z]|[ivx]{2,4})(\s?[,;–-]\s?(\d{1,3}|[a-z]))*[\])]?[,*†‡]*$`)
	// beginsWord tells the note "1See above" from the isotope "14C".
	beginsWord = regexp.MustCompile(`^\pL\p{Ll}`)

	// powered holds the units and functions that take a power, as in km2. Any single letter may too.
	powered      = text.SetOf("mm cm dm km nm μm µm ft yd mi ms sec mc sin cos tan")
	raisedDigits = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")
)

// superscript returns what to write for raised text, given the text on either side. A footnote's mark that was typed by
// hand is left out, as Word's own are. The rest, such as the end of "3rd", stays part of its word.
func superscript(before []byte, raised string, after []byte) string {
	mark := strings.TrimRightFunc(raised, unicode.IsSpace)
	space := raised[len(mark):]
	numbered := numberedMark.MatchString(mark)
	last, _ := utf8.DecodeLastRune(before)
	next, _ := utf8.DecodeRune(after)

	switch {
	case mark == "TM":
		return "™" + space
	case mark == "SM":
		return "℠" + space
	case !numbered && !letteredMark.MatchString(mark):
		return raised
	case len(before) == 0 || unicode.IsSpace(last): // the mark at the head of the note itself
		if beginsWord.Match(after) {
			return raised + " "
		}
		return raised
	case unicode.IsDigit(last) && numbered: // a power or a mark: either way, 10⁶ is not 106
		return raisedDigits.Replace(raised)
	case belongsToWord(lastWord(before), numbered):
		return raised
	case unicode.IsLetter(next) || unicode.IsDigit(next):
		return " "
	default:
		return space
	}
}

// belongsToWord reports whether what looks like a mark is a power, as in m2, or ends a short form, as in Dr, 1o and XIXe.
func belongsToWord(word string, numbered bool) bool {
	if numbered {
		return utf8.RuneCountInString(word) == 1 || powered[word]
	}
	return word != "" && (utf8.RuneCountInString(word) == 1 || strings.Trim(word, "IVX") == "")
}

// lastWord returns the letters that text ends with or, if it ends with a digit, that digit.
func lastWord(before []byte) string {
	end := before[max(0, len(before)-16):] // no longer word takes a power
	last, _ := utf8.DecodeLastRune(end)
	if unicode.IsDigit(last) {
		return string(last)
	}
	return string(end[len(bytes.TrimRightFunc(end, unicode.IsLetter)):])
}
