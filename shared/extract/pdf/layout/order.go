package layout

import (
	"cmp"
	"math"
	"slices"
	"unicode"
)

// maxPitch is the furthest that a paragraph's next line can be, in ems: double spacing, and a little.
const maxPitch = 2.6

// readingOrder arranges a page's lines. The order in which they are drawn is nearly always right, so it is kept unless
// the tags give another, or it goes back and forth between columns.
func readingOrder(lines []*line) []*line {
	all := ladderOf(lines)
	for _, l := range lines {
		next := all.after(l, 0.4)
		if next != nil {
			l.beside, next.beside = true, true
		}
	}
	return pullUp(untangle(inTagOrder(lines)), all)
}

// inTagOrder follows the tags, unless they cover little of the page or break up more sentences than the drawing does.
func inTagOrder(lines []*line) []*line {
	firstTagged := slices.IndexFunc(lines, func(l *line) bool { return l.tag.Order != 0 })
	tagged := 0
	for _, l := range lines {
		if l.tag.Order != 0 {
			tagged++
		}
	}
	if tagged*3 < len(lines)*2 || tagged == 0 {
		return lines
	}
	order := func(l *line) int32 { return cmp.Or(l.tag.Order, math.MaxInt32) }
	sorted := slices.Clone(lines)
	slices.SortStableFunc(sorted[firstTagged:], func(a, b *line) int { return cmp.Compare(order(a), order(b)) })
	if fluency(sorted) < fluency(lines) {
		return lines
	}
	return sorted
}

// fluency counts the lines that go on with the sentence of the line before, just under it.
func fluency(lines []*line) int {
	count := 0
	for i := 1; i < len(lines); i++ {
		if carriesOn(lines[i-1], lines[i]) && justUnder(lines[i-1], lines[i]) {
			count++
		}
	}
	return count
}

func justUnder(a, b *line) bool {
	drop := a.baseline - b.baseline
	return overlap(a, b) && drop > 0.5*a.size && drop < maxPitch*a.size
}

// untangle finds columns of prose that are drawn a row at a time, and puts one after the other. A table stays in rows.
func untangle(lines []*line) []*line {
	for start, done := 0, 0; start+1 < len(lines); start++ {
		gutter, found := gutterBetween(lines[start], lines[start+1])
		if !found {
			continue
		}
		from, to := start, start+2
		for to < len(lines) && descends(lines[to-1], lines[to]) && gutter.admits(lines[to]) {
			to++
		}
		for from > done && descends(lines[from-1], lines[from]) && gutter.admits(lines[from-1]) {
			from--
		}
		to = from + withoutFoot(lines[from:to])
		var left, right []*line
		for _, l := range lines[from:to] {
			if l.right <= gutter.left {
				left = append(left, l)
			} else {
				right = append(right, l)
			}
		}
		if interrupted(left, lines[from:to]) || interrupted(right, lines[from:to]) {
			copy(lines[from:], slices.Concat(untangle(left), untangle(right)))
			start, done = max(start, to-1), to
		} else if to-start > maxNeighbours {
			start = to - maxNeighbours/2 // a long table is not examined again from each of its cells
		}
	}
	return lines
}

// A gutter is the clear strip between two columns.
type gutter struct{ left, right float32 }

func gutterBetween(a, b *line) (gutter, bool) {
	g := gutter{min(a.right, b.right), max(a.left, b.left)}
	return g, a.angle == b.angle && g.left < g.right && abs(a.baseline-b.baseline) < 1.5*a.size
}

// admits reports whether l leaves some of the gutter clear, and narrows the gutter to that.
func (g *gutter) admits(l *line) bool {
	narrowed := *g
	if g.right-l.right > l.left-g.left {
		narrowed.left = max(g.left, l.right)
	} else {
		narrowed.right = min(g.right, l.left)
	}
	if narrowed.right-narrowed.left < 0.3*l.size {
		return false
	}
	*g = narrowed
	return true
}

func descends(a, b *line) bool {
	return a.angle == b.angle && b.baseline < a.baseline+0.9*a.size && a.baseline-b.baseline < 5*a.size
}

// withoutFoot returns how many of the lines are left without a last row that stands well apart, as a footer does.
func withoutFoot(lines []*line) int {
	n := len(lines) - 1
	for n > 0 && level(lines[n-1], lines[n]) {
		n--
	}
	if n > 1 && lines[n-1].baseline-lines[n].baseline > maxPitch*lines[n].size {
		return n
	}
	return len(lines)
}

// interrupted reports whether the lines of one side are prose that the other side keeps breaking into.
func interrupted(side, zone []*line) bool {
	position := make(map[*line]int, len(zone))
	for i, l := range zone {
		position[l] = i
	}
	breaks, midSentence := 0, 0
	for i, a := range side {
		n := slices.IndexFunc(side[i+1:min(len(side), i+8)], func(b *line) bool { return overlap(a, b) }) + 1
		if n == 0 || position[side[i+n]]-position[a] == n {
			continue
		}
		breaks++
		b := side[i+n]
		if a.words() >= 3 && justUnder(a, b) && (carriesOn(a, b) || a.dangles()) {
			midSentence++
		}
	}
	return midSentence >= 3 && midSentence*2 > breaks
}

// pullUp moves a line to just after the line above it, if it goes on with that line's sentence but is drawn elsewhere.
// That mends the cells of a table that is drawn a row of lines at a time.
func pullUp(lines []*line, all ladder) []*line {
	next, pulled := map[*line]*line{}, map[*line]bool{}
	for i, a := range lines {
		b := all.below(a, maxPitch)
		if b == nil || pulled[b] {
			continue
		}
		inPlace := i+1 < len(lines) && lines[i+1] == b
		if inPlace || wrapsTo(a, b, all) {
			next[a], pulled[b] = b, true
		}
	}
	ordered := make([]*line, 0, len(lines))
	for _, l := range lines {
		for ; l != nil && (!pulled[l] || (len(ordered) > 0 && next[ordered[len(ordered)-1]] == l)); l = next[l] {
			ordered = append(ordered, l)
		}
	}
	return ordered
}

// wrapsTo reports whether b, the line under a, is plainly the next of its cell or paragraph.
func wrapsTo(a, b *line, all ladder) bool {
	aligned := abs(a.left-b.left) < 2*a.size || abs(a.left+a.right-b.left-b.right) < a.size
	if !aligned || !sameSize(a, b) || b.opens || a.closes || a.tag.Cell != b.tag.Cell || wouldFit(b, b.right-a.right) {
		return false
	}
	tight := a.baseline-b.baseline < 1.45*a.size
	startsRow := func(l *line) bool { // as a cell that begins with a capital beside b does
		return l != b && level(l, b) && !unicode.IsLower(l.first())
	}
	newRow := slices.ContainsFunc(all.between(b.baseline+b.size, b.baseline-b.size), startsRow)
	return (a.dangles() && a.words() > 1 && (tight || !newRow)) || (carriesOn(a, b) && tight && (a.words() >= 4 || (!newRow && a.words() == 3)))
}
