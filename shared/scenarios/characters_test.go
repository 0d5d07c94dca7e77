package scenarios

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidegate/shared/app/operate"
	"tidegate/shared/checkers/languagetool"
	"tidegate/shared/checkers/silvertext"
	"tidegate/shared/sandbox"
)

// longBacklog is some long documents for LanguageTool, under its default limits. Sizes are in UTF-16 units.
type longBacklog struct {
	name                string
	document, paragraph [2]int        // the least and the most
	reply               time.Duration // for a part of 20,000, and in proportion for a shorter one
}

var longBacklogs = []longBacklog{
	{"Documents of 20,000 to 200,000, paragraphs of 100 to 900; replies in 2 s", [2]int{20_000, 200_000}, [2]int{100, 900}, 2 * time.Second},
	{"The same; replies in 20 s", [2]int{20_000, 200_000}, [2]int{100, 900}, 20 * time.Second},
	{"Documents just over one part; replies in 2 s", [2]int{20_100, 21_000}, [2]int{100, 900}, 2 * time.Second},
	{"Paragraphs of 19,000; replies in 2 s", [2]int{50_000, 100_000}, [2]int{19_000, 19_000}, 2 * time.Second},
	{"One document of one paragraph; replies in 5 s", [2]int{900_000, 900_000}, [2]int{900_000, 900_000}, 5 * time.Second},
}

func (b longBacklog) text(d *dice, key string) string {
	const sentence = " The café 🌊 by the harbour is open all day." // 44 units
	sentences := func(size [2]int) int { return (size[0] + d.below(size[1]-size[0])) / 44 }
	var text strings.Builder
	text.WriteString(key)
	for left := sentences(b.document); left > 0; {
		n := min(left, sentences(b.paragraph))
		text.WriteString("\n\n" + strings.Repeat(sentence, n)[1:])
		left -= n
	}
	return text.String()
}

// share returns how much of the ceiling was checked in the first so many minutes, with work waiting throughout.
func (b longBacklog) share(t *testing.T, seed, minutes int, inStack bool) (share float64) {
	const perMinute = 75_000
	simulate(t, func(w *world) {
		w.setKey(silvertext.Key, "")
		w.useLanguageTool(sandbox.LanguageToolOptions{Duration: func(size int) time.Duration { return b.reply * time.Duration(size) / 20_000 }})
		w.configure("languagetool: {base_url: 'https://languagetool.invalid'}")
		d, period := newDice(seed), time.Duration(minutes)*time.Minute
		var keys []string
		for size := 0; size < (minutes+2)*perMinute*11/10; { // in bytes, which are a little more than units
			key := fmt.Sprintf("%03d.txt", len(keys))
			content := b.text(d, key)
			w.write(key, content)
			keys, size = append(keys, key), size+len(content)
		}

		if inStack {
			require.NoError(w, operate.Pause(w.ctx, w.operator(), w.service(languagetool.Name)))
			require.NoError(w, w.deliver(keys...))
			require.NoError(w, operate.Resume(w.ctx, w.operator(), w.service(languagetool.Name)))
			began := time.Now()
			w.startWith(func() []time.Duration { return []time.Duration{min(d.between(0, 59*time.Second), time.Since(began))} })
			time.Sleep(period + 10*time.Second)
		} else {
			w.run("", w.documents, period+10*time.Second)
		}
		w.keptThePromise()
		stats := w.languagetool.Stats()
		require.Zero(w, stats.TooLong)
		for _, part := range stats.Checked {
			if part.At.Sub(stats.Checked[0].At) < period {
				share += float64(part.Size) / float64(minutes*perMinute)
			}
		}
	})
	return share
}

// Time is virtual here, so this holds on any machine.
func TestLanguageToolRunsNearTheCharacterCeiling(t *testing.T) {
	t.Parallel()
	for _, b := range longBacklogs {
		t.Run(b.name, func(t *testing.T) {
			t.Parallel()
			require.GreaterOrEqual(t, b.share(t, 1, 20, true), 0.9)
		})
	}
}

func printCharacterShares(t *testing.T) {
	const runs, minutes = 3, 60
	fmt.Print("\n| Backlog | A stack | Its worst seed | `tidegate run` |\n|---|---|---|---|\n")
	for _, b := range longBacklogs {
		mean, worst := 0.0, 1.0
		for seed := 1; seed <= runs; seed++ {
			share := b.share(t, seed, minutes, true)
			mean, worst = mean+share/runs, min(worst, share)
		}
		fmt.Printf("| %s | **%.3f** | %.3f | %.3f |\n", b.name, mean, worst, b.share(t, 1, minutes, false))
	}
}
