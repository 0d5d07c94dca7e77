package font

import (
	"testing"

	"github.com/stretchr/testify/require"

	"tidegate/shared/checkers/accessibility/pdf/font/fonttest"
)

func FuzzAnyFontFileCanBeAskedAnything(f *testing.F) {
	f.Add(fonttest.TrueType([2]int{3, 1}, [2]int{3, 0}, [2]int{1, 0}))
	f.Add(fonttest.Compact())
	f.Add(fonttest.Type1())
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := readProgram(data)
		if err != nil {
			return
		}
		for _, glyph := range p.Named {
			require.GreaterOrEqual(t, glyph, 0)
		}
		for i := range min(p.glyphs, 128) {
			p.width(i)
		}
		for _, name := range []string{"", "a", "Euro"} {
			p.trueTypeGlyph('a', name)
		}
	})
}

func FuzzAnyCMapSplitsAnyText(f *testing.F) {
	f.Add([]byte("/Identity-H usecmap 2 begincodespacerange <00> <7F> <8000> <FFFF> endcodespacerange "+
		"1 beginbfrange <00> <01> [<0061> /b] endbfrange 1 begincidrange <8000> <80FF> 7 endcidrange"), []byte("a\x80\x01"))
	f.Fuzz(func(t *testing.T, cmap, text []byte) {
		c := &CMap{mapped: map[int]int{}}
		c.parse(cmap, true)
		require.LessOrEqual(t, len(c.mapped), maxMappings)
		codes := 0
		for range (&Font{CMap: c}).Codes(text) {
			codes++
			require.LessOrEqual(t, codes, len(text))
		}
	})
}
