package font

import (
	"bytes"
	"errors"
)

// Program is an embedded font file, as far as the checks need it. Its glyphs are numbered from 0, which is .notdef.
type Program struct {
	glyphs int
	// width returns a glyph's advance in thousandths of the font's size, and whether that could be worked out.
	width func(glyph int) (float64, bool)
	// Named holds the glyphs of a font that names them, and byCID those of a font that is keyed by CID.
	Named map[string]int
	byCID map[int]int
	// builtIn is a Type 1 or compact font's own encoding.
	builtIn encoding
	// IsTrueType tells a font whose codes reach its glyphs through Maps, the subtables of its cmap table.
	IsTrueType bool
	Maps       map[MapID]binary
}

var errProgram = errors.New("not a font program")

// readProgram goes by a font file's first bytes, as readers do, and not by the key that it is embedded under.
func readProgram(data []byte) (*Program, error) {
	switch {
	case len(data) < 4:
		return nil, errProgram
	case data[0] == 1:
		return readCompact(data)
	case data[0] == 0, bytes.HasPrefix(data, []byte("true")), bytes.HasPrefix(data, []byte("OTTO")), bytes.HasPrefix(data, []byte("ttcf")):
		return readOpenType(data)
	}
	return readType1(data)
}

// binary is part of a font file. What lies outside it reads as zero, so a damaged file needs no checks along the way.
type binary []byte

func (b binary) part(at, length int) binary {
	if at < 0 || at > len(b) || length < 0 {
		return nil
	}
	return b[at : at+min(length, len(b)-at)]
}

func (b binary) from(at int) binary { return b.part(at, len(b)) }
func (b binary) u8(at int) int      { return bigEndian(b.part(at, 1)) }
func (b binary) u16(at int) int     { return bigEndian(b.part(at, 2)) }
func (b binary) u32(at int) int     { return bigEndian(b.part(at, 4)) }

// bigEndian reads a number of up to four bytes.
func bigEndian(data []byte) int {
	var n uint32
	for _, b := range data {
		n = n<<8 | uint32(b)
	}
	return int(n)
}

// shortNumber reads the forms of number that Type 1 and compact fonts share, whose first byte is from 32 to 254.
func (b binary) shortNumber() (value float64, rest binary) {
	first := b.u8(0)
	switch {
	case first <= 246:
		return float64(first - 139), b.from(1)
	case first <= 250:
		return float64((first-247)*256 + b.u8(1) + 108), b.from(2)
	}
	return float64(-(first-251)*256 - b.u8(1) - 108), b.from(2)
}
