package layout

import (
	"regexp"
	"strconv"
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
		if !isLabel(l.text) && !isDigits(l.text, 2) {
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
		case c.sign != "§" && (items[c] > 1 || (afterEnd && c.sign == "o")):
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

// withoutLineNumbers drops the numbers in a margin: a column of them that rises evenly, beside sentences that run on.
func withoutLineNumbers(lines []*line) []*line {
	all, gone := ladderOf(lines), map[*line]bool{}
	var columns [][]*line
	for _, l := range all {
		if !isDigits(l.text, 5) {
			continue
		}
		i := 0
		for i < len(columns) && !overlap(columns[i][len(columns[i])-1], l) {
			i++
		}
		switch {
		case i < len(columns):
			columns[i] = append(columns[i], l)
		case i < maxNeighbours:
			columns = append(columns, []*line{l})
		}
	}
	for _, column := range columns {
		for _, run := range risingRuns(column) {
			if !numbersProse(run, all) {
				continue
			}
			for _, l := range run {
				gone[l] = true
			}
		}
	}
	return without(lines, gone)
}

// risingRuns returns the runs of a column that count in ones, fives or tens.
func risingRuns(column []*line) [][]*line {
	value := func(i int) int {
		n, _ := strconv.Atoi(column[i].text) // it is all digits
		return n
	}
	var runs [][]*line
	for start := 0; start+1 < len(column); {
		step, end := value(start+1)-value(start), start+1
		for (step == 1 || step == 5 || step == 10) && end < len(column) && value(end)-value(end-1) == step {
			end++
		}
		if end-start >= 3 || (end-start == 2 && step == 5 && value(start)%5 == 0) {
			runs = append(runs, column[start:end])
		}
		start = end
	}
	return runs
}

// numbersProse reports whether a third of the numbers stand beside the middle of a sentence. Those of a list, a table or
// a table of contents stand beside beginnings.
func numbersProse(numbers []*line, all ladder) bool {
	worded, midSentence := 0, 0
	for _, n := range numbers {
		var nearest *line
		distance := func(l *line) float32 { return max(l.left-n.right, n.left-l.right) }
		for _, l := range all.between(n.baseline+n.size, n.baseline-n.size) {
			if l.words() >= 3 && (nearest == nil || distance(l) < distance(nearest)) {
				nearest = l
			}
		}
		if nearest == nil {
			continue
		}
		worded++
		if unicode.IsLower(nearest.first()) || nearest.dangles() {
			midSentence++
		}
	}
	return midSentence >= min(2, len(numbers)-1) && midSentence*3 >= worded
}
