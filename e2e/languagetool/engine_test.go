//go:build e2e

package languagetool

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// nginx allows six requests in three seconds, and a body of 2 KB. With many in flight, only the windows hold requests
// back, however slow the engine is.
const shortWindows = "requests: {count: 6, per: 3s}, characters: {count: 4000, per: 3s}, max_text: 1000, in_flight: 20"

// sample is a paragraph with one misspelling, which comes after emoji, accents and code.
type sample struct{ paragraph, wrong, right string }

var (
	english = sample{
		"On day %d the café 😀 has a colourful programme for 👩‍👩‍👧 families. Type `teh` to **recieve** the unsanitised list.",
		"recieve", "receive",
	}
	german = sample{
		"Am Tag %d öffnet das Café 😀 für alle 👩‍👩‍👧 Familien. Die Größe `teh` spielt **nähmlich** keine Rolle für die Gäste.",
		"nähmlich", "nämlich",
	}
)

// document returns Markdown with so many paragraphs, and the findings that it should have.
func (s sample) document(first, paragraphs int) (markdown string, findings []string) {
	for i := range paragraphs {
		line := fmt.Sprintf(s.paragraph, first+i)
		before, _, _ := strings.Cut(line, s.wrong)
		markdown += line + "\n\n"
		findings = append(findings, fmt.Sprintf("%d:%d %s > %s", 2*i+1, utf8.RuneCountInString(before)+1, s.wrong, s.right))
	}
	return markdown, findings
}

// add writes a document of each length, and returns the findings that they should have.
func (s site) add(text sample, lengths ...int) map[string][]string {
	want := map[string][]string{}
	for i, paragraphs := range lengths {
		key := fmt.Sprintf("%02d.md", i)
		markdown, findings := text.document(i+1, paragraphs)
		s.write("docs/"+key, markdown)
		want[key] = findings
	}
	return want
}

func TestFindingsHaveTheirPlacesAndTheWindowsHold(t *testing.T) {
	for language, text := range map[string]sample{"en": english, "de": german} {
		t.Run(language, func(t *testing.T) {
			s := newSite(t, language, shortWindows)
			require.Regexp(t, `ok +languagetool`, s.tidegate(0, "doctor"))
			// The long documents fill the character window, and then the short ones fill the request window.
			want := s.add(text, append(slices.Repeat([]int{20}, 6), slices.Repeat([]int{1}, 14)...)...)
			require.Equal(t, want, s.check())

			sent := s.requests()[1:] // doctor keeps no record in a folder that has had no run
			for _, r := range sent {
				require.Equal(t, http.StatusOK, r.status)
				require.LessOrEqual(t, r.size, 1000)
			}
			requests, size := fullest(sent, 3)
			t.Logf("%d requests; the fullest windows held %d requests, and %d characters", len(sent), requests, size)
			require.LessOrEqual(t, requests, 6)
			require.LessOrEqual(t, size, 4000)
			require.Greater(t, len(sent), 30, "the long documents go in parts")

			require.Equal(t, want, s.check())
			require.Len(t, s.requests()[1:], len(sent), "a second run sends nothing")
		})
	}
}

func TestAutoChecksEachDocumentInItsOwnLanguage(t *testing.T) {
	s := newSite(t, "auto", shortWindows)
	want := s.add(english, 12)
	markdown, findings := german.document(1, 12)
	s.write("docs/german.md", markdown)
	want["german.md"] = findings
	require.Equal(t, want, s.check())
}

func TestLimitsThatAreSetTooHighLoseNothing(t *testing.T) {
	s := newSite(t, "en-GB", "requests: {count: 100, per: 3s}, characters: {count: 100000, per: 3s}, max_text: 4000, in_flight: 20")
	want := s.add(english, append([]int{30}, slices.Repeat([]int{1}, 12)...)...)
	require.Equal(t, want, s.check())
	var statuses []int
	for _, r := range s.requests() {
		statuses = append(statuses, r.status)
	}
	require.Subset(t, statuses, []int{http.StatusRequestEntityTooLarge, http.StatusTooManyRequests})
}

func TestUnknownLanguageHaltsAndNamesTheSetting(t *testing.T) {
	s := newSite(t, "tlh", shortWindows)
	s.add(english, 1)
	require.Contains(t, s.tidegate(2, "run", "docs"), `language ("tlh") is not one that the server knows`)
}
