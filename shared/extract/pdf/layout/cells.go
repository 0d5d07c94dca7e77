package layout

import "slices"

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
func splitCells(rows [][]Glyph) [][]Glyph {
	edges := edges{}
	for _, row := range rows {
		edges.add(row)
	}
	var cells [][]Glyph
	for r, row := range rows {
		start := 0
		for _, cut := range edges.cuts(row) {
			if r == 0 || !justifiedLike(row, rows[r-1]) {
				cells, start = append(cells, row[start:cut]), cut
			}
		}
		cells = append(cells, row[start:])
	}
	return cells
}

// justifiedLike reports whether row is two words, pushed apart to fill the measure of the plain row above.
func justifiedLike(row, above []Glyph) bool {
	return len(spaces(row)) == 1 && len(pieces(above)) == 1 && above[0].Tag.Cell == row[len(row)-1].Tag.Cell &&
		abs(row[0].Left-above[0].Left) < 0.5 && abs(row[len(row)-1].Right-above[len(above)-1].Right) < 0.5
}

// spaces returns the index of each glyph that begins a word, after the first.
func spaces(row []Glyph) []int {
	at := make([]int, 0, len(row)/4)
	for i := 1; i < len(row); i++ {
		if row[i].Space != NoSpace || row[i].Tag.Cell != row[i-1].Tag.Cell {
			at = append(at, i)
		}
	}
	return at
}

// gapAt is the width of the gap before row[i], in ems.
func gapAt(row []Glyph, i int) float32 {
	return gap(&row[i-1], &row[i]) / max(row[i-1].Size, row[i].Size)
}

// pieces cuts a row at every gap that might part two cells.
func pieces(row []Glyph) [][]Glyph {
	var all [][]Glyph
	start := 0
	for i := 1; i < len(row); i++ {
		if row[i].Space != NoSpace && gapAt(row, i) >= cellGap {
			all, start = append(all, row[start:i]), i
		}
	}
	return append(all, row[start:])
}

// edges holds the baselines of the pieces on a page, by where they line up.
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

func (e edges) add(row []Glyph) {
	note := func(s side, x float32) {
		at := edge{s, round(2 * x)}
		e[at] = append(e[at], row[0].Baseline)
	}
	all := pieces(row)
	for i, piece := range all {
		left, right := piece[0].Left, piece[len(piece)-1].Right
		if i == 0 || (i == 1 && isLabel(letters(all[0]))) {
			note(rowStart, left)
			continue
		}
		note(cellLeft, left)
		note(cellCentre, (left+right)/2)
		note(cellRight, right)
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

// linesUp reports whether the piece that begins at row[i] is aligned with one in a row nearby.
func (e edges) linesUp(row []Glyph, i int) bool {
	end := i + 1
	for end < len(row) && (row[end].Space == NoSpace || gapAt(row, end) < cellGap) {
		end++
	}
	g, right := &row[i], row[end-1].Right
	return e.near(rowStart, g.Left, g) || e.near(cellLeft, g.Left, g) || e.near(cellCentre, (g.Left+right)/2, g) || e.near(cellRight, right, g)
}

// cuts returns the index of each glyph of the row that begins a cell, after the first.
func (e edges) cuts(row []Glyph) []int {
	var cuts []int
	at := spaces(row)
	for n, i := range at {
		g, width := &row[i], gapAt(row, i)
		var cut bool
		switch {
		case width >= stretchedGap, g.Tag.Cell != row[i-1].Tag.Cell && g.Tag.Cell != 0 && row[i-1].Tag.Cell != 0 && width > 0.1:
			cut = true
		case width < cellGap: // the widest cell of a column may almost touch the next
			cut = g.Space == Guessed && e.near(cellLeft, g.Left, g) && !stretched(row, at, n, 1.05, func(int) bool { return false })
		default:
			cut = (width >= wideGap || e.linesUp(row, i)) && !stretched(row, at, n, 1.8, func(j int) bool { return e.linesUp(row, j) && e.linesUp(row, i) })
		}
		if cut {
			cuts = append(cuts, i)
		}
	}
	return cuts
}

// stretched reports whether the nth space is only as wide as the spaces of its line are: a neighbour of it is within
// the ratio of its width, and is not itself between cells.
func stretched(row []Glyph, spaces []int, n int, ratio float32, betweenCells func(int) bool) bool {
	width := gapAt(row, spaces[n])
	for _, m := range [...]int{n - 1, n + 1} {
		if m < 0 || m == len(spaces) {
			continue
		}
		other := gapAt(row, spaces[m])
		if max(width, other) < ratio*min(width, other) && !betweenCells(spaces[m]) {
			return true
		}
	}
	return false
}
