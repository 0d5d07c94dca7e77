package check_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"tidegate/shared/check"
)

func TestFindingIsPlacedByItsSpanOrItsOnlyExcerptAndNeverGuessed(t *testing.T) {
	prose := check.Prose{
		Text:  "Café teh end.\n\nSay teh word.\nSay teh word.",
		Marks: []check.Mark{{Offset: 0, Line: 1, Column: 3}, {Offset: 16, Line: 4, Column: 1}},
	}
	for name, c := range map[string]struct {
		finding check.Finding
		want    check.Location
	}{
		"a span":                     {check.Finding{Text: "teh", Span: check.Span{Start: 34, End: 37}}, check.Location{Line: 4, Column: 19}},
		"an excerpt":                 {check.Finding{Excerpt: "teh end"}, check.Location{Line: 1, Column: 8}},
		"a span in an older text":    {check.Finding{Text: "teh", Excerpt: "Café teh", Span: check.Span{Start: 1, End: 4}}, check.Location{Line: 1, Column: 8}},
		"an excerpt across lines":    {check.Finding{Excerpt: "…word. Say…"}, check.Location{Line: 4, Column: 9}},
		"a span past the end":        {check.Finding{Text: "teh", Span: check.Span{Start: 90, End: 93}}, check.Location{}},
		"an excerpt that is twice":   {check.Finding{Excerpt: "Say teh"}, check.Location{}},
		"an excerpt that is nowhere": {check.Finding{Excerpt: "recieve"}, check.Location{}},
	} {
		located := prose.Locate([]check.Finding{c.finding})[0]
		require.Equal(t, c.want, located.Location, name)
		require.Zero(t, located.Span, name)
	}
}

func TestFindingWithNoLineOrPageGetsAnOffsetToBeOrderedBy(t *testing.T) {
	prose := check.Prose{Text: "Hire teh hall.\n\nPrices\n\nSee here.", Headings: []check.Span{{Start: 16, End: 22}}}
	prices := check.Location{Heading: "Prices"}
	for name, c := range map[string]struct {
		finding check.Finding
		want    int
	}{
		"a span":                    {check.Finding{Text: "teh", Span: check.Span{Start: 5, End: 8}}, 5},
		"a heading":                 {check.Finding{Excerpt: "Floor plan", Location: prices}, 16},
		"an excerpt under it":       {check.Finding{Text: "here", Excerpt: "See here", Location: prices}, 28},
		"an excerpt somewhere else": {check.Finding{Excerpt: "hall", Location: prices}, 16},
		"the whole file":            {check.Finding{}, 0},
		"a page":                    {check.Finding{Location: check.Location{Page: 2, Heading: "Prices"}}, 0},
	} {
		require.Equal(t, c.want, prose.Locate([]check.Finding{c.finding})[0].Offset, name)
	}
}
