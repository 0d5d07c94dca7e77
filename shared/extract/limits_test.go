package extract_test

import (
	"fmt"
	"strings"
	"testing"

	"tidegate/shared/extract/extracttest"
	"tidegate/shared/extract/text"
)

func TestADocumentPastALimitIsUnreadable(t *testing.T) {
	repeat, deep := strings.Repeat, text.MaxNesting+1
	var attributes strings.Builder
	for i := range 300 {
		fmt.Fprint(&attributes, " a", i)
	}
	for name, c := range map[string]struct{ content, cause string }{
		"long.txt":          {repeat("a", text.MaxTextBytes+1), "longer than the limit of 2 MB"},
		"deep.html":         {repeat("<div>", deep), "nested deeper"},
		"stray ends.html":   {repeat("<b>", 500) + repeat("</i>", 110_000), "too many tags"},
		"attributes.html":   {"<a" + attributes.String() + ">", "256 attributes"},
		"open tags.html":    {repeat("{%", 100_000), "unclosed brackets"},
		"open brackets.mdx": {repeat("{(", 100), "unclosed brackets"},
		"long tag.html":     {`<a b="` + repeat("a", 11<<20), "10 MB"},
		"deep quotes.md":    {repeat(">", 100_000), "nested deeper"},
		"deep lists.md":     {repeat("- ", deep) + "a", "nested deeper"},
		"deep stress.md":    {repeat("*a ", deep) + repeat("b* ", deep), "nested deeper"},
		"open links.md":     {repeat("[a](", 6000), "formatting marks"},
		"far partners.md":   {repeat("[", 4000) + repeat("a", 1<<20), "formatting marks"},
		"definitions.md":    {repeat("[a]: b\n", 10_001), "lines"},
		"padded table.md":   {repeat("|a", 2000) + "\n" + repeat("|-", 2000) + repeat("\na", 2000), "table cells"},
	} {
		t.Run(name, func(t *testing.T) { extracttest.AssertUnreadable(t, c.cause, name, c.content) })
	}
}

func TestADocumentAtALimitIsRead(t *testing.T) {
	longest := strings.Repeat("a", text.MaxTextBytes)
	extracttest.AssertText(t, longest, "a.txt", longest)
	extracttest.AssertText(t, "a", "a.html", strings.Repeat("<div>", text.MaxNesting)+"a")
}
