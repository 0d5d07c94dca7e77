// Package font reads a PDF's fonts far enough to say which character and which glyph each code stands for. Its
// readers of font files accept any bytes.
package font

import (
	"errors"
	"iter"
	"regexp"

	"tidegate/shared/checkers/accessibility/pdf/object"
)

// Font is a font dictionary. A simple font has codes of one byte, which its encoding gives glyph names. A composite
// font has a CMap, which turns its codes into the CIDs of a second dictionary, the descendant.
type Font struct {
	Dict, Descendant, Descriptor object.Value
	// Name leaves out the prefix that marks a subset, which differs with each export.
	Name     string
	IsSubset bool
	// CMap is nil in a simple font.
	CMap *CMap
	// Differences holds the glyph names that a simple font's encoding sets by itself.
	Differences map[int]string

	names     encoding
	toUnicode *CMap
	// What follows is read at first use, since only an audit needs it for most fonts.
	program     *Program
	programRead bool
	cidToGlyph  binary
	cidWidths   map[int]float64
}

var subsetPrefix = regexp.MustCompile(`^[A-Z]{6}\+`)

// Read reads a font's dictionaries and CMaps. After an error the font is of use only for its name.
func Read(dict object.Value) (*Font, error) {
	f := &Font{Dict: dict, Descriptor: dict.Get("FontDescriptor")}
	name := dict.Get("BaseFont").Name()
	var cmapErr, unicodeErr error
	if f.Type() == "Type0" {
		for _, descendant := range dict.Get("DescendantFonts").Items() {
			f.Descendant, f.Descriptor, name = descendant, descendant.Get("FontDescriptor"), descendant.Get("BaseFont").Name()
		}
		f.CMap, cmapErr = readCMap(dict.Get("Encoding"))
	} else {
		f.readEncoding()
	}
	f.Name, f.IsSubset = object.Text([]byte(subsetPrefix.ReplaceAllString(name, ""))), subsetPrefix.MatchString(name)
	f.toUnicode, unicodeErr = readCMap(dict.Get("ToUnicode"))
	return f, errors.Join(cmapErr, unicodeErr)
}

// Type returns the font's subtype, such as "TrueType" or "Type0".
func (f *Font) Type() string { return f.Dict.Get("Subtype").Name() }

// IsSymbolic reports whether the font says that it has glyphs outside the standard Latin set.
func (f *Font) IsSymbolic() bool { return f.Descriptor.Get("Flags").Int()&4 != 0 }

// Collection returns the collection that a composite font's CIDs belong to.
func (f *Font) Collection() Collection { return readCollection(f.Descendant.Get("CIDSystemInfo")) }

// CMapCollection returns the collection that a composite font's CMap is made for.
func (f *Font) CMapCollection() Collection {
	cmap := f.Dict.Get("Encoding")
	if cmap.Has("CIDSystemInfo") {
		return readCollection(cmap.Get("CIDSystemInfo"))
	}
	collection, known := Predefined(cmap.Name())
	if known {
		return collection
	}
	return f.CMap.Collection
}

// BaseEncoding returns the name of the encoding that a simple font starts from, or "" for the font file's own.
func (f *Font) BaseEncoding() string {
	return f.Dict.Get("Encoding").Name() + f.Dict.Get("Encoding").Get("BaseEncoding").Name()
}

func (f *Font) readEncoding() {
	switch f.BaseEncoding() {
	case "WinAnsiEncoding":
		f.names = winAnsiEncoding()
	case "MacRomanEncoding":
		f.names = macRomanEncoding()
	case "StandardEncoding":
		f.names = standardEncoding()
	}
	f.Differences = map[int]string{}
	code := 0
	for _, item := range f.Dict.Get("Encoding").Get("Differences").Items() {
		if item.IsNumber() {
			code = item.Int()
			continue
		}
		if 0 <= code && code < len(f.names) {
			f.names[code], f.Differences[code] = item.Name(), item.Name()
		}
		code++
	}
}

// Program returns the embedded font file, or nil if there is none that can be read.
func (f *Font) Program() *Program {
	if f.programRead {
		return f.program
	}
	f.programRead = true
	for _, key := range []string{"FontFile", "FontFile2", "FontFile3"} {
		data, err := f.Descriptor.Get(key).Stream()
		if err == nil && f.program == nil {
			f.program, _ = readProgram(data)
		}
	}
	f.cidToGlyph, _ = f.Descendant.Get("CIDToGIDMap").Stream() // if it is damaged, CIDs stand for themselves
	return f.program
}

// Codes yields the codes in a string. It yields none if that takes one of the Chinese, Japanese or Korean CMaps that
// readers bring with them.
func (f *Font) Codes(text []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for len(text) > 0 && (f.CMap == nil || !f.CMap.opaque) {
			length := 1
			if f.CMap != nil {
				length = f.CMap.codeLength(text)
			}
			if !yield(bigEndian(text[:length])) {
				return
			}
			text = text[length:]
		}
	}
}

// GlyphName returns the name that a simple font gives a code, or "".
func (f *Font) GlyphName(code int) string {
	switch {
	case f.CMap != nil:
		return ""
	case f.names[code] != "" || f.BaseEncoding() != "" || f.Type() == "Type3":
		return f.names[code]
	case f.Program() != nil && !f.program.IsTrueType:
		return f.program.builtIn[code]
	case f.IsSymbolic() || f.isStandardSymbols():
		return ""
	}
	return standardEncoding()[code]
}

// isStandardSymbols reports whether this is one of the two fonts of symbols whose encodings every reader knows.
func (f *Font) isStandardSymbols() bool {
	return f.Type() == "Type1" && (f.Name == "Symbol" || f.Name == "ZapfDingbats")
}

// Character returns the character that a code stands for, and whether a reader can know it. Where readers take it
// from tables of their own, it is U+FFFD.
func (f *Font) Character(code int) (rune, bool) {
	const theirs = '\uFFFD'
	target, mapped := f.toUnicode.lookUp(code)
	switch {
	case mapped:
		return rune(target), true
	case f.toUnicode.opaque:
		return theirs, true
	case f.CMap != nil:
		return theirs, f.Collection().hasKnownCharacters()
	}
	name := f.GlyphName(code)
	switch {
	case Listed(name):
		return glyphList()[name], true
	case name == "":
		return theirs, f.isStandardSymbols() || f.BaseEncoding() == "MacExpertEncoding"
	}
	return theirs, dingbats()[name] != 0
}
