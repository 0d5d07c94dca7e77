package layout

import "strings"

// stitch joins each paragraph that breaks off to its rest in the next column or on the next page. What stood between,
// such as footnotes and headers, comes after it.
func stitch(paragraphs []*paragraph) []*paragraph {
	var whole []*paragraph
	for i, p := range paragraphs {
		if p == nil {
			continue
		}
		for from := i; ; {
			n := restOf(p, paragraphs[from+1:])
			if n < 0 {
				break
			}
			from += n + 1
			p.lines, p.full = append(p.lines, paragraphs[from].lines...), paragraphs[from].full
			p.heading = p.heading && paragraphs[from].heading
			paragraphs[from] = nil
		}
		whole = append(whole, p)
	}
	return whole
}

// restOf returns the index of the paragraph that goes on with p, or -1. Those that are already joined are nil.
func restOf(p *paragraph, following []*paragraph) int {
	a := p.last()
	if a.aside || a.closes || strings.ContainsRune(".!?:", a.last()) {
		return -1
	}
	const reach = 40
	passed := false // something that is not running text lies between
	for i, q := range following[:min(len(following), reach)] {
		if q == nil || q.first().aside {
			continue
		}
		b := q.first()
		switch {
		case b.page > a.page+2:
			return -1
		case carriesOn(a, b):
			if resumes(p, b, passed) {
				return i
			}
			return -1
		case p.heading, !p.breaksOff(4) && !a.endsWithLeadingWord():
			return -1
		case !sameSize(a, b), caption.MatchString(b.text), b.marginal && len(q.lines) == 1 && !b.endsSentence():
			passed = passed || !b.marginal || q.heading
		case resumesWithCapital(p, q, passed):
			return i
		default:
			return -1
		}
	}
	return -1
}

// resumes reports whether b, which reads as the rest of p, stands where that could.
func resumes(p *paragraph, b *line, passed bool) bool {
	a := p.last()
	prose := a.dangles() || p.breaksOff(3)
	switch {
	case a.page != b.page:
		return prose || (!passed && !a.beside && !p.heading)
	case a.tag.Cell != b.tag.Cell:
		return false
	case atTopOfNextColumn(a, b):
		return prose && (a.dangles() || b.words() >= 3 || b.endsSentence())
	case a.beside || b.beside:
		return prose && overlap(a, b) && b.baseline < a.baseline
	}
	return prose
}

func atTopOfNextColumn(a, b *line) bool {
	return a.angle == b.angle && b.left >= a.right && b.baseline > a.baseline+0.8*a.size
}

// resumesWithCapital reports whether q is the rest of p, although it begins with a name or a number.
func resumesWithCapital(p, q *paragraph, passed bool) bool {
	a, b := p.last(), q.first()
	if a.endsSentence() || a.last() == ';' || b.opens || q.heading || (b.bold && !a.bold) {
		return false
	}
	turns := a.page != b.page || (atTopOfNextColumn(a, b) && a.tag.Cell == b.tag.Cell && b.baseline > a.baseline+3*a.size)
	// Text that wraps around a picture may go on well below it.
	drops := overlap(a, b) && b.baseline < a.baseline && !a.beside && !b.beside && len(p.lines) > 1 && p.full && !passed
	return (drops && a.endsWithLeadingWord()) || turns && (a.dangles() || (!passed && len(p.lines) > 1 && p.breaksOff(5) && (b.words() >= 4 || len(q.lines) > 2 || b.endsSentence())))
}
