package layout

import (
	"slices"
	"unicode"
)

// The widths of a gap in a row.
const (
	// cellGap may part two cells or columns, if other rows line up with it.
	cellGap = 0.7
	// wideGap does so alone.
	wideGap = 2
	// stretchedGap does so even in a justified line, whose spaces are all wide.
	stretchedGap = 4
)

// splitCells cuts rows where they pass from one cell or column to the next.
func splitCells(glyphRows [][]Glyph) [][]Glyph {
	rows, edges := make([]row, len(glyphRows)), edges{}
	for i, glyphs := range glyphRows {
		rows[i] = rowOf(glyphs)
		edges.add(rows[i])
	}
	var cells [][]Glyph
	for i, r := range rows {
		start := 0
		for n := 1; n < len(r.words); n++ {
			if edges.begins(r, n, rows[max(0, i-2):min(len(rows), i+3)]) {
				cells, start = append(cells, r.glyphs[start:r.words[n].start]), r.words[n].start
			}
		}
		cells = append(cells, r.glyphs[start:])
	}
	return cells
}

type row struct {
	glyphs []Glyph
	words  []word
}

type word struct {
	start       int // in its row's glyphs
	left, right float32
	gap         float32 // before it, in ems
	// end is the right of the last word before the next gap that might part two cells.
	end float32
}

func rowOf(glyphs []Glyph) row {
	words := append(make([]word, 0, 1+len(glyphs)/4), word{left: glyphs[0].Left, right: glyphs[0].Right})
	for i := 1; i < len(glyphs); i++ {
		last, g := &glyphs[i-1], &glyphs[i]
		if g.Space != NoSpace || g.Tag.Cell != last.Tag.Cell {
			width := gap(last, g)
			if i > 1 && last.Space == NoSpace { // spaced letters have their spacing on both sides of a space
				width -= 2 * max(0, gap(&glyphs[i-2], last)-0.1*last.Size)
			}
			words = append(words, word{start: i, left: g.Left, gap: width / max(last.Size, g.Size)})
		}
		words[len(words)-1].right = g.Right
	}
	for n := range slices.Backward(words) {
		words[n].end = words[n].right
		if n+1 < len(words) && words[n+1].gap < cellGap {
			words[n].end = words[n+1].end
		}
	}
	return row{glyphs, words}
}

// begins reports whether the nth word of a row begins a cell. nearby holds the rows that are drawn around it.
func (e edges) begins(r row, n int, nearby []row) bool {
	w := r.words[n]
	g, last := &r.glyphs[w.start], &r.glyphs[w.start-1]
	switch {
	case g.Tag.Cell != last.Tag.Cell && g.Tag.Cell != 0 && last.Tag.Cell != 0:
		return w.gap > 0.1
	case n == 1 && last.Baseline < g.Baseline+0.1*g.Size && r.isCounted(nearby): // a raised number is a footnote's
		return true
	case w.gap < cellGap: // the widest cell of a column may almost touch the next
		return g.Space == Guessed && e.near(cellLeft, w.left, g) && len(r.like(n, 1.05)) == 0 && !r.isAmidProse(n, nearby)
	case r.isJustified(n, nearby):
		return false
	case w.gap >= stretchedGap:
		return true
	}
	// Equal gaps are the spaces of a line, unless each of them lines up.
	like := r.like(n, 1.8)
	if len(like) > 0 {
		return e.linesUp(r, n) && !slices.ContainsFunc(like, func(m int) bool { return !e.linesUp(r, m) })
	}
	return w.gap >= wideGap || e.linesUp(r, n)
}

// like returns the neighbours of the nth word whose gaps are within a ratio of its own.
func (r row) like(n int, ratio float32) []int {
	var like []int
	for _, m := range [...]int{n - 1, n + 1} {
		if m > 0 && m < len(r.words) && max(r.words[n].gap, r.words[m].gap) < ratio*min(r.words[n].gap, r.words[m].gap) {
			like = append(like, m)
		}
	}
	return like
}

// isAmidProse reports whether two lines of several words run across the gap before the nth word.
func (r row) isAmidProse(n int, nearby []row) bool {
	bridges := 0
	for _, other := range nearby {
		if len(other.words) > 3 && other.bridges(r, n, 1) {
			bridges++
		}
	}
	return bridges >= 2
}

// isJustified reports whether the gap before the nth word only stretches a line: it and its equals lead to a margin,
// which another line reaches without a cell's edge at that gap.
func (r row) isJustified(n int, nearby []row) bool {
	w := r.words[n]
	even := len(r.like(n, 1.05)) > 0 && unicode.IsLetter(r.glyphs[w.start].Rune)
	aligned := func(other word) bool {
		return abs(other.left-w.left) < 0.5 || abs(other.left+other.end-w.left-w.end) < 1
	}
	for last := n; last < min(len(r.words), n+maxStretchedWords); last++ {
		atMargin := func(other word) bool { return other.right == other.end && abs(other.right-r.words[last].right) < 0.8 }
		for _, other := range nearby {
			if len(other.words) <= maxNeighbours && slices.ContainsFunc(other.words, atMargin) &&
				(other.bridges(r, n, 2) || (even && !slices.ContainsFunc(other.words, aligned))) {
				return true
			}
		}
		if !slices.Contains(r.like(last, 1.4), last+1) {
			break
		}
	}
	return false
}

// maxStretchedWords is more than a line has whose spaces are as wide as cellGap.
const maxStretchedWords = 16

// bridges reports whether r is within the given number of lines of other, and has words across the gap before other's
// nth word.
func (r row) bridges(other row, n int, lines float32) bool {
	g, from, to := &other.glyphs[other.words[n].start], other.words[n-1].right, other.words[n].left
	distance := abs(r.glyphs[0].Baseline - g.Baseline)
	if distance < 0.5*g.Size || distance > lines*maxPitch*g.Size || len(r.words) > maxNeighbours ||
		r.words[0].left > from || r.words[len(r.words)-1].right < to {
		return false
	}
	for m := 1; m < len(r.words); m++ {
		w := r.words[m]
		shared := min(to, w.left) - max(from, r.words[m-1].right)
		if (w.gap >= cellGap && shared > 0.9*min(to-from, 0.5*g.Size)) || abs(w.left-to) < 0.3 {
			return false
		}
	}
	return true
}

// edges holds the baselines of the possible cells on a page, by where they line up.
type edges map[edge][]float32

type edge struct {
	side side
	x    int // in half points
}

type side int

const (
	rowStart side = iota // the left of a row, or of the text after its label
	cellLeft
	cellCentre
	cellRight
)

func (e edges) add(r row) {
	note := func(s side, x float32) {
		at := edge{s, round(2 * x)}
		e[at] = append(e[at], r.glyphs[0].Baseline)
	}
	for n, w := range r.words {
		switch {
		case n > 0 && w.gap < cellGap:
		case n == 0, n == 1 && isLabel(letters(r.glyphs[:w.start])):
			note(rowStart, w.left)
		default:
			note(cellLeft, w.left)
			note(cellCentre, (w.left+w.end)/2)
			note(cellRight, w.end)
		}
	}
}

// near reports whether a row near g's has an edge at x.
func (e edges) near(s side, x float32, g *Glyph) bool {
	const most = 500 // more rows than a page has
	for half := round(2*x) - 1; half <= round(2*x)+1; half++ {
		baselines := e[edge{s, half}]
		if slices.ContainsFunc(baselines[:min(len(baselines), most)], func(y float32) bool {
			return abs(y-g.Baseline) > 0.4*g.Size && abs(y-g.Baseline) < 7*g.Size
		}) {
			return true
		}
	}
	return false
}

// linesUp reports whether a cell that began at the row's nth word would be aligned with something in a row nearby.
func (e edges) linesUp(r row, n int) bool {
	w := r.words[n]
	g := &r.glyphs[w.start]
	return e.near(rowStart, w.left, g) || e.near(cellLeft, w.left, g) || e.near(cellCentre, (w.left+w.end)/2, g) || e.near(cellRight, w.end, g)
}
