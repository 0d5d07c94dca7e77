package pdf

import (
	"math"
	"regexp"
	"unicode"
	"unicode/utf16"

	"github.com/tetratelabs/wazero/api"

	"tidegate/shared/extract/pdf/layout"
	"tidegate/shared/extract/text"
)

// lineEndHyphen is what PDFium gives for a hyphen and the line break after it.
const lineEndHyphen = '\x02'

// content returns the glyphs of a page, which are good until the next call.
func (r *reader) content(page int32) (layout.Page, error) {
	tags := r.tags(page)
	if err := r.readGlyphs(page, tags); err != nil {
		return layout.Page{}, err
	}
	// PDFium sorts what it takes for one line from left to right, which muddles the lines of text that is shown on its
	// side. So such a page is turned, in memory only, and read again.
	angle := layout.MainAngle(r.glyphs)
	if angle%90 == 0 && len(r.glyphs) > 0 && int32(angle/90) != r.call("FPDFPage_GetRotation", page) {
		r.call("FPDFPage_SetRotation", page, int32(angle/90))
		if err := r.readGlyphs(page, tags); err != nil {
			return layout.Page{}, err
		}
	}
	r.call("FPDF_GetPageBoundingBox", page, r.scratch)
	return layout.Page{Glyphs: r.glyphs, Angle: angle, Box: r.box().Turned(angle)}, nil
}

// box returns the FS_RECTF in the scratch memory.
func (l *library) box() layout.Box {
	return layout.Box{Left: l.float(0), Top: l.float(1), Right: l.float(2), Bottom: l.float(3)}
}

// readGlyphs fetches characters singly, because PDFium's text of a whole page does not line up with their positions.
func (r *reader) readGlyphs(page int32, tags map[int32]layout.Tag) error {
	characters := r.call("FPDFText_LoadPage", page)
	if characters == 0 {
		return text.ErrTruncated
	}
	count := r.call("FPDFText_CountChars", characters)
	if r.total.All+int(count) > text.MaxTextBytes {
		return text.ErrTextTooLong
	}
	getRune, getBox, isGuess := r.function("FPDFText_GetUnicode"), r.function("FPDFText_GetLooseCharBox"), r.function("FPDFText_IsGenerated")
	styles := styler{library: r.library, characters: characters, tags: tags, fonts: map[int32]*font{}}
	r.glyphs = r.glyphs[:0]
	var g layout.Glyph
	var previous layout.Box
	for i := range count {
		c := getRune.call(characters, i)
		switch {
		case c == '\r', c == '\n':
			g.NewLine = true
			continue
		case unicode.IsSpace(c) && isGuess.call(characters, i) == 1:
			g.Space = max(g.Space, layout.Guessed)
			continue
		case unicode.IsSpace(c):
			g.Space = layout.Typed
			continue
		case utf16.IsSurrogate(c) && len(r.glyphs) > 0 && utf16.IsSurrogate(r.glyphs[len(r.glyphs)-1].Rune):
			first := &r.glyphs[len(r.glyphs)-1] // a character past U+FFFF may come in two halves
			first.Rune = utf16.DecodeRune(first.Rune, c)
			continue
		}
		getBox.call(characters, i, r.scratch)
		box := r.box()
		// Within a word, a change of font, size or baseline shows in the box.
		if g.Space != layout.NoSpace || g.NewLine || box.Top != previous.Top || box.Bottom != previous.Bottom || g.Angle != 0 || len(r.glyphs) == 0 {
			g.Style = styles.at(i, box)
		}
		g.Rune, g.Box, previous = c, box.Turned(g.Angle), box
		if c == lineEndHyphen {
			g.Rune = '-'
		}
		r.glyphs = append(r.glyphs, g)
		g.Space, g.NewLine = layout.NoSpace, c == lineEndHyphen
	}
	r.call("FPDFText_ClosePage", characters)
	return nil
}

// A styler finds the style of a page's characters.
type styler struct {
	*library
	characters int32
	tags       map[int32]layout.Tag
	fonts      map[int32]*font // by handle
}

type font struct {
	bold, pictorial bool
	tallest         float32 // of its boxes so far
}

var (
	boldName      = regexp.MustCompile(`(?i)bold|black|heavy|demi\b|cmbx`)
	pictorialName = regexp.MustCompile(`(?i)wingdings|webdings|dingbats`)
)

func (s styler) at(i int32, box layout.Box) layout.Style {
	size := api.DecodeF64(s.function("FPDFText_GetFontSize").raw(s.characters, i))
	s.call("FPDFText_GetMatrix", s.characters, i, s.scratch)
	a, b, c, d := float64(s.float(0))*size, float64(s.float(1))*size, float64(s.float(2))*size, float64(s.float(3))*size
	style := layout.Style{Angle: layout.AngleOf(a, b)}
	if width := math.Hypot(a, b); width > 0 {
		style.Size = float32(math.Abs(a*d-b*c) / width)
	}
	s.call("FPDFText_GetCharOrigin", s.characters, i, s.scratch, s.scratch+8)
	x, y := s.double(0), s.double(1)
	style.Baseline = layout.Box{Left: x, Right: x, Top: y, Bottom: y}.Turned(style.Angle).Top

	object := s.call("FPDFText_GetTextObject", s.characters, i)
	if s.tags != nil {
		style.Tag = s.tags[s.call("FPDFPageObj_GetMarkedContentID", object)]
	}
	f := s.font(s.call("FPDFTextObj_GetFont", object))
	style.Bold, style.Pictorial = f.bold, f.pictorial
	// A font of the file's own drawings (Type 3) has a scale of its own, so its stated size may mean nothing.
	upright := box.Turned(style.Angle)
	f.tallest = max(f.tallest, upright.Top-upright.Bottom)
	if style.Size < (upright.Top-upright.Bottom)/4 {
		style.Size = f.tallest
	}
	return style
}

func (s styler) font(handle int32) *font {
	f := s.fonts[handle]
	if f == nil {
		name := s.result(s.call("FPDFFont_GetBaseFontName", handle, s.scratch, scratchBytes))
		f = &font{bold: boldName.Match(name), pictorial: pictorialName.Match(name)}
		s.fonts[handle] = f
	}
	return f
}
