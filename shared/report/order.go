package report

import (
	"cmp"
	"slices"

	"tidegate/shared/check"
)

// byPlace orders findings by page, line and column. Those that have none come first, as they were given.
func byPlace(a, b check.Finding) int {
	x, y := a.Location, b.Location
	return cmp.Or(x.Page-y.Page, x.Line-y.Line, x.Column-y.Column)
}

// openFirst is byPlace, with the fixed findings last.
func openFirst(a, b Finding) int {
	switch {
	case (a.Change == Fixed) == (b.Change == Fixed):
		return byPlace(a.Finding, b.Finding)
	case a.Change == Fixed:
		return 1
	}
	return -1
}

// interleave joins two checkers' findings, each in the order of the document, so that those under one heading come
// together. In a Word file, the heading is the only place that a finding has.
func interleave(have, more []Finding) []Finding {
	first := map[string]int{}
	for i, f := range slices.Backward(have) {
		if f.Location.Heading != "" && f.Change != Fixed {
			first[f.Location.Heading] = i
		}
	}
	all, taken := make([]Finding, 0, len(have)+len(more)), 0
	for _, f := range more {
		upTo := first[f.Location.Heading]
		if upTo > taken && f.Change != Fixed {
			all, taken = append(all, have[taken:upTo]...), upTo
		}
		all = append(all, f)
	}
	return append(all, have[taken:]...)
}
