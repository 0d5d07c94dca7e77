package layout

import (
	"strconv"
	"unicode"
)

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

// leadingNumber returns the number that is a row's first word, or 0.
func (r row) leadingNumber() int {
	if len(r.words) < 2 || r.words[1].start > 3 {
		return 0
	}
	n, _ := strconv.Atoi(letters(r.glyphs[:r.words[1].start])) // any other word gives 0
	return n
}

// isCounted reports whether a row begins with a number, and two rows nearby count on to it or from it.
func (r row) isCounted(nearby []row) bool {
	own, neighbours := r.leadingNumber(), 0
	for i := 0; own > 0 && i < len(nearby); i++ {
		n := nearby[i].leadingNumber()
		if n > 0 && n != own && max(n-own, own-n) <= 2 {
			neighbours++
		}
	}
	return neighbours >= 2
}
