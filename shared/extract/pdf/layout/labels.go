package layout

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	digits  = "0123456789"
	bullets = "•‣⁃⦁♦→⇒☐"
	// doubtfulBullets may also begin a line of a sentence. Word's second level is the letter o.
	doubtfulBullets = "o-–—−*·∙§>"
)

var (
	// number matches the number of an item or a heading.
	number      = regexp.MustCompile(`^(\(?(\d{1,3}(\.\d{1,3})*|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})[.)]|(\d{1,3}|[A-Z])(\.\d{1,3})+)$`)
	romanNumber = regexp.MustCompile(`^(x{0,3}(ix|iv|v?i{1,3}|v)|x{1,3})$`)
)

// shapes are Unicode's geometric shapes, dingbats and further arrows.
var shapes = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x25A0, Hi: 0x25FF, Stride: 1}, {Lo: 0x2701, Hi: 0x2757, Stride: 1}, {Lo: 0x2794, Hi: 0x27BF, Stride: 1}, {Lo: 0x2B00, Hi: 0x2BFF, Stride: 1},
}}

// isBullet counts every private-use character, as Word's bullets are.
func isBullet(r rune) bool {
	return r > unicode.MaxLatin1 && (strings.ContainsRune(bullets, r) || unicode.In(r, shapes, unicode.Co))
}

func isSign(word string) bool {
	r, size := utf8.DecodeRuneInString(word)
	return size == len(word) && (isBullet(r) || strings.ContainsRune(doubtfulBullets, r))
}

// isLabel reports whether word could be the bullet or the number of an item.
func isLabel(word string) bool { return len(word) < 16 && (isSign(word) || number.MatchString(word)) }

// joinLabels makes each item of a list begin a paragraph. Its number stays with it, and its bullet is dropped, being no
// part of the text in any other format.
func joinLabels(lines []*line) []*line {
	all, gone := ladderOf(lines), map[*line]bool{}
	for i, l := range lines {
		if !isLabel(l.text) && !isDigits(l.text, 3) {
			continue
		}
		item := all.after(l, 0.4)
		drawnNext := i+1 < len(lines) && lines[i+1] == item
		switch {
		case item == nil, item.left-l.right > stretchedGap*item.size, unicode.IsDigit(item.first()) && !isSign(l.text):
			gone[l] = isSign(l.text) && isBullet(l.first())
		case isSign(l.text): // one that is far off may be a tick in the cell before
			item.opens, gone[l] = item.opens || item.left-l.right < wideGap*item.size || (drawnNext && level(l, item)), true
		case drawnNext && (l.tag.Cell == 0 || l.tag.Cell == item.tag.Cell):
			item.text, item.left, item.opens, gone[l] = l.text+" "+item.text, l.left, true, true
		}
	}
	lines = without(lines, gone)
	markItems(lines)
	return lines
}

// markItems finds the labels that are set as part of their line.
func markItems(lines []*line) {
	type column struct {
		sign string // empty for numbers
		left int
	}
	columnOf := func(l *line) (column, bool) {
		label, _, more := strings.Cut(l.text, " ")
		if isSign(label) {
			return column{label, round(l.left)}, more
		}
		return column{"", round(l.left)}, more && isLabel(label)
	}
	items := map[column]int{}
	for _, l := range lines {
		c, labelled := columnOf(l)
		if labelled {
			items[c]++
		}
	}
	for i, l := range lines {
		c, labelled := columnOf(l)
		// A sentence can wrap just before a dash or a number, but hardly does so twice, or after "and".
		afterEnd := i == 0 || lines[i-1].endsSentence() || lines[i-1].last() == ';'
		switch {
		case isBullet(l.first()) && strings.TrimLeftFunc(l.text, isBullet) != "":
			l.text, l.opens = strings.TrimSpace(strings.TrimLeftFunc(l.text, isBullet)), true
		case !labelled:
		case c.sign == "":
			l.opens = l.opens || (afterEnd && i > 0 && items[c] > 1) || (items[c] > 1 && !afterEnd && listedNear(lines, i))
		case c.sign != "§" && (items[c] > 1 || (c.sign == "o" && (afterEnd || l.left > lines[i-1].left+l.size))):
			l.text, l.opens = l.text[len(c.sign)+1:], true
		}
	}
}

// listedNear reports whether the label of lines[i] follows that of a line shortly before it, as "(b)" follows "(a)".
func listedNear(lines []*line, i int) bool {
	label, _, _ := strings.Cut(lines[i].text, " ")
	for _, other := range lines[max(0, i-8):min(len(lines), i+8)] {
		neighbour, _, _ := strings.Cut(other.text, " ")
		if abs(other.left-lines[i].left) < other.size && isLabel(neighbour) && (precedes(neighbour, label) || precedes(label, neighbour)) {
			return true
		}
	}
	return false
}

// precedes reports whether b is a with one character advanced, or with one more i.
func precedes(a, b string) bool {
	i := 0
	for i < min(len(a), len(b)) && a[i] == b[i] {
		i++
	}
	return i < min(len(a), len(b)) && ((a[i]+1 == b[i] && a[i+1:] == b[i+1:]) || (b[i] == 'i' && a[i:] == b[i+1:]))
}

func isDigits(s string, most int) bool {
	return s != "" && len(s) <= most && strings.Trim(s, digits) == ""
}
