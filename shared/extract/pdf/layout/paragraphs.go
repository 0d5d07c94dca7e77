package layout

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A paragraph is lines that were wrapped.
type paragraph struct {
	lines []*line
	// full is set if its last line reaches the margin, so that more of it may follow elsewhere.
	full    bool
	heading bool
}

func (p *paragraph) first() *line { return p.lines[0] }
func (p *paragraph) last() *line  { return p.lines[len(p.lines)-1] }

// breaksOff reports whether p looks like prose that ran out of room: its last line is full, and has that many words
// unless the paragraph is long.
func (p *paragraph) breaksOff(words int) bool {
	return p.full && (p.last().words() >= words || len(p.lines) > 3)
}

// A body is what most of a document's text is like.
type body struct {
	size float32
	// pitch is the distance from one line of a paragraph to the next, in ems.
	pitch float32
	bold  bool
	// taggedHeadings is set if the tags say which paragraphs are headings.
	taggedHeadings bool
}

// bodyStyle learns the pitch from the lines that plainly carry on a sentence.
func bodyStyle(pages []page) body {
	style := body{pitch: 1.45}
	var pitches []float32
	lengths, longest, boldness := map[int]int{}, 0, 0
	for _, p := range pages {
		for i, l := range p.lines {
			halves := round(2 * l.size)
			lengths[halves] += len(l.text)
			if lengths[halves] > longest {
				longest, style.size = lengths[halves], l.size
			}
			if l.bold {
				boldness += 2 * len(l.text)
			}
			boldness -= len(l.text)
			style.taggedHeadings = style.taggedHeadings || l.tag.Heading
			if i > 0 && carriesOn(p.lines[i-1], l) && justUnder(p.lines[i-1], l) {
				pitches = append(pitches, (p.lines[i-1].baseline-l.baseline)/l.size)
			}
		}
	}
	if len(pitches) > 0 {
		slices.Sort(pitches)
		style.pitch = pitches[(len(pitches)-1)/2]
	}
	style.bold = boldness > 0
	return style
}

// paragraphsOf joins a page's lines into paragraphs, so that the text does not depend on where they were wrapped.
func paragraphsOf(lines []*line, style body) []*paragraph {
	var paragraphs []*paragraph
	for start := 0; start < len(lines); {
		// A block is a run of evenly spaced lines of one size. Its longest line shows where the margin is.
		end, margin := start+1, lines[start].right
		for ; end < len(lines) && style.follows(lines[end-1], lines[end]); end++ {
			margin = max(margin, lines[end].right)
		}
		block := lines[start:end]
		cells := isColumnOfCells(block)
		for i, l := range block {
			if i == 0 || cells || !wraps(block[i-1], l, margin) || (i > 1 && isShortItem(block[i-2], block[i-1], l)) {
				paragraphs = append(paragraphs, &paragraph{})
			}
			p := paragraphs[len(paragraphs)-1]
			p.lines = append(p.lines, l)
			p.full = !cells && i == len(block)-1 && margin-l.right < max(5*l.size, 0.2*(margin-l.left))
		}
		start = end
	}
	for _, p := range paragraphs {
		p.heading = style.isHeading(p)
	}
	return paragraphs
}

func (style body) follows(a, b *line) bool {
	drop, pitch := a.baseline-b.baseline, 1.2*style.pitch
	if a.words() >= 3 && (carriesOn(a, b) || a.dangles() || a.tag.Paragraph != 0 && a.tag.Paragraph == b.tag.Paragraph && !a.endsSentence()) {
		pitch = max(pitch, 1.7) // a passage may be set more loosely than the body
	}
	inColumn := overlap(a, b) || (a.angle == b.angle && !a.beside && !b.beside && max(a.left-b.right, b.left-a.right) < 4*a.size)
	return sameSize(a, b) && inColumn && a.aside == b.aside && a.tag.Cell == b.tag.Cell && drop > 0 && drop <= pitch*a.size
}

// isColumnOfCells reports whether a block is short entries of a table, one under another, and not one cell's lines.
func isColumnOfCells(block []*line) bool {
	repeats := false
	for i, l := range block {
		if !l.beside || l.words() > 4 || l.dangles() || (i > 0 && carriesOn(block[i-1], l) && block[i-1].words() > 1) {
			return false
		}
		repeats = repeats || (i > 0 && l.text == block[i-1].text)
	}
	return repeats || (len(block) > 3 && block[0].tag.Cell == 0)
}

// wraps reports whether b, which follows a in a block, is part of its paragraph.
func wraps(a, b *line, margin float32) bool {
	switch {
	case a.closes, b.opens:
		return false
	case carriesOn(a, b), a.hyphenated(), a.endsWithLeadingWord():
		return true
	case a.tag.Paragraph != b.tag.Paragraph && (a.endsSentence() || a.tag.Heading != b.tag.Heading):
		return false
	case a.bold && !b.opensBold && unicode.IsUpper(b.first()) && a.words() < 8 && !a.dangles():
		return false
	}
	return !wouldFit(b, margin-a.right)
}

// isShortItem reports whether l stops well short of the line before, and so was not wrapped to next, whatever its case.
func isShortItem(before, l, next *line) bool {
	return l.words() <= 3 && !l.dangles() && abs(l.left-before.left) < 4*l.size && wouldFit(next, before.right-l.right) &&
		(l.tag.Paragraph == 0 || l.tag.Paragraph != next.tag.Paragraph) && !unspaced(l.last())
}

// isHeading reports whether p is tagged as a heading, or is short and large. If no heading is tagged, bold will do.
func (style body) isHeading(p *paragraph) bool {
	first := p.first()
	if first.tag.Heading || first.aside {
		return !first.aside
	}
	length := 0
	for _, l := range p.lines {
		length += len(l.text)
	}
	if len(p.lines) > 3 || length > 150 || strings.ContainsRune(".,;", p.last().last()) || unicode.IsLower(first.first()) ||
		strings.IndexFunc(first.text, unicode.IsLetter) < 0 || length < 3 || caption.MatchString(first.text) {
		return false
	}
	bold := first.bold && p.last().bold && !style.bold && !style.taggedHeadings && !first.beside && !first.closes && first.size > 0.95*style.size
	return first.size > 1.15*style.size || (first.marginal && first.size > 1.08*style.size) || bold
}

var caption = regexp.MustCompile(`^(Figure|Fig\.|Table|Chart|Photo|Exhibit) [A-Z]?[\d-]`)
