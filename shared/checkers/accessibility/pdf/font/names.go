package font

import (
	_ "embed" // for the lists of names
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/encoding/charmap"
)

// NotDefined names the glyph that a font draws, often as an empty box, when it lacks the one that was asked for.
const NotDefined = ".notdef"

var (
	// Adobe's lists of the glyph names that stand for known characters. Each file holds its notice.
	//go:embed glyphlist.txt
	glyphListFile string
	//go:embed zapfdingbats.txt
	dingbatsFile string
	// The names that the Compact Font Format gives numbers to, in the order of those numbers.
	//go:embed cffnames.txt
	cffNamesFile string

	glyphList = sync.OnceValue(func() map[string]rune { return readGlyphList(glyphListFile) })
	dingbats  = sync.OnceValue(func() map[string]rune { return readGlyphList(dingbatsFile) })
	cffNames  = sync.OnceValue(func() []string { return strings.Fields(cffNamesFile) })
)

// readGlyphList keeps only the first character of a name that stands for several.
func readGlyphList(file string) map[string]rune {
	list := map[string]rune{}
	for line := range strings.Lines(file) {
		name, code, found := strings.Cut(line, ";")
		if found && !strings.HasPrefix(name, "#") {
			r, _ := strconv.ParseInt(code[:4], 16, 32)
			list[name] = rune(r)
		}
	}
	return list
}

// Listed reports whether a glyph's name is in the Adobe Glyph List.
func Listed(name string) bool { return glyphList()[name] != 0 }

var spelledOut = regexp.MustCompile(`^(uni([0-9A-F]{4})+|u[0-9A-F]{4,6})$`)

// Derivable reports whether a reader can work out a glyph's characters from a name such as "uni20AC", "f_i" or "a.sc".
func Derivable(name string) bool {
	base, _, _ := strings.Cut(name, ".")
	for part := range strings.SplitSeq(base, "_") {
		if !Listed(part) && !spelledOut.MatchString(part) {
			return false
		}
	}
	return true
}

// encoding gives the glyph name for each code of a simple font, or "".
type encoding [256]string

func emptyEncoding() (e encoding) {
	for code := range e {
		e[code] = NotDefined
	}
	return e
}

// standardEncoding gives its codes, in order, to the first of the Compact Font Format's names.
var standardEncoding = sync.OnceValue(func() encoding {
	e := emptyEncoding()
	names := cffNames()[1:]
	for _, span := range [][2]int{
		{32, 126}, {161, 175}, {177, 180}, {182, 189}, {191, 191}, {193, 200}, {202, 203}, {205, 208},
		{225, 225}, {227, 227}, {232, 235}, {241, 241}, {245, 245}, {248, 251},
	} {
		names = names[copy(e[span[0]:span[1]+1], names):]
	}
	return e
})

var winAnsiEncoding = sync.OnceValue(func() encoding {
	e := fromCodePage(charmap.Windows1252)
	e[0x80], e[0xA0], e[0xAD] = "Euro", "space", "hyphen"
	for code := ' '; code < 256; code++ {
		if e[code] == NotDefined {
			e[code] = "bullet"
		}
	}
	return e
})

var macRomanEncoding = sync.OnceValue(func() encoding {
	e := fromCodePage(charmap.Macintosh)
	for code, name := range map[int]string{
		173: "notequal", 176: "infinity", 178: "lessequal", 179: "greaterequal", 182: "partialdiff", 183: "summation",
		184: "product", 185: "pi", 186: "integral", 189: "Omega", 195: "radical", 197: "approxequal", 198: "Delta",
		202: "space", 215: "lozenge", 219: "currency", 240: "apple",
	} {
		e[code] = name
	}
	return e
})

// fromCodePage names those of a code page's characters that are in Adobe's standard Latin set.
func fromCodePage(page *charmap.Charmap) encoding {
	e := emptyEncoding()
	for _, name := range cffNames()[1:latinNames] {
		code, held := page.EncodeRune(glyphList()[name])
		if held {
			e[code] = name
		}
	}
	return e
}

// latinNames is how many of the Compact Font Format's names, counting .notdef, make up the standard Latin set.
const latinNames = 229
