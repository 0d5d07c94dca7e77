package font

import (
	"bytes"
	"slices"
	"sort"
)

// MapID identifies a subtable of a TrueType font's cmap table by its platform and its encoding.
type MapID struct{ Platform, Encoding int }

// The subtables that PDF uses.
var (
	MacRoman       = MapID{1, 0}
	WindowsSymbol  = MapID{3, 0}
	WindowsUnicode = MapID{3, 1}
)

// readOpenType reads a TrueType font, or the compact font inside an OpenType one.
func readOpenType(file binary) (*Program, error) {
	directory := file
	if bytes.HasPrefix(file, []byte("ttcf")) {
		directory = file.from(file.u32(12))
	}
	tables := map[string]binary{}
	for i := range directory.u16(4) {
		record := directory.part(12+16*i, 16)
		tables[string(record.part(0, 4))] = file.part(record.u32(8), record.u32(12))
	}
	if tables["CFF "] != nil {
		return readCompact(tables["CFF "])
	}
	unitsPerEm, metrics, advances := tables["head"].u16(18), tables["hhea"].u16(34), tables["hmtx"]
	if unitsPerEm == 0 {
		return nil, errProgram
	}
	p := &Program{IsTrueType: true, glyphs: tables["maxp"].u16(4), Maps: map[MapID]binary{}, Named: postNames(tables["post"])}
	p.width = func(glyph int) (float64, bool) {
		at := 4 * min(glyph, metrics-1) // glyphs past the last metric share its advance
		return float64(advances.u16(at)) * 1000 / float64(unitsPerEm), at >= 0 && at < len(advances)
	}
	cmap := tables["cmap"]
	for i := range min(cmap.u16(2), len(cmap)/8) {
		record := cmap.part(4+8*i, 8)
		p.Maps[MapID{record.u16(0), record.u16(2)}] = cmap.from(record.u32(4))
	}
	return p, nil
}

// postNames returns the glyphs that a post table gives names of their own. The standard names are reached by the cmap.
func postNames(post binary) map[string]int {
	const withNames, standardNames = 0x20000, 258
	if post.u32(0) != withNames {
		return nil
	}
	count := post.u16(32)
	var names []string
	for rest := post.from(34 + 2*count); len(rest) > 0 && len(names) < count; rest = rest.from(1 + rest.u8(0)) {
		names = append(names, string(rest.part(1, rest.u8(0))))
	}
	named := map[string]int{}
	for glyph := range count {
		i := post.u16(34+2*glyph) - standardNames
		if 0 <= i && i < len(names) {
			named[names[i]] = glyph
		}
	}
	return named
}

// trueTypeGlyph finds a simple font's glyph as ISO 32000-1, 9.6.6.4 says: by its name if it has one, or else by its code.
func (p *Program) trueTypeGlyph(code int, name string) int {
	candidates := []int{
		mapCode(p.Maps[WindowsSymbol], code), mapCode(p.Maps[WindowsSymbol], 0xF000+code),
		mapCode(p.Maps[WindowsSymbol], 0xF100+code), mapCode(p.Maps[WindowsSymbol], 0xF200+code),
		mapCode(p.Maps[MacRoman], code),
	}
	if name != "" {
		mac := macRomanEncoding()
		candidates = []int{
			mapCode(p.Maps[WindowsUnicode], int(glyphList()[name])), mapCode(p.Maps[MacRoman], slices.Index(mac[:], name)), p.Named[name],
		}
	}
	for _, glyph := range candidates {
		if glyph != 0 {
			return glyph
		}
	}
	return 0
}

// mapCode returns the glyph that a cmap subtable gives a code, or 0.
func mapCode(table binary, code int) int {
	switch table.u16(0) {
	case 0:
		return table.part(6, 256).u8(code)
	case 4:
		size := table.u16(6) // of each of the four arrays that describe the segments
		at := 2 * sort.Search(size/2, func(i int) bool { return table.u16(14+2*i) >= code })
		start, delta, offsetAt := table.u16(16+size+at), table.u16(16+2*size+at), 16+3*size+at
		if at >= size || code < start {
			return 0
		}
		if table.u16(offsetAt) == 0 {
			return (code + delta) & 0xFFFF
		}
		glyph := table.u16(offsetAt + table.u16(offsetAt) + 2*(code-start))
		if glyph == 0 {
			return 0
		}
		return (glyph + delta) & 0xFFFF
	case 6:
		return table.part(10, 2*table.u16(8)).u16(2 * (code - table.u16(6)))
	case 12:
		groups := table.part(16, 12*table.u32(12))
		at := 12 * sort.Search(len(groups)/12, func(i int) bool { return groups.u32(12*i+4) >= code })
		if at < len(groups) && groups.u32(at) <= code {
			return groups.u32(at+8) + code - groups.u32(at)
		}
	}
	return 0
}
