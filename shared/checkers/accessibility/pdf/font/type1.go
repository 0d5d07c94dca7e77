package font

import (
	"bytes"

	"tidegate/shared/checkers/accessibility/pdf/token"
)

// The keys with which every Type 1 font scrambles its private part, and each outline within that.
const (
	privateKey = 55665
	outlineKey = 4330
)

// readType1 reads a font in the Adobe Type 1 format.
func readType1(file []byte) (*Program, error) {
	public, private, found := bytes.Cut(withoutSegments(file), []byte("eexec"))
	if !found {
		return nil, errProgram
	}
	p := &Program{Named: map[string]int{NotDefined: 0}}
	scale := p.readType1Header(public)
	outlines := []binary{nil}

	private = bytes.TrimLeft(private, " \t\r\n")
	if len(bytes.Trim(binary(private).part(0, 4), "0123456789abcdefABCDEF")) == 0 {
		private = (&token.Scanner{Rest: append([]byte("<"), private...)}).Next().Append(nil)
	}
	s := &token.Scanner{Rest: unscramble(private, privateKey, 4)}
	padding := 4
	var name, previous token.Token
	for t := s.Next(); t.Kind != token.End && !t.Is("closefile"); name, previous, t = previous, t, s.Next() {
		if previous.Name() == "lenIV" {
			padding = t.Int()
		}
		if previous.Kind != token.Number || !t.Is("RD") && !t.Is("-|") {
			continue
		}
		data := binary(s.Rest).part(1, previous.Int())
		s.Rest = binary(s.Rest).from(1 + len(data))
		switch name.Name() {
		case "": // a subroutine
		case NotDefined:
			outlines[0] = data
		default:
			p.Named[name.Name()] = len(outlines)
			outlines = append(outlines, data)
		}
	}
	if len(outlines) == 1 && outlines[0] == nil {
		return nil, errProgram
	}
	p.glyphs = len(outlines)
	p.width = func(glyph int) (float64, bool) {
		width, known := type1Width(unscramble(outlines[glyph], outlineKey, padding))
		return width * scale, known
	}
	return p, nil
}

// withoutSegments removes the headers of a font that was embedded just as it is stored on a disk.
func withoutSegments(file binary) []byte {
	const marker = 0x80
	if file.u8(0) != marker {
		return file
	}
	var joined []byte
	for file.u8(0) == marker {
		segment := file.part(6, file.u8(2)|file.u8(3)<<8|file.u8(4)<<16|file.u8(5)<<24)
		joined, file = append(joined, segment...), file.from(6+len(segment))
	}
	return joined
}

// readType1Header reads the font's own encoding, and returns what turns its units into thousandths.
func (p *Program) readType1Header(text []byte) (scale float64) {
	scale = 1
	s := &token.Scanner{Rest: text}
	var code, previous token.Token
	for t := s.Next(); t.Kind != token.End; code, previous, t = previous, t, s.Next() {
		switch {
		case previous.Name() == "FontMatrix" && t.Kind == token.Open:
			scale = 1000 * s.Next().Float()
		case previous.Name() == "Encoding" && t.Is("StandardEncoding"):
			p.builtIn = standardEncoding()
		case t.Is("put") && code.Kind == token.Number && 0 <= code.Int() && code.Int() < len(p.builtIn):
			p.builtIn[code.Int()] = previous.Name()
		}
	}
	return scale
}

// unscramble drops the padding at the start. Negative padding means that the data is not scrambled.
func unscramble(data []byte, key uint16, padding int) binary {
	if padding < 0 {
		return data
	}
	plain := make(binary, len(data))
	for i, b := range data {
		plain[i] = b ^ byte(key>>8)
		key = (uint16(b)+key)*52845 + 22719
	}
	return plain.from(padding)
}

// type1Width runs an outline up to its first operator, which sets the side bearing and the width.
func type1Width(outline binary) (float64, bool) {
	const hsbw, escape, sbw, div, long = 13, 12, 7, 12, 255
	var stack []float64
	for {
		op, n := outline.u8(0), len(stack)
		switch {
		case op == long:
			stack, outline = append(stack, float64(int32(outline.u32(1)))), outline.from(5)
		case op >= 32:
			value, rest := outline.shortNumber()
			stack, outline = append(stack, value), rest
		case op == escape && outline.u8(1) == div && n >= 2:
			stack, outline = append(stack[:n-2], stack[n-2]/stack[n-1]), outline.from(2)
		case op == hsbw && n == 2:
			return stack[1], true
		case op == escape && outline.u8(1) == sbw && n == 4:
			return stack[2], true
		default:
			return 0, false
		}
	}
}
