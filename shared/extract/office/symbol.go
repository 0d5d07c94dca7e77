package office

import "strings"

// Office stores a character of a symbol font as its number in the font, often with this added.
const symbolOffset = 0xF000

// symbolFont holds the characters of the Symbol font from number 0x20 on. A space stands for a gap in the font, a part
// of a tall bracket, or the bullet, none of which is prose.
var symbolFont = []rune("" +
	" !∀#∃%&∋()∗+,−./0123456789:;<=>?" +
	"≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_" +
	" αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼ " +
	"                                " +
	" ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂ ÷≠≡≈…  ↵" +
	"ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓" +
	"◊⟨®©™∑           ⟩∫             ")

// shown returns what a reader sees of characters that are set in the font. In Symbol "m" is μ, and in Wingdings "J" is
// no letter at all.
func shown(characters, font string) string {
	isSymbol := strings.EqualFold(font, "Symbol")
	if !isSymbol && !isDingbats(font) {
		return characters
	}
	return strings.Map(func(r rune) rune {
		number := r
		if r >= symbolOffset {
			number -= symbolOffset
		}
		switch {
		case number < ' ' || number > 0xFF:
			return r
		case isSymbol:
			return symbolFont[number-' ']
		default:
			return ' '
		}
	}, characters)
}

func isDingbats(font string) bool {
	switch font {
	case "Wingdings", "Wingdings 2", "Wingdings 3", "Webdings", "Zapf Dingbats", "ZapfDingbats", "Monotype Sorts", "Marlett":
		return true
	}
	return false
}

// shownSymbols is shown for the second font of a run in PowerPoint, which only draws characters with the offset.
func shownSymbols(characters, font string) string {
	return strings.Map(func(r rune) rune {
		if r < symbolOffset {
			return r
		}
		return []rune(shown(string(r), font))[0]
	}, characters)
}
