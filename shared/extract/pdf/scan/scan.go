// Package scan tells a picture of text from a photograph, a cover or a blank sheet. It reads no letters: it looks for
// lines of print, which are low bands of many short strokes with clear ground above and below.
package scan

import (
	"image"
	"image/color"
	"slices"
)

// Side is the length, in pixels, that a picture's longer side should have. The sizes below assume it.
const Side = 1200

// Margin is the share of a page's height, at its top and at its foot, where a letterhead or a slide's design has print.
const Margin = 0.08

const (
	// The picture is examined in strips, so that neither columns nor a slight slant blur its lines.
	stripWidth = 80
	// A stroke is at least contrast darker or lighter than the ground beside it.
	contrast = 48
	// A line of print has a row with at least minEdges edges of strokes, and is from minHeight to maxHeight high.
	minEdges             = 10
	minHeight, maxHeight = 4, 45
	// minPieces is how many strips' worth of line a picture of text has: about a dozen words.
	minPieces = 8
)

// Paper returns the picture's commonest shade.
func Paper(picture *image.Gray) color.Gray {
	counts := make([]int, 256)
	for _, shade := range picture.Pix {
		counts[shade]++
	}
	return color.Gray{Y: uint8(slices.Index(counts, slices.Max(counts)))}
}

// HasText reports whether a page shows lines of print, upright or on their side. Its margins do not count.
func HasText(page *image.Gray) bool {
	body, margin := page.Rect, int(float64(page.Rect.Dy())*Margin)
	body.Min.Y, body.Max.Y = body.Min.Y+margin, body.Max.Y-margin
	return slices.ContainsFunc(views(page.SubImage(body).(*image.Gray)), func(v view) bool { return v.pieces() >= minPieces })
}

// IsWrittenSheet reports whether a page is mostly light paper, with a few words anywhere on it, or several lines of
// something, such as handwriting.
func IsWrittenSheet(page *image.Gray) bool {
	paper, inked := Paper(page).Y, 0
	for _, shade := range page.Pix {
		if int(shade)+contrast < int(paper) {
			inked++
		}
	}
	const fewPieces, severalLines = 2, 4
	return paper > 160 && inked*4 < len(page.Pix) &&
		slices.ContainsFunc(views(page), func(v view) bool { return v.pieces() >= fewPieces || v.mostLines(paper) >= severalLines })
}

// views returns the picture upright and on its side.
func views(picture *image.Gray) []view {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	return []view{{picture.Pix, width, height, 1, picture.Stride}, {picture.Pix, height, width, picture.Stride, 1}}
}

// A view reads pixels in rows or in columns. The steps are the distances in pix between neighbours.
type view struct {
	pix                                []uint8
	width, height, stepAlong, stepDown int
}

// pieces counts the lines of print in each strip.
func (v view) pieces() int {
	pieces := 0
	for left := 0; left+stripWidth <= v.width; left += stripWidth {
		height, most := 0, 0 // of the band that is open
		for y := range v.height {
			edges := v.edges(left, y)
			// A rule or a descender crosses the ground between lines.
			if edges > max(2, most/4) {
				height, most = height+1, max(most, edges)
				continue
			}
			if height >= minHeight && height <= maxHeight && most >= minEdges {
				pieces++
			}
			height, most = 0, 0
		}
	}
	return pieces
}

// mostLines returns the greatest number of low bands of ink in any one strip.
func (v view) mostLines(paper uint8) int {
	most := 0
	for left := 0; left+stripWidth <= v.width; left += stripWidth {
		lines, height := 0, 0
		for y := range v.height {
			inked := 0
			for x := left; x < left+stripWidth; x++ {
				if v.pix[x*v.stepAlong+y*v.stepDown] < paper-contrast {
					inked++
				}
			}
			if inked >= stripWidth/10 {
				height++
				continue
			}
			if height >= minHeight && height <= maxHeight {
				lines++
			}
			height = 0
		}
		most = max(most, lines)
	}
	return most
}

// edges counts how often one row of a strip turns from light to dark or back.
func (v view) edges(left, y int) int {
	at := left*v.stepAlong + y*v.stepDown
	edges, darkest, lightest := 0, v.pix[at], v.pix[at]
	falling, rising := true, true // which of the two the next edge may be
	for range stripWidth {
		shade := v.pix[at]
		at += v.stepAlong
		darkest, lightest = min(darkest, shade), max(lightest, shade)
		switch {
		case falling && lightest-shade >= contrast:
			edges, darkest, falling, rising = edges+1, shade, false, true
		case rising && shade-darkest >= contrast:
			edges, lightest, falling, rising = edges+1, shade, true, false
		}
	}
	return edges
}
