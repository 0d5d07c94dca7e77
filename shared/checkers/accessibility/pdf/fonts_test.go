package pdf_test

import (
	"testing"

	"tidegate/shared/checkers/accessibility/pdf/font/fonttest"
)

// simple sets the page's "a" in a font of the given type, with a font file if one is given.
func simple(subtype, key string, file []byte) edit {
	font := all(
		set("font", "<</Type/Font /Subtype/"+subtype+" /BaseFont/ABCDEF+Plain /Encoding/WinAnsiEncoding /FirstChar 97 /LastChar 98 /Widths[500 500] /FontDescriptor @descriptor>>"),
		set("descriptor", "<</Type/FontDescriptor /FontName/ABCDEF+Plain /Flags 32>>"))
	if file == nil {
		return font
	}
	return all(font, add("descriptor", key+" @file"), set("file", "<<>> stream "+string(file)))
}

func TestSimpleFonts(t *testing.T) {
	trueType := func(maps ...[2]int) edit { return simple("TrueType", "/FontFile2", fonttest.TrueType(maps...)) }
	unicode, symbol, mac := [2]int{3, 1}, [2]int{3, 0}, [2]int{1, 0}
	symbolic := swap("descriptor", "Flags 32", "Flags 4")
	noEncoding := swap("font", "/Encoding/WinAnsiEncoding", "")
	mapped := all(add("font", "/ToUnicode @unicode"), set("unicode", "<<>> stream 1 beginbfchar <61> <0061> endbfchar"))
	unnamed := swap("font", "97/a]", "97/g17]")
	examples := []example{
		{"not embedded", simple("Type1", "", nil), "", "7.21.4.1-1"},
		{"a file that is no font", simple("Type1", "/FontFile", []byte("not a font")), "", "7.21.4.1-1"},
		{"not embedded, and not drawn", all(simple("Type1", "", nil), swap("content", "BT", "BT 3 Tr")), "", ""},
		{"drawn again after Q", all(simple("Type1", "", nil), swap("content", "BT", "q 3 Tr Q BT")), "", "7.21.4.1-1"},
		{"not embedded, and not used", all(simple("Type1", "", nil), swap("content", "(a) Tj", "")), "", ""},
		{"not embedded, in a comment", all(simple("Type1", "", nil), swap("content", line, ""), set("form", "<</Subtype/Form>> stream "+line),
			annotate("/Subtype/FreeText/Contents(a)/AP<</N @form>>", "Annot")), "", "7.21.4.1-1"},
		{"a glyph with no meaning", unnamed, "unmapped-text", "7.21.7-1"},
		{"a glyph that ToUnicode maps", all(unnamed, mapped), "", ""},
		{"a glyph mapped to nothing", all(mapped, swap("unicode", "<0061>", "<0000>")), "unmapped-text", "7.21.7-2"},
		{"a glyph with actual text", all(unnamed, add("p", "/ActualText(a)")), "", "7.21.7-1"},
		{"a glyph as decoration", all(unnamed, swap("content", "/P<</MCID 0>>BDC", "/Artifact BMC")), "", "7.21.7-1"},
		{"a glyph named by its code point", swap("font", "97/a]", "97/uni0061.sc]"), "", "7.21.7-1"},
		{"the placeholder glyph", all(swap("font", "97/a]", "97/.notdef]"), mapped), "", "7.21.8-1"},
		{"TrueType by the Macintosh table", trueType(mac), "", ""},
		{"TrueType with no table of letters", trueType(symbol), "", "7.21.6-1 7.21.4.1-2"},
		{"TrueType with no encoding", all(trueType(unicode), noEncoding), "", "7.21.6-2"},
		{"symbols", all(trueType(symbol, mac), symbolic, noEncoding, mapped), "", ""},
		{"symbols with no meaning", all(trueType(symbol), symbolic, noEncoding), "unmapped-text", "7.21.7-1"},
		{"symbols with an encoding", all(trueType(symbol), symbolic), "", "7.21.6-3"},
		{"symbols with two tables", all(trueType(unicode, mac), symbolic, noEncoding, mapped), "", "7.21.6-4"},
	}
	type1, compact := simple("Type1", "/FontFile", fonttest.Type1()), simple("Type1", "/FontFile3", fonttest.Compact())
	for name, embedded := range map[string]edit{"Type 1": type1, "compact": compact, "TrueType": trueType(unicode)} {
		examples = append(examples,
			example{name, embedded, "", ""},
			example{name + " with another width", all(embedded, swap("font", "[500", "[502")), "", "7.21.5-1"},
			example{name + " without the glyph", all(embedded, swap("content", "(a)", "(b)")), "", "7.21.4.1-2"})
	}
	for name, embedded := range map[string]edit{"Type 1": type1, "compact": compact} {
		examples = append(examples,
			example{name + " with its own encoding", all(embedded, noEncoding, symbolic), "", ""},
			example{name + " with its glyphs listed", all(embedded, add("descriptor", "/CharSet(/a)")), "", ""},
			example{name + " with too few listed", all(embedded, add("descriptor", "/CharSet()")), "", "7.21.4.2-1"},
			example{name + " with too many listed", all(embedded, add("descriptor", "/CharSet(/a/b)")), "", "7.21.4.2-1"})
	}
	try(t, examples)
}

func TestCompositeFonts(t *testing.T) {
	const collection = "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
	composite := all(
		simple("TrueType", "/FontFile2", fonttest.TrueType()), swap("content", "(a)", "<0001>"),
		set("font", "<</Type/Font /Subtype/Type0 /BaseFont/ABCDEF+Plain /Encoding/Identity-H /DescendantFonts[@descendant] /ToUnicode @unicode>>"),
		set("descendant", "<</Type/Font /Subtype/CIDFontType2 /BaseFont/ABCDEF+Plain "+collection+" /CIDToGIDMap/Identity /W[0 2 500] /FontDescriptor @descriptor>>"),
		set("unicode", "<<>> stream 1 beginbfrange <0000> <0002> <0060> endbfrange"))
	ownCMap := all(swap("font", "/Identity-H", " @cmap"), swap("content", "<0001>", "<02>"), set("cmap",
		"<</CMapName/Own "+collection+">> stream /WMode 0 def 1 begincodespacerange <00> <7F> endcodespacerange 1 begincidchar <02> 1 endcidchar"))
	cidSet := func(bits string) edit { return all(add("descriptor", "/CIDSet @set"), set("set", "<<>> stream "+bits)) }
	noUnicode := swap("font", "/ToUnicode @unicode", "")
	examples := []example{
		{"sound", all(), "", ""},
		{"no ToUnicode", noUnicode, "unmapped-text", "7.21.7-1"},
		{"a gap in ToUnicode", swap("unicode", "<0002> <0060>", "<0000> [<0060>]"), "unmapped-text", "7.21.7-1"},
		{"a known collection", all(noUnicode, swap("descendant", "(Identity)", "(Japan1)")), "", ""},
		{"the placeholder glyph", all(noUnicode, swap("content", "<0001>", "<0000>")), "", "7.21.7-1 7.21.8-1"},
		{"a missing glyph", swap("content", "<0001>", "<0002>"), "", "7.21.4.1-2 7.21.8-1"},
		{"another width", swap("descendant", "/W[0 2 500]", "/W[1[400]]"), "", "7.21.5-1"},
		{"no map to glyphs", swap("descendant", "/CIDToGIDMap/Identity", ""), "", "7.21.3.2-1"},
		{"its CIDs listed", cidSet("\xC0"), "", ""},
		{"too few CIDs listed", cidSet("\x80"), "", "7.21.4.2-2"},
		{"a CMap of its own", ownCMap, "", ""},
		{"a CMap for another collection", swap("font", "Identity-H", "UniJIS-UCS2-H"), "", "7.21.3.1-1"},
		{"an unknown CMap", swap("font", "Identity-H", "Mystery-H"), "", "7.21.3.1-1 7.21.3.3-1"},
		{"a CMap with two directions", all(ownCMap, add("cmap", "/WMode 1")), "", "7.21.3.3-2"},
		{"a CMap that builds on an unknown one", all(ownCMap, swap("cmap", "/WMode", "/Mystery usecmap /WMode")), "", "7.21.3.3-3"},
		{"a CMap that builds on itself", all(ownCMap, add("cmap", "/UseCMap @cmap")), "", ""},
	}
	for i := range examples {
		examples[i].change = all(composite, examples[i].change)
	}
	try(t, examples)
}
