package pdf_test

import (
	"slices"
	"strings"

	"tidegate/shared/check"
)

// clauses returns those of PDF/UA-1 that the findings cite.
func clauses(findings []check.Finding) []string {
	var cited []string
	for _, f := range findings {
		for _, standard := range f.Standards {
			clause, isUA := strings.CutPrefix(standard, "PDF/UA-1 ")
			if isUA {
				cited = append(cited, clause)
			}
		}
	}
	slices.Sort(cited)
	return slices.Compact(cited)
}
