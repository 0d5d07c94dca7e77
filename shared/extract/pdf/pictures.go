package pdf

import (
	"encoding/binary"
	"image"
	"image/draw"

	"github.com/tetratelabs/wazero/api"

	"tidegate/shared/extract/pdf/layout"
	"tidegate/shared/extract/pdf/scan"
	"tidegate/shared/extract/text"
)

const (
	// maxStampGlyphs is the most text that a scanner, a court or a library stamps on a page, besides its top and foot.
	// maxTitleGlyphs is the most that a title or a caption has.
	maxStampGlyphs = 200
	maxTitleGlyphs = 80
	// A cover has at least minCoverGlyphs of titleSize points, which is more than "RECEIVED" or "Exhibit 12" has.
	minCoverGlyphs, titleSize = 14, 16
	// minOutlines is how many shapes a page with no text must have to be suspected of holding letters drawn as shapes.
	minOutlines = 20
	// maxPagePixels limits the pictures that are decoded for one page. Larger ones are taken to be of text.
	maxPagePixels = 25e6
	// maxPixels limits them for one document. Later ones are taken to be of text if an earlier one was, or if their page
	// has none of its own.
	maxPixels = 150e6
)

// FPDFPageObj_GetType's answers, and FPDFBitmap_CreateEx's format.
const (
	pathObject  = 2
	imageObject = 3
	formObject  = 5
	greyBitmap  = 1
)

// showsUnreadText reports whether a page holds a picture of text: it has few characters of its own, a large picture,
// and lines of print where those characters are not.
func (r *reader) showsUnreadText(page int32, content layout.Page) bool {
	glyphs, large := bodyGlyphs(content)
	if glyphs > maxStampGlyphs {
		return false
	}
	var found drawings
	for i := range r.call("FPDFPage_CountObjects", page) {
		found.add(r.library, r.call("FPDFPage_GetObject", page, i), 1, 0)
	}
	switch {
	case !found.mayBeScan(glyphs, content.Box.Area()):
		return false
	case large >= minCoverGlyphs && found.largest >= 0.8*content.Box.Area():
		return false // a title is set over the picture, so this is a cover or a slide
	case found.pixels > maxPagePixels:
		return true
	case r.pixels > maxPixels:
		return glyphs == 0 || len(r.stamps) > 0
	}
	r.pixels += found.pixels + scan.Side*scan.Side
	isBare := glyphs == 0 && found.area >= 0.5*content.Box.Area() // the picture is all that there is to read
	return r.judgeDrawn(page, content, func(drawn *image.Gray) bool { return scan.HasText(drawn) || (isBare && scan.IsWrittenSheet(drawn)) })
}

// bodyGlyphs counts the upright glyphs between a page's top and its foot, and those of them that are large.
func bodyGlyphs(content layout.Page) (count, large int) {
	margin := (content.Box.Top - content.Box.Bottom) * scan.Margin
	for i := range content.Glyphs {
		g := &content.Glyphs[i]
		if g.Angle == content.Angle && g.Baseline < content.Box.Top-margin && g.Baseline > content.Box.Bottom+margin {
			count++
			if g.Size >= titleSize {
				large++
			}
		}
	}
	return count, large
}

// drawings sums up what a page holds besides text.
type drawings struct {
	area, largest float32 // of its pictures, in square points
	pixels, paths int
}

// mayBeScan reports whether the drawings are the page's main content. The less text it has, the less they need cover.
func (d *drawings) mayBeScan(glyphs int, pageArea float32) bool {
	return d.area >= 0.5*pageArea ||
		(glyphs <= maxTitleGlyphs && d.largest >= 0.25*pageArea) ||
		(glyphs == 0 && (d.area >= 0.05*pageArea || d.paths >= minOutlines))
}

// add counts an object, whose area is multiplied by scale on the page.
func (d *drawings) add(l *library, object int32, scale float32, depth int) {
	kind := l.call("FPDFPageObj_GetType", object)
	if kind == pathObject {
		d.paths++
	}
	if (kind != imageObject && kind != formObject) || depth > text.MaxNesting {
		return
	}
	l.call("FPDFPageObj_GetMatrix", object, l.scratch)
	determinant := l.float(0)*l.float(3) - l.float(1)*l.float(2)
	scale *= max(determinant, -determinant)
	if kind == formObject {
		for i := range l.call("FPDFFormObj_CountObjects", object) {
			d.add(l, l.call("FPDFFormObj_GetObject", object, i), scale, depth+1)
		}
		return
	}
	d.area, d.largest = d.area+scale, max(d.largest, scale) // a picture is a square of one point, before its matrix
	if l.call("FPDFImageObj_GetImagePixelSize", object, l.scratch, l.scratch+4) != 0 {
		size := l.bytes(l.scratch, 8)
		d.pixels += int(min(uint64(binary.LittleEndian.Uint32(size))*uint64(binary.LittleEndian.Uint32(size[4:])), 2*maxPagePixels))
	}
}

// judgeDrawn gives judge the page as it is drawn, with paper over its glyphs. Those of an OCR layer cover what was recognised.
func (r *reader) judgeDrawn(page int32, content layout.Page, judge func(*image.Gray) bool) bool {
	wide := api.DecodeF32(r.function("FPDF_GetPageWidthF").raw(page))
	high := api.DecodeF32(r.function("FPDF_GetPageHeightF").raw(page))
	scale := scan.Side / max(wide, high)
	width, height := int32(wide*scale), int32(high*scale)
	bitmap := r.call("FPDFBitmap_CreateEx", width, height, greyBitmap, 0, 0)
	if bitmap == 0 {
		return false // the page is too thin to show anything
	}
	const white = -1
	r.call("FPDFBitmap_FillRect", bitmap, 0, 0, width, height, white)
	r.call("FPDF_RenderPageBitmap", bitmap, page, 0, 0, width, height, 0, 0)
	stride := r.call("FPDFBitmap_GetStride", bitmap)
	drawn := &image.Gray{
		Pix:    r.bytes(r.call("FPDFBitmap_GetBuffer", bitmap), stride*height),
		Stride: int(stride), Rect: image.Rect(0, 0, int(width), int(height)),
	}
	paper := image.NewUniform(scan.Paper(drawn))
	for _, g := range content.Glyphs {
		box := g.Turned(content.Angle - g.Angle)
		left, top, margin := content.Box.Left, content.Box.Top, g.Size/4
		draw.Draw(drawn, image.Rect(
			int((box.Left-margin-left)*scale), int((top-box.Top-margin)*scale),
			int((box.Right+margin-left)*scale), int((top-box.Bottom+margin)*scale),
		), paper, image.Point{}, draw.Src)
	}
	verdict := judge(drawn)
	r.call("FPDFBitmap_Destroy", bitmap)
	return verdict
}
