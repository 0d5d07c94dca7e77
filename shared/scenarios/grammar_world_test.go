package scenarios

import (
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"tidegate/shared/checkers/languagetool"
	"tidegate/shared/report"
	"tidegate/shared/sandbox"
)

// typo is a word that the simulated LanguageTool flags.
const typo = "recieve"

// useLanguageTool puts a LanguageTool beside the other vendors. It is on once the configuration gives it a base_url.
func (w *world) useLanguageTool(o sandbox.LanguageToolOptions) {
	w.languagetool = sandbox.NewLanguageTool(o)
	w.vendors = w.languagetool.Beside(w.vendors)
}

// typosIn returns the line and column of each typo in a plain text.
func typosIn(text string) (places []string) {
	for i, line := range strings.Split(text, "\n") {
		column, stretches := 1, strings.Split(line, typo)
		for _, before := range stretches[:len(stretches)-1] {
			column += utf8.RuneCountInString(before)
			places = append(places, fmt.Sprintf("%d:%d %s", i+1, column, typo))
			column += len(typo)
		}
	}
	return places
}

// placesOf returns LanguageTool's open findings in a document, in the form of typosIn.
func placesOf(d report.Document) (places []string) {
	for _, f := range d.Findings {
		if f.Checker == string(languagetool.Name) && f.Change != report.Fixed {
			places = append(places, fmt.Sprintf("%d:%d %s", f.Location.Line, f.Location.Column, f.Text))
		}
	}
	return places
}

// addLanguageTool has a storm check its texts with LanguageTool too. Some servers take less than max_text.
func (s *storm) addLanguageTool() {
	requests, characters := 6+s.below(20), 400+s.below(1200)
	s.useLanguageTool(sandbox.LanguageToolOptions{
		Requests: sandbox.Limit{Count: requests}, Characters: sandbox.Limit{Count: characters},
		MaxText: []int{100, 150, 150}[s.below(3)], StopsAfter: []int{100, 0, 0}[s.below(3)],
	})
	s.settings += fmt.Sprintf(`languagetool:
  base_url: https://languagetool.invalid
  request_timeout: 20s
  retry: {attempts: %d}
  limits: {requests: {count: %d}, characters: {count: %d}, max_text: 150, in_flight: %d, margin: %v}
`, s.attempts(), requests, characters, 1+s.below(3), margin)
	throttles := []*sandbox.Fault{
		sandbox.ProxyError(http.StatusTooManyRequests), sandbox.LanguageToolError(http.StatusServiceUnavailable, "Overloaded.").Applied(),
	}
	s.languagetool.SetFault(s.vendorFault(sandbox.LanguageToolError(http.StatusInternalServerError, "Internal Error"), throttles[s.below(2)]))
}

// moreText makes some of a storm's texts long enough to go to LanguageTool in parts.
func (s *storm) moreText() (more string) {
	if s.languagetool == nil {
		return ""
	}
	for range []int{0, 1, 1, 4, 7}[s.below(5)] {
		more += []string{" ", "\n\n"}[s.below(2)] + "At the café 🌊 we " + typo + " a parcel a day."
	}
	return more
}
