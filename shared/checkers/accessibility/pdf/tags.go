package pdf

import (
	"cmp"
	"strings"

	"tidegate/shared/checkers/accessibility/audit"
	"tidegate/shared/checkers/accessibility/rules"
)

// tagWalk is one pass through the tags, in reading order.
type tagWalk struct {
	*document
	outline              audit.Outline
	numbered, unnumbered bool // headings of each kind have been seen
	noteIDs              map[string]bool
	lists                map[int]bool // the numbered arrays of kids that have been followed
}

func (d *document) checkTags() {
	root := d.catalog.Get("StructTreeRoot")
	d.tags = newTagTree(root, d.pageNumbers)
	w := &tagWalk{document: d, noteIDs: map[string]bool{}, lists: map[int]bool{}}
	top := &element{dict: root}
	w.visitKids(top, 0)
	d.tags.exist = len(top.kids) > 0

	long := len(d.pages) > audit.LetterPages || strings.Count(d.content.Text, " ") > audit.LetterWords
	switch {
	case !root.IsDict():
		d.fail(0, noTags.citing("7.1-11"))
	case !d.tags.exist:
		d.fail(0, noTags)
	case w.numbered && w.unnumbered:
		d.fail(0, tagFault("7.4.4-2 7.4.4-3", "Headings with a level (H1 to H6) are mixed with headings that have none (H)."))
	case !w.numbered && !w.unnumbered && long:
		d.fail(0, fault{&rules.NoHeadings, "", "Nothing in the PDF is tagged as a heading."})
	}
	if !d.tags.exist && !d.hasLanguage { // even a scan, which has no text to need one yet
		d.fail(0, noLanguage)
	}
}

// visitKids checks the tags in e, each after its own kids. A tag that does not give its page takes its first kid's.
func (w *tagWalk) visitKids(e *element, depth int) {
	if depth > maxDepth {
		w.fail(e.page, fault{&rules.NotChecked, "", "Tags are nested more than 1,000 deep, and the innermost were not checked."})
		return
	}
	kids := e.dict.Get("K")
	if kids.ID() != 0 && kids.IsArray() {
		if w.lists[kids.ID()] {
			return
		}
		w.lists[kids.ID()] = true
	}
	for _, v := range kids.Items() {
		kid := w.tags.element(v, 0)
		if kid == w.tags.none { // it is content
			e.page = cmp.Or(e.page, w.pageNumbers[v.Get("Pg").ID()])
		}
		if kid == w.tags.none || kid.visited || w.ctx.Err() != nil {
			continue
		}
		kid.visited = true
		e.kids = append(e.kids, kid)
		outOfOrder := w.followHeading(kid)
		w.visitKids(kid, depth+1)
		kid.page = cmp.Or(kid.page, e.page)
		e.page = cmp.Or(e.page, kid.page)
		if outOfOrder != "" {
			w.fail(kid.page, fault{&rules.HeadingOrder, "7.4.2-1", outOfOrder})
		}
		w.checkElement(kid)
	}
}

// followHeading notes a tag if it is a heading, and returns what is wrong with its level, or "".
func (w *tagWalk) followHeading(e *element) string {
	switch e.role {
	case "H":
		w.unnumbered = true
	case "H1", "H2", "H3", "H4", "H5", "H6":
		w.numbered = true
		return w.outline.Next(int(e.role[1] - '0'))
	}
	return ""
}

func (w *tagWalk) checkElement(e *element) {
	w.checkRole(e)
	w.checkNesting(e)
	w.checkLanguage(e.page, e.dict.Get("Lang"))
	if e.parent == w.tags.none && !e.dict.Has("P") {
		w.fail(e.page, tagFault("7.1-12", "A tag does not say which tag it is in."))
	}
	for _, text := range []struct{ key, clause string }{{"ActualText", "7.2-21"}, {"Alt", "7.2-22"}, {"E", "7.2-23"}} {
		if !w.hasLanguage && !e.hasLanguage && e.dict.Has(text.key) {
			w.fail(e.page, noLanguage.citing(text.clause))
		}
	}
	switch e.role {
	case "Figure":
		w.checkDescription(e, fault{&rules.AltText, "7.3-1", "A figure has no alternative text."})
	case "Formula":
		w.checkDescription(e, fault{&rules.AltText, "7.7-1", "A formula has no alternative text."})
	case "Table":
		w.checkTable(e)
	case "Note":
		w.checkNote(e)
	case "Form":
		w.checkForm(e)
	}
}

func (w *tagWalk) checkRole(e *element) {
	r := w.tags.role(e.name)
	switch {
	case r.circular:
		w.failText(0, tagFault("7.1-6", "The role map leads from a type of tag back to itself."), e.name)
	case r.standard == "":
		w.failText(0, tagFault("7.1-5", "A type of tag is not mapped to a standard one."), e.name)
	}
	if r.remapped {
		w.failText(0, tagFault("7.1-7", "A standard type of tag is mapped to another."), e.name)
	}
}

// checkDescription checks the alternative text of a figure or a formula.
func (w *tagWalk) checkDescription(e *element, missing fault) {
	alt := strings.TrimRight(e.alt, "\x00")
	hasActualText := e.dict.Get("ActualText").IsString()
	if e.alt != "" { // PDF/UA asks only that there is some
		missing.clauses = ""
	}
	switch {
	case audit.IsFileName(alt):
		w.failText(e.page, fault{&rules.AltText, "", "The alternative text is only a file name."}, alt)
	case !blank(alt):
		w.tags.describedPages[e.page] = true
	case hasActualText:
	case !e.parent.replaced:
		w.fail(e.page, missing)
	case missing.clauses != "":
		w.fail(e.page, tagFault(missing.clauses, "A figure or formula inside a described tag has no alternative text of its own."))
	}
}

func (w *tagWalk) checkNote(e *element) {
	id := string(e.dict.Get("ID").Bytes())
	if id == "" {
		w.fail(e.page, tagFault("7.9-1", "A note has no ID."))
	}
	if e.dict.Has("ID") {
		if w.noteIDs[id] {
			w.fail(e.page, tagFault("7.9-2", "A note has the same ID as another."))
		}
		w.noteIDs[id] = true
	}
}

// checkForm accepts a tag that holds one field to fill in, or says what kind of printed field it holds.
func (w *tagWalk) checkForm(e *element) {
	kids := e.dict.Get("K").Items()
	oneField := len(kids) == 1 && kids[0].Get("Obj").Get("Subtype").Name() == "Widget"
	if !oneField && !w.tags.attribute(e, "PrintField", "Role").Exists() {
		w.fail(e.page, fault{&rules.Annotation, "7.18.4-2", "A Form tag holds something other than exactly one field."})
	}
}
