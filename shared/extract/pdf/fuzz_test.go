package pdf_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tidegate/shared/extract/extracttest"
)

// FuzzNoLayoutLosesAWord scatters words over pages, among all the things that are left out, and looks for each.
func FuzzNoLayoutLosesAWord(f *testing.F) {
	for seed := range uint64(40) {
		f.Add(seed)
	}
	clutter := []string{"", "", "", "", "1", "2", "3", "iv", "a.", "o", "-", `\225`, `\264`, `\255`, "T", "A", "*", ".......", "the", "of", ",", ".", "Page 1", "A B C"}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(choices ...float64) float64 { return choices[random.IntN(len(choices))] }
		var pages, words []string
		for range 1 + random.IntN(3) {
			var pieces []string
			for y := 820.0; y > 20; y -= pick(12, 12, 12, 24, 200) {
				for x := pick(20, 20, 50); x < 500; x += pick(130, 130, 300) {
					before, after := clutter[random.IntN(len(clutter))], clutter[random.IntN(len(clutter))]
					if random.IntN(4) == 0 {
						pieces = append(pieces, in("F", pick(6, 10, 10, 30), x, y+pick(0, 0, 4), before))
						continue
					}
					n := len(words)
					words = append(words, fmt.Sprintf("%cord%c%c", "wW"[random.IntN(2)], 'a'+n/26, 'a'+n%26))
					pieces = append(pieces, at(x, y, before+" "+words[n]+" "+after))
				}
			}
			if random.IntN(3) == 0 {
				random.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
			}
			pages = append(pages, strings.Join(pieces, "")+at(20, 5, "End"))
		}
		prose, err := extracttest.Read(t, "a.pdf", pdf(pages...))
		require.NoError(t, err)
		for _, word := range words {
			require.Equal(t, 1, strings.Count(prose.Text, word), word)
		}
	})
}
