package font

// MaxCID is the highest CID that PDF allows.
const MaxCID = 0xFFFF

// Glyph is what a code draws.
type Glyph struct {
	// NotDefined is set if the code asks for .notdef, and Missing if it asks for a glyph that the font file lacks.
	NotDefined, Missing bool
	// Declared is the width in the font's dictionary, and Drawn is that in its file. They are equal if either is unknown.
	Declared, Drawn float64
}

// Glyph looks a code up in the font and its file.
func (f *Font) Glyph(code int) Glyph {
	var g Glyph
	var number int
	p := f.Program()
	if f.CMap != nil {
		cid, _ := f.CMap.lookUp(code)
		number = f.glyphOfCID(cid)
		g.Missing = p != nil && cid != 0 && !f.HasCID(cid)
		g.NotDefined, g.Declared = p != nil && cid == 0 || g.Missing, f.cidWidth(cid)
	} else {
		name := f.GlyphName(code)
		number = f.glyphOfName(code, name)
		unknown := f.BaseEncoding() == "MacExpertEncoding" && name == ""
		g.NotDefined = name == NotDefined
		g.Missing = p != nil && code != 0 && !unknown && !g.NotDefined && (number == 0 || number >= p.glyphs)
		g.Declared = f.simpleWidth(code)
	}
	g.Drawn = g.Declared
	if p != nil && 0 < number && number < p.glyphs {
		drawn, known := p.width(number)
		if known {
			g.Drawn = drawn
		}
	}
	return g
}

// IsNotDefined reports, without reading a composite font's file, whether a code asks for .notdef.
func (f *Font) IsNotDefined(code int) bool {
	if f.CMap == nil {
		return f.GlyphName(code) == NotDefined
	}
	cid, _ := f.CMap.lookUp(code)
	return cid == 0
}

func (f *Font) glyphOfName(code int, name string) int {
	switch {
	case f.program == nil:
		return 0
	case !f.program.IsTrueType:
		return f.program.Named[name]
	case f.IsSymbolic():
		byCode := f.program.trueTypeGlyph(code, "")
		if byCode != 0 {
			return byCode
		}
	}
	return f.program.trueTypeGlyph(code, name)
}

func (f *Font) glyphOfCID(cid int) int {
	switch {
	case f.program != nil && f.program.byCID != nil:
		return f.program.byCID[cid]
	case f.cidToGlyph != nil:
		return f.cidToGlyph.u16(2 * cid)
	}
	return cid
}

// HasCID reports whether the font file has a glyph, other than .notdef, for a CID.
func (f *Font) HasCID(cid int) bool {
	if f.Program() == nil {
		return false
	}
	number := f.glyphOfCID(cid)
	return 0 < number && number < f.program.glyphs
}

func (f *Font) simpleWidth(code int) float64 {
	width := f.Dict.Get("Widths").Index(code - f.Dict.Get("FirstChar").Int())
	if !width.Exists() {
		width = f.Descriptor.Get("MissingWidth")
	}
	return width.Float()
}

func (f *Font) cidWidth(cid int) float64 {
	if f.cidWidths == nil {
		f.readCIDWidths()
	}
	width, given := f.cidWidths[cid]
	switch {
	case given:
		return width
	case f.Descendant.Has("DW"):
		return f.Descendant.Get("DW").Float()
	}
	return 1000
}

// readCIDWidths reads a list whose entries are a first CID and an array of widths, or a first, a last and one width.
func (f *Font) readCIDWidths() {
	f.cidWidths = map[int]float64{}
	entries := f.Descendant.Get("W").Items()
	for written := 0; len(entries) >= 2 && written < maxMappings; {
		first := entries[0].Int()
		if entries[1].IsArray() || len(entries) == 2 {
			for i, width := range entries[1].Items() {
				f.cidWidths[first+i] = width.Float()
				written++
			}
			entries = entries[2:]
			continue
		}
		for cid := max(first, 0); cid <= min(entries[1].Int(), MaxCID); cid++ {
			f.cidWidths[cid] = entries[2].Float()
			written++
		}
		entries = entries[3:]
	}
}
