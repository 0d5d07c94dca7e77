package extract_test

import (
	"math/rand/v2"
	"regexp"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"tidegate/shared/extract"
	"tidegate/shared/extract/extracttest"
)

func FuzzPlainText(f *testing.F) { fuzz(f, "a.txt") }
func FuzzHTML(f *testing.F)      { fuzz(f, "a.html") }
func FuzzMarkdown(f *testing.F)  { fuzz(f, "a.md") }
func FuzzMDX(f *testing.F)       { fuzz(f, "a.mdx") }

var notNormalised = regexp.MustCompile(`^\s|\s$| \s|\s |\n\n\n|[\x00-\x09\x0B-\x1F\x{FDD0}\x{FDD1}]`)

// fuzz asserts that any file gives normalised text with a sound map, or is refused for a reason other than a crash.
func fuzz(f *testing.F, key string) {
	g := grammars[key]
	f.Add(g.document(rand.New(rand.NewPCG(1, 2))))
	for _, pieces := range [][]string{g.blocks, g.inlines} {
		for _, piece := range pieces {
			f.Add(piece)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		prose, err := extracttest.Read(t, key, source)
		if err != nil {
			require.ErrorAs(t, err, new(*extract.Unreadable))
			require.NotContains(t, err.Error(), "is damaged")
			return
		}
		require.True(t, utf8.ValidString(prose.Text) && norm.NFC.IsNormalString(prose.Text), "%q", prose.Text)
		require.False(t, notNormalised.MatchString(prose.Text), "%q", prose.Text)
		last := -1
		for _, mark := range prose.Marks {
			require.True(t, last < mark.Offset && utf8.RuneStart(prose.Text[mark.Offset]) && mark.Line > 0 && mark.Column > 0, "%v", prose)
			last = mark.Offset
		}
		for _, heading := range prose.Headings {
			require.True(t, utf8.ValidString(prose.Text[heading.Start:heading.End]), "%v", prose)
		}
	})
}
