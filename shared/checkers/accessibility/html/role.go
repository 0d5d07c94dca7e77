package html

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tidegate/shared/checkers/accessibility/rules"
	"tidegate/shared/extract/html"
	"tidegate/shared/extract/mask"
	"tidegate/shared/extract/text"
)

var (
	// roles are those of WAI-ARIA 1.2 and its draft 1.3, its modules for publishing and graphics, and Safari's "text".
	roles = text.SetOf(`alert alertdialog application article banner blockquote button caption cell checkbox code
		columnheader combobox comment complementary contentinfo definition deletion dialog directory document emphasis feed
		figure form generic grid gridcell group heading image img insertion link list listbox listitem log main mark marquee
		math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation
		progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox sectionfooter sectionheader
		separator slider spinbutton status strong subscript suggestion superscript switch tab table tablist tabpanel term
		text textbox time timer toolbar tooltip tree treegrid treeitem
		doc-abstract doc-acknowledgments doc-afterword doc-appendix doc-backlink doc-biblioentry doc-bibliography
		doc-biblioref doc-chapter doc-colophon doc-conclusion doc-cover doc-credit doc-credits doc-dedication doc-endnote
		doc-endnotes doc-epigraph doc-epilogue doc-errata doc-example doc-footnote doc-foreword doc-glossary doc-glossref
		doc-index doc-introduction doc-noteref doc-notice doc-pagebreak doc-pagefooter doc-pageheader doc-pagelist doc-part
		doc-preface doc-prologue doc-pullquote doc-qna doc-subtitle doc-tip doc-toc
		graphics-document graphics-object graphics-symbol`)
	synonyms  = map[string]string{"presentation": "none", "image": "img"}
	linkRoles = text.SetOf("link doc-backlink doc-biblioref doc-glossref doc-noteref")

	elementRoles = map[string]string{
		"button": "button", "hr": "separator", "meter": "meter", "select": "combobox", "table": "table", "textarea": "textbox",
	}
	// inputRoles holds the types of <input> that are not some kind of text box.
	inputRoles = map[string]string{
		"button": "button", "checkbox": "checkbox", "hidden": "none", "image": "button", "radio": "radio", "range": "slider",
		"reset": "button", "submit": "button",
	}
)

// roleOf returns what n is to a screen reader, or "" if no check depends on that.
func roleOf(n *html.Node) string {
	role := explicitRole(n)
	switch {
	case mask.Touched(n.Get("role")):
		return ""
	case role == "", role == "none" && (isFocusable(n) || slices.ContainsFunc(n.Attributes, describes)):
		return implicitRole(n)
	}
	return role
}

// explicitRole returns the first known role in n's role attribute.
func explicitRole(n *html.Node) string {
	for role := range strings.FieldsSeq(strings.ToLower(n.Get("role"))) {
		if roles[role] {
			return cmp.Or(synonyms[role], role)
		}
	}
	return ""
}

func implicitRole(n *html.Node) string {
	switch n.Name {
	case "a", "area":
		if n.Has("href") {
			return "link"
		}
	case "img":
		if alt, has := n.Lookup("alt"); has && alt == "" {
			return "none"
		}
		return "img"
	case "input":
		return cmp.Or(inputRoles[inputType(n)], "textbox")
	}
	if n.HeadingLevel() > 0 {
		return "heading"
	}
	return elementRoles[n.Name]
}

// inputType returns the type of an <input>, and "" for any other element.
func inputType(n *html.Node) string {
	if n.Name != "input" {
		return ""
	}
	if mask.Touched(n.Get("type")) { // it may be any, so take the one that no check applies to
		return "hidden"
	}
	return cmp.Or(strings.ToLower(n.Get("type")), "text")
}

var controls = text.SetOf("button input select textarea")

func isFocusable(n *html.Node) bool {
	if controls[n.Name] {
		return !n.Has("disabled")
	}
	return n.Get("tabindex") != "" || implicitRole(n) == "link"
}

// describes reports whether the attribute says something of its element, which can then not be mere decoration.
func describes(a html.Attribute) bool {
	return strings.HasPrefix(a.Name, "aria-") && a.Name != "aria-hidden"
}

var requiredAttributes = map[string][]string{
	"checkbox": {"aria-checked"}, "menuitemcheckbox": {"aria-checked"}, "menuitemradio": {"aria-checked"},
	"radio": {"aria-checked"}, "switch": {"aria-checked"},
	"combobox": {"aria-expanded"}, "heading": {"aria-level"},
	"meter": {"aria-valuenow"}, "slider": {"aria-valuenow"}, "scrollbar": {"aria-controls", "aria-valuenow"},
}

// ariaRole checks that n's role is known, and has the attributes that it needs.
func (p *page) ariaRole(n *html.Node) {
	written, role := n.Get("role"), explicitRole(n)
	switch {
	case written == "", mask.Touched(written):
		return
	case role == "":
		p.report(rules.ARIARole, n, fmt.Sprintf("There is no role %s.", quoted(written)), "674b10")
		return
	case role == implicitRole(n), isFilledIn(n):
		return
	}
	for _, name := range required(n, role) {
		if n.Get(name) == "" {
			p.report(rules.ARIARole, n, fmt.Sprintf("The role %s needs the attribute %s.", quoted(role), name), "4e8ab6")
		}
	}
}

func required(n *html.Node, role string) []string {
	switch kind := inputType(n); {
	case kind == "checkbox", kind == "radio": // the browser knows whether it is checked
		return nil
	case role == "separator" && isFocusable(n):
		return []string{"aria-valuenow"}
	case role == "combobox" && n.Is("aria-expanded", "true") && !n.Has("aria-owns"):
		return []string{"aria-controls"}
	}
	return requiredAttributes[role]
}
