package layout

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tidegate/shared/check"
	"tidegate/shared/english"
	"tidegate/shared/extract/text"
)

var (
	footnoteMark = regexp.MustCompile(`^[\[(]?(\d{1,3}|[*†‡§¶∗]+|[a-z]|[ivx]{2,5})([,–-](\d{1,3}|[*†‡§¶∗]+|[a-z]))*[\]),]?$`)
	// units are what a raised number is a power of, besides a single letter.
	units       = text.SetOf("mm cm dm km ft yd mi")
	raisedDigit = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")
)

// footnoteMarks is the set of those on a page.
type footnoteMarks map[string]bool

// remove drops the marks that are raised above a line of the given style, and reports whether the line
// began with one. A number's power is written in raised digits, so that 10³ is not 103; 3rd and m2 stay as they are.
func (m footnoteMarks) remove(glyphs []Glyph, main Style) (kept []Glyph, beganWithMark bool) {
	isRaised := func(g *Glyph) bool { return g.Size < 0.9*main.Size && g.Baseline > main.Baseline+0.15*main.Size }
	for i := 0; i < len(glyphs); i++ {
		end := i
		for end < len(glyphs) && isRaised(&glyphs[end]) {
			end++
		}
		if end == i {
			continue
		}
		raised, base := letters(glyphs[i:end]), wordBefore(glyphs, i)
		switch {
		case raised == "TM" || raised == "SM":
			glyphs[i].Rune = map[string]rune{"TM": '™', "SM": '℠'}[raised]
			glyphs = slices.Delete(glyphs, i+1, end)
		case strings.TrimRight(base, digits) != base && !year.MatchString(base):
			raiseDigits(glyphs[i:end])
			i = end
		case endsWithUnit(base), !footnoteMark.MatchString(raised):
			i = end
		default:
			if end < len(glyphs) && unicode.IsLetter(glyphs[end].Rune) {
				glyphs[end].Space = Typed
			}
			m[raised] = true
			glyphs, beganWithMark = slices.Delete(glyphs, i, end), beganWithMark || i == 0
		}
	}
	return glyphs, beganWithMark
}

// noteStart matches the start of a footnote whose own mark is not raised.
var noteStart = regexp.MustCompile(`^(\d{1,3}|[*†‡]+) ?\p{Lu}`)

// openNotes makes each such footnote begin a paragraph, and parts it from its mark.
func (m footnoteMarks) openNotes(lines []*line) {
	if len(m) == 0 {
		return
	}
	for i, l := range lines {
		start := noteStart.FindStringSubmatch(l.text)
		if start != nil && m[start[1]] && !l.opens && (i == 0 || !lines[i-1].dangles()) {
			l.text, l.opens = start[1]+" "+strings.TrimSpace(l.text[len(start[1]):]), true
		}
	}
}

// wordBefore returns the end of the word that glyphs[i] is attached to.
func wordBefore(glyphs []Glyph, i int) string {
	start := i
	for start > 0 && i-start < 8 && glyphs[start].Space == NoSpace {
		start--
	}
	return letters(glyphs[start:i])
}

var year = regexp.MustCompile(`^\(?(19|20)\d\d$`)

func endsWithUnit(word string) bool {
	unit := word[strings.LastIndexFunc(word, func(r rune) bool { return r < unicode.MaxASCII && !unicode.IsLetter(r) })+1:]
	return units[unit] || (len([]rune(unit)) == 1 && unicode.IsLetter([]rune(unit)[0]))
}

func raiseDigits(glyphs []Glyph) {
	for i := range glyphs {
		g := &glyphs[i]
		switch {
		case g.Rune >= '0' && g.Rune <= '9':
			g.Rune = raisedDigit[g.Rune-'0']
		case g.Rune == '-' || g.Rune == '−':
			g.Rune = '⁻'
		}
	}
}

// leader matches the dots that lead the eye to a page number or a price, or that leave room for an answer. Fewer dots,
// or a rule, count only before a number that ends the line.
var leader = regexp.MustCompile(` ?(?:(?:[.·․] ?){5,}|(?:… ?){2,}[. ]*)| ?(?:[._·…-] ?){4,}(\d{1,4})$`)

// splitAtLeaders makes a paragraph of what is on each side of a leader. One inside a sentence is an omission.
func splitAtLeaders(l *line) []*line {
	if strings.Count(l.text, ".")+strings.Count(l.text, "_")+strings.Count(l.text, "-") < 4 && !strings.ContainsAny(l.text, "…·․") {
		return []*line{l}
	}
	var lines []*line
	add := func(words string) {
		part := *l
		part.text = strings.TrimSpace(words)
		if len(lines) > 0 {
			part.left, part.opens, part.closes = max(l.left, l.right-l.size*float32(len(part.text))/2), true, true
		}
		if part.text != "" {
			lines = append(lines, &part)
		}
	}
	var words strings.Builder
	from := 0
	for _, at := range leader.FindAllStringSubmatchIndex(l.text, -1) {
		words.WriteString(l.text[from:at[0]])
		from = at[1]
		if at[2] >= 0 {
			from = at[2]
		}
		rest := line{text: l.text[from:]}
		next := rest.first()
		switch {
		case next == ',':
			words.WriteString(" " + check.Omitted)
		case unicode.IsLower(next) && !romanNumber.MatchString(rest.text):
			words.WriteString(" " + check.Omitted + " ")
		default:
			l.closes = true
			add(words.String())
			words.Reset()
		}
	}
	add(words.String() + l.text[from:])
	return lines
}

// dropCapScale is how many times larger than its text a drop cap is, at least.
const dropCapScale = 1.7

// joinDropCaps gives each large initial back to the first of the lines that stand beside it.
func joinDropCaps(lines []*line) []*line {
	all, gone := ladderOf(lines), map[*line]bool{}
	for _, initial := range lines {
		letter := strings.TrimLeft(initial.text, `"“‘'`)
		if len([]rune(letter)) != 1 || !unicode.IsUpper(initial.last()) {
			continue
		}
		var beside []*line
		for _, l := range all.between(initial.baseline+0.75*initial.size, initial.baseline-0.1*initial.size) {
			if initial.size >= dropCapScale*l.size && l.angle == initial.angle && l.left > initial.left && abs(l.left-initial.right) < 1.5*l.size {
				beside = append(beside, l)
			}
		}
		if len(beside) == 0 {
			continue
		}
		joint, ok := afterInitial(letter, beside)
		if ok {
			first := beside[0]
			first.text, first.left, first.opens = initial.text+joint+first.text, initial.left, true
			gone[initial] = true
		}
	}
	return without(lines, gone)
}

// afterInitial returns what stands between a large letter and the first line beside it, if the letter begins that line.
func afterInitial(letter string, beside []*line) (joint string, begins bool) {
	first := beside[0]
	rest := strings.ToLower(first.text[:len(first.text)-len(strings.TrimLeftFunc(first.text, unicode.IsLetter))])
	joined := english.Known(letter + rest)
	setOff := len(beside) > 1 && first.left > beside[1].left+0.15*first.size
	switch {
	case strings.Contains("AIO", letter) && len(rest) > 1 && isWord(rest, deskWord) && (setOff || !isWord(strings.ToLower(letter)+rest, commonWord)):
		return " ", !unicode.IsUpper(first.first()) || len(beside) > 1
	case unicode.IsUpper(first.first()): // small capitals go on with the word; an index's letter does not
		return "", joined && strings.HasPrefix(first.text, strings.ToUpper(rest))
	}
	return "", true
}
