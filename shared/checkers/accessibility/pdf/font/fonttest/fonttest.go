// Package fonttest makes the smallest font files that tests can embed. Each has two glyphs, .notdef and an "a" that is
// 500 thousandths wide, and no outlines.
package fonttest

import (
	"encoding/binary"
	"fmt"
	"slices"
)

func words(values ...int) []byte {
	var data []byte
	for _, value := range values {
		data = binary.BigEndian.AppendUint16(data, uint16(value))
	}
	return data
}

// TrueType returns a font with a cmap subtable for each pair of a platform and an encoding.
func TrueType(maps ...[2]int) []byte {
	cmap := words(0, len(maps))
	var subtables []byte
	for _, id := range maps {
		code := int('a')
		if id == [2]int{3, 0} {
			code += 0xF000
		}
		cmap = append(cmap, words(id[0], id[1], 0, 4+8*len(maps)+len(subtables))...)
		subtables = append(subtables, words(4, 32, 0, 4, 4, 1, 0, code, 0xFFFF, 0, code, 0xFFFF, 1-code, 1, 0, 0)...)
	}
	tables := []struct {
		name string
		data []byte
	}{
		{"cmap", append(cmap, subtables...)},
		{"head", slices.Concat(make([]byte, 18), words(2048), make([]byte, 34))},
		{"hhea", slices.Concat(make([]byte, 34), words(1))},
		{"hmtx", words(1024, 0, 0)},
		{"maxp", words(0, 0x5000, 2)},
	}
	directory := words(1, 0, len(tables), 0, 0, 0)
	var body []byte
	for _, table := range tables {
		directory = slices.Concat(directory, []byte(table.name), words(0, 0, 0, 12+16*len(tables)+len(body), 0, len(table.data)))
		body = append(body, table.data...)
	}
	return append(directory, body...)
}

// Compact returns a font in the Compact Font Format, whose "a" gets its width from a subroutine.
func Compact() []byte {
	index := func(items ...[]byte) []byte {
		data := append(words(len(items)), 1, 1)
		for _, item := range items {
			data = append(data, data[len(data)-1]+byte(len(item)))
		}
		return append(data, slices.Concat(items...)...)
	}
	small := func(n int) byte { return byte(n + 139) }
	const endChar, callGlobal, back, nameOfA = 14, 29, 11, 66
	charset := append([]byte{0}, words(nameOfA)...)
	outlines := index([]byte{endChar}, []byte{small(-107), callGlobal, endChar})
	private := []byte{248, 36, 21} // a nominal width of 400
	start := func(at int) []byte {
		top := []byte{small(at), 15, small(at + len(charset)), 17, small(len(private)), small(at + len(charset) + len(outlines)), 18}
		return slices.Concat([]byte{1, 0, 4, 1}, index([]byte("Plain")), index(top), words(0), index([]byte{small(100), back}))
	}
	return slices.Concat(start(len(start(0))), charset, outlines, private)
}

// Type1 returns a font in the Adobe Type 1 format.
func Type1() []byte {
	scramble := func(key uint16, text string) []byte {
		data := []byte("\x00\x00\x00\x00" + text)
		for i := range data {
			data[i] ^= byte(key >> 8)
			key = (uint16(data[i])+key)*52845 + 22719
		}
		return data
	}
	outline := scramble(4330, "\x8B\xF8\x88\x0D\x0E") // 0 500 hsbw endchar
	private := fmt.Sprintf("/CharStrings 2 dict dup begin /.notdef %d RD %s ND /a %[1]d RD %s ND end closefile\n", len(outline), outline)
	public := "%!PS-AdobeFont-1.0: Plain\n/FontMatrix [0.001 0 0 0.001 0 0] def /Encoding 256 array dup 97 /a put def currentfile eexec\n"
	return append([]byte(public), scramble(55665, private)...)
}
