package font

// compactPart is what the widths of a compact font's glyphs depend on. A font that is keyed by CID has several parts.
type compactPart struct {
	scale, defaultWidth, nominalWidth float64
	local, global                     index
}

// partOf returns the number of the part that a glyph belongs to.
func partOf(file binary, top dict, glyph int) int {
	if top[keyFDSelect] == nil {
		return 0
	}
	table := file.from(top.at(keyFDSelect))
	if table.u8(0) == 0 {
		return table.u8(1 + glyph)
	}
	for i := range table.u16(1) {
		if glyph < table.u16(6+3*i) { // where the next range starts
			return table.u8(5 + 3*i)
		}
	}
	return 0
}

func readPart(file binary, top dict, i int) compactPart {
	own, scale := top, 1000*top.number(keyMatrix, 0)
	if top[keyFDArray] != nil {
		own = readDict(index(file.from(top.at(keyFDArray))).item(i))
		inner := own.number(keyMatrix, 0)
		switch {
		case scale == 0:
			scale = 1000 * inner
		case inner != 0:
			scale *= inner
		}
	}
	if scale == 0 {
		scale = 1
	}
	at := int(own.number(keyPrivate, 1))
	private := readDict(file.part(at, own.at(keyPrivate)))
	part := compactPart{scale: scale, defaultWidth: private.number(keyDefaultWidth, 0), nominalWidth: private.number(keyNominalWidth, 0)}
	if private[keySubroutines] != nil {
		part.local = index(file.from(at + private.at(keySubroutines)))
	}
	return part
}

// The operators that can start a glyph's outline (Adobe Technical Note 5177).
const (
	opHStem      = 1
	opVStem      = 3
	opVMoveTo    = 4
	opCallLocal  = 10
	opReturn     = 11
	opEndChar    = 14
	opHStemHM    = 18
	opHintMask   = 19
	opCounter    = 20
	opRMoveTo    = 21
	opHMoveTo    = 22
	opVStemHM    = 23
	opShortInt   = 28
	opCallGlobal = 29
	opFixed      = 255
)

// width runs an outline up to its first drawing operator. An operand more than that takes is the width.
func (part compactPart) width(outline binary) (float64, bool) {
	const maxSteps = 1000 // an operator takes at most 48 operands, so only a subroutine that calls itself needs more
	var stack []float64
	var callers []binary
	for range maxSteps {
		op := outline.u8(0)
		switch op {
		case opHStem, opVStem, opHStemHM, opVStemHM, opHintMask, opCounter, opRMoveTo, opEndChar, opVMoveTo, opHMoveTo:
			takesOne := op == opVMoveTo || op == opHMoveTo
			if len(stack) > 0 && (len(stack)%2 == 0) == takesOne {
				return (part.nominalWidth + stack[0]) * part.scale, true
			}
			return part.defaultWidth * part.scale, true
		case opCallLocal, opCallGlobal:
			if len(stack) == 0 {
				return 0, false
			}
			callers = append(callers, outline.from(1))
			outline, stack = part.subroutine(op, int(stack[len(stack)-1])), stack[:len(stack)-1]
		case opReturn:
			if len(callers) == 0 {
				return 0, false
			}
			outline, callers = callers[len(callers)-1], callers[:len(callers)-1]
		case opShortInt:
			stack, outline = append(stack, float64(int16(outline.u16(1)))), outline.from(3)
		case opFixed:
			stack, outline = append(stack, float64(int32(outline.u32(1)))/65536), outline.from(5)
		default:
			if op < 32 {
				return 0, false
			}
			value, rest := outline.shortNumber()
			stack, outline = append(stack, value), rest
		}
	}
	return 0, false
}

func (part compactPart) subroutine(op, number int) binary {
	list := part.local
	if op == opCallGlobal {
		list = part.global
	}
	switch {
	case list.len() < 1240:
		return list.item(number + 107)
	case list.len() < 33900:
		return list.item(number + 1131)
	}
	return list.item(number + 32768)
}
