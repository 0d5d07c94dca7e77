package html

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tidegate/shared/checkers/accessibility/rules"
	"tidegate/shared/extract/html"
	"tidegate/shared/extract/mask"
)

// ariaValues holds, for each attribute of WAI-ARIA 1.2 and its draft 1.3, what its value must be.
var ariaValues = byAttribute(map[string]valueKind{
	`actions activedescendant braillelabel brailleroledescription colindextext controls describedby description details
		errormessage flowto keyshortcuts label labelledby owns placeholder roledescription rowindextext valuetext`: {accepts: func(string) bool { return true }},
	"atomic busy disabled modal multiline multiselectable readonly required":     oneOf("true false"),
	"expanded grabbed hidden selected":                                           oneOf("true false undefined"),
	"checked pressed":                                                            oneOf("true false mixed undefined"),
	"colcount colindex colspan level posinset rowcount rowindex rowspan setsize": matching("a whole number", `^[+-]?\d+$`),
	"valuemax valuemin valuenow":                                                 matching("a number", `^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$`),
	"autocomplete":                                                               oneOf("inline list both none"),
	"current":                                                                    oneOf("page step location date time true false"),
	"haspopup":                                                                   oneOf("true false menu listbox tree grid dialog"),
	"invalid":                                                                    oneOf("true false grammar spelling"),
	"live":                                                                       oneOf("polite assertive off"),
	"orientation":                                                                oneOf("horizontal vertical undefined"),
	"sort":                                                                       oneOf("ascending descending none other"),
	"dropeffect":                                                                 someOf("copy execute link move none popup"),
	"relevant":                                                                   someOf("additions removals text all"),
})

type valueKind struct {
	description string
	accepts     func(value string) bool
}

func byAttribute(kinds map[string]valueKind) map[string]valueKind {
	all := map[string]valueKind{}
	for names, kind := range kinds {
		for name := range strings.FieldsSeq(names) {
			all["aria-"+name] = kind
		}
	}
	return all
}

func matching(description, pattern string) valueKind {
	return valueKind{description, regexp.MustCompile(pattern).MatchString}
}

func oneOf(words string) valueKind {
	allowed := strings.Fields(words)
	return valueKind{"one of: " + strings.Join(allowed, ", "), func(value string) bool { return slices.Contains(allowed, value) }}
}

func someOf(words string) valueKind {
	one := oneOf(words)
	return valueKind{"some of: " + strings.ReplaceAll(words, " ", ", "), func(value string) bool {
		return !slices.ContainsFunc(strings.Fields(value), func(word string) bool { return !one.accepts(word) })
	}}
}

func (p *page) ariaAttributes(n *html.Node) {
	for _, a := range n.Attributes {
		if !strings.HasPrefix(a.Name, "aria-") || mask.Touched(a.Name) {
			continue
		}
		kind, known := ariaValues[a.Name]
		value := strings.ToLower(strings.TrimSpace(a.Value))
		switch {
		case !known:
			p.report(rules.ARIAAttribute, n, fmt.Sprintf("There is no attribute %s.", quoted(a.Name)), "5f99a7")
		case value != "" && !mask.Touched(value) && !kind.accepts(value):
			p.report(rules.ARIAAttribute, n, fmt.Sprintf("%s is %s, but must be %s.", a.Name, quoted(a.Value), kind.description), "6a7281")
		}
	}
}
