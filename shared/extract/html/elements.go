package html

import (
	"slices"
	"strings"

	"tidegate/shared/extract/text"
)

type element struct {
	name   string
	block  bool
	hidden bool // itself or by an ancestor
}

// openElements lists the elements that have begun and not ended, outermost first.
type openElements []element

func (o *openElements) hidden() bool { return len(*o) > 0 && (*o)[len(*o)-1].hidden }

// end ends the innermost element called name, and reports whether it was hidden. What is open inside it ends too,
// except that an inline end tag ends no block, and nothing inside a table ends anything outside it.
func (o *openElements) end(name string) (hidden bool) {
	crossesBlock := false
	for i, e := range slices.Backward(*o) {
		switch {
		case e.name == name && crossesBlock && !e.block && !unseenElements[name]:
			*o = slices.Delete(*o, i, i+1)
			return e.hidden
		case e.name == name:
			*o = (*o)[:i]
			return e.hidden
		case e.name == "table":
			return o.hidden()
		}
		crossesBlock = crossesBlock || e.block
	}
	return o.hidden()
}

// endImplied ends the elements whose end tag may be left out before the start tag name.
func (o *openElements) endImplied(name string) {
	if blockElements[name] {
		o.endWithin(paragraphEnd)
	}
	if rule, ok := impliedEnds[name]; ok {
		o.endWithin(rule)
	}
}

func (o *openElements) endWithin(rule impliedEnd) {
	for i, e := range slices.Backward(*o) {
		if slices.Contains(rule.within, e.name) {
			return
		}
		if slices.Contains(rule.ends, e.name) {
			*o = (*o)[:i]
		}
	}
}

// An impliedEnd names the elements that a start tag ends, looking no further out than the nearest of within.
type impliedEnd struct{ ends, within []string }

func ending(ends, within string) impliedEnd {
	return impliedEnd{strings.Fields(ends), strings.Fields(within)}
}

var (
	paragraphEnd  = ending("p", "button object template svg td th caption noscript del video audio canvas")
	definitionEnd = ending("dt dd", "dl template")
	cellEnd       = ending("td th caption colgroup", "table template")
	rowGroupEnd   = ending("thead tbody tfoot tr td th caption colgroup", "table template")
	rubyEnd       = ending("rb rt rp", "ruby")
	impliedEnds   = map[string]impliedEnd{
		"a":      ending("a", "td th template"),
		"li":     ending("li", "ul ol menu template"),
		"option": ending("option", "select datalist"),
		"tr":     ending("tr td th caption colgroup", "table template"),
		"dt":     definitionEnd, "dd": definitionEnd,
		"td": cellEnd, "th": cellEnd,
		"thead": rowGroupEnd, "tbody": rowGroupEnd, "tfoot": rowGroupEnd,
		"rb": rubyEnd, "rt": rubyEnd, "rp": rubyEnd,
	}

	blockElements = text.SetOf(`address article aside blockquote caption center dd details dialog div dl dt fieldset
		figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre search section
		summary table tbody td tfoot th thead tr ul`)
	boxElements    = text.SetOf("button img input label")
	voidElements   = text.SetOf("area base basefont br col embed frame hr img input link meta param source track wbr")
	unseenElements = text.SetOf(`audio canvas datalist del iframe math noembed noframes noscript object pre rp rt script
		select style svg template textarea title video xml xmp`)
)
