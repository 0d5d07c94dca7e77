package font

import (
	"strconv"
	"strings"
)

// The keys of a compact font's dictionaries. Those of two bytes are counted from twoBytes.
const (
	keyCharset      = 15
	keyEncoding     = 16
	keyCharStrings  = 17
	keyPrivate      = 18
	keySubroutines  = 19
	keyDefaultWidth = 20
	keyNominalWidth = 21
	twoBytes        = 1200
	keyMatrix       = twoBytes + 7
	keyCollection   = twoBytes + 30
	keyFDArray      = twoBytes + 36
	keyFDSelect     = twoBytes + 37
)

// readCompact reads a font in the Compact Font Format (Adobe Technical Note 5176).
func readCompact(file binary) (*Program, error) {
	names := index(file.from(file.u8(2)))
	tops := names.next()
	ownNames := tops.next()
	top := readDict(tops.item(0))
	outlines := index(file.from(top.at(keyCharStrings)))
	if top.at(keyCharStrings) == 0 || outlines.len() == 0 {
		return nil, errProgram
	}
	p := &Program{glyphs: outlines.len()}
	charset := readCharset(file, top.at(keyCharset), p.glyphs)
	if top[keyCollection] != nil {
		p.byCID = map[int]int{}
		for glyph, cid := range charset {
			p.byCID[cid] = glyph
		}
	} else {
		p.nameGlyphs(file, top, charset, ownNames)
	}
	parts := map[int]compactPart{}
	p.width = func(glyph int) (float64, bool) {
		i := partOf(file, top, glyph)
		part, known := parts[i]
		if !known {
			part = readPart(file, top, i)
			part.global = ownNames.next()
			parts[i] = part
		}
		return part.width(outlines.item(glyph))
	}
	return p, nil
}

// index is a compact font's list of items, and all that follows it.
type index binary

func (x index) len() int { return binary(x).u16(0) }

func (x index) offset(i int) int {
	size := binary(x).u8(2)
	return 2 + (x.len()+1)*size + bigEndian(binary(x).part(3+i*size, size))
}

func (x index) item(i int) binary {
	if i < 0 || i >= x.len() {
		return nil
	}
	return binary(x).part(x.offset(i), x.offset(i+1)-x.offset(i))
}

// next returns the index that follows this one.
func (x index) next() index {
	if x.len() == 0 {
		return index(binary(x).from(2))
	}
	return index(binary(x).from(x.offset(x.len())))
}

// dict gives the operands of each key.
type dict map[int][]float64

func (d dict) number(key, i int) float64 {
	if i >= len(d[key]) {
		return 0
	}
	return d[key][i]
}

func (d dict) at(key int) int { return int(d.number(key, 0)) }

func readDict(data binary) dict {
	d := dict{}
	var operands []float64
	for len(data) > 0 {
		var value float64
		first := data.u8(0)
		switch {
		case first == 12:
			d[twoBytes+data.u8(1)], operands, data = operands, nil, data.from(2)
			continue
		case first < 28:
			d[first], operands, data = operands, nil, data.from(1)
			continue
		case first == 28:
			value, data = float64(int16(data.u16(1))), data.from(3)
		case first == 29:
			value, data = float64(int32(data.u32(1))), data.from(5)
		case first == 30:
			value, data = readReal(data.from(1))
		default:
			value, data = data.shortNumber()
		}
		operands = append(operands, value)
	}
	return d
}

// readReal reads a number that is spelled in half bytes.
func readReal(data binary) (float64, binary) {
	spellings := [...]string{"0", "1", "2", "3", "4", "5", "6", "7", "8", "9", ".", "E", "E-", "", "-"}
	var text strings.Builder
	for i, b := range data {
		for _, half := range [...]byte{b >> 4, b & 15} {
			if int(half) == len(spellings) {
				value, _ := strconv.ParseFloat(text.String(), 64)
				return value, data[i+1:]
			}
			text.WriteString(spellings[half])
		}
	}
	return 0, nil
}

// readCharset returns each glyph's CID, or the number of its name.
func readCharset(file binary, at, glyphs int) []int {
	charset := []int{0}
	add := func(first, more int) {
		for id := first; id <= first+more && len(charset) < glyphs; id++ {
			charset = append(charset, id)
		}
	}
	if at <= 2 { // one of the format's own; the expert ones hold no text, and are taken for the first
		add(1, glyphs)
		return charset
	}
	countSize := min(file.u8(at), 2) // the format's number is the size of a range's count
	for rest := file.from(at + 1); len(rest) > 0 && len(charset) < glyphs; rest = rest.from(2 + countSize) {
		add(rest.u16(0), bigEndian(rest.part(2, countSize)))
	}
	return charset
}

// nameGlyphs fills in the names of the glyphs, and the font's own encoding.
func (p *Program) nameGlyphs(file binary, top dict, charset []int, ownNames index) {
	const longestName = 127
	name := func(id int) string {
		if id < len(cffNames()) {
			return cffNames()[id]
		}
		return string(ownNames.item(id-len(cffNames())).part(0, longestName))
	}
	p.Named = map[string]int{}
	for glyph, id := range charset {
		p.Named[name(id)] = glyph
	}
	if top.at(keyEncoding) <= 1 {
		p.builtIn = standardEncoding()
		return
	}
	table := file.from(top.at(keyEncoding))
	countSize, supplemented := table.u8(0)&1, table.u8(0)&0x80 != 0
	glyph, rest := 1, table.from(2)
	for range table.u8(1) {
		last := min(rest.u8(0)+bigEndian(rest.part(1, countSize)), 255)
		for code := rest.u8(0); code <= last && glyph < len(charset); code++ {
			p.builtIn[code] = name(charset[glyph])
			glyph++
		}
		rest = rest.from(1 + countSize)
	}
	for i := 0; supplemented && i < rest.u8(0); i++ {
		p.builtIn[rest.u8(1+3*i)] = name(rest.u16(2 + 3*i))
	}
}
