package html

import (
	"fmt"
	"regexp"
	"strings"

	"tidegate/shared/checkers/accessibility/rules"
	"tidegate/shared/extract/html"
	"tidegate/shared/extract/mask"
	"tidegate/shared/extract/text"
)

// autofill is the grammar of HTML's autocomplete attribute.
var autofill = regexp.MustCompile(`^(on|off|(section-\S* )?((shipping|billing) )?(` + strings.Join(strings.Fields(`
	name honorific-(prefix|suffix) (given|additional|family)-name nickname username (new|current)-password one-time-code
	organization(-title)? street-address address-line[1-3] address-level[1-4] country(-name)? postal-code
	cc-((given-|additional-|family-)?name|number|exp(-month|-year)?|csc|type) transaction-(currency|amount) language
	bday(-day|-month|-year)? sex url photo
	((home|work|mobile|fax|pager)\s)?(tel(-country-code|-national|-area-code|-local(-prefix|-suffix)?|-extension)?|email|impp)`), "|") +
	`)( webauthn)?)$`)

// notTyped are the types of <input> that nothing is typed into.
var notTyped = text.SetOf("button checkbox file hidden image radio reset submit")

func (p *page) autocomplete(n *html.Node) {
	if !controls[n.Name] || n.Name == "button" || notTyped[inputType(n)] || n.Has("disabled") || n.Is("aria-disabled", "true") {
		return
	}
	if strings.HasPrefix(n.Get("tabindex"), "-") && !fieldRoles[roleOf(n)] { // it is out of reach, and no field
		return
	}
	value := strings.Join(strings.Fields(strings.ToLower(n.Get("autocomplete"))), " ")
	if value != "" && !mask.Touched(value) && !autofill.MatchString(value) {
		p.report(rules.Autocomplete, n, fmt.Sprintf("A browser does not know autocomplete=%s.", quoted(value)), "73f2c2")
	}
}

var tableRoles = text.SetOf("table grid treegrid")

// dataTable returns table, or nil if its role makes it something else.
func dataTable(table *html.Node) *html.Node {
	if !tableRoles[roleOf(table)] {
		return nil
	}
	return table
}

// cellHeaders checks that a cell's headers attribute names other cells of its table.
func (p *page) cellHeaders(n, table *html.Node) {
	headers := n.Get("headers")
	if headers == "" || (n.Name != "td" && n.Name != "th") || table == nil {
		return
	}
	for id := range strings.FieldsSeq(headers) {
		exists := p.cells[cell{table, id}] || p.cells[cell{table, mask.Hole}] // a template may write any id
		if !mask.Touched(id) && (id == n.Get("id") || !exists) {
			p.report(rules.TableHeaders, n, fmt.Sprintf("A cell's header %s is not another cell of its table.", quoted(id)), "a25f45")
			return
		}
	}
}
