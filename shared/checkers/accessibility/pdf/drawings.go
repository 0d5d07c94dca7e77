package pdf

import (
	"tidegate/shared/checkers/accessibility/pdf/object"
	"tidegate/shared/checkers/accessibility/rules"
)

// drawing is a form XObject, which is content that can be drawn in many places, with all that its faults depend on.
type drawing struct {
	id int
	pen
	marking
}

// drawObject checks a picture or a drawing. It never unpacks a picture.
func (p *painter) drawObject(v object.Value) {
	outside := p.marking
	p.enter(p.tags.owner(v))
	switch v.Get("Subtype").Name() {
	case "Image":
		p.requireTag(untaggedPicture)
	case "Form":
		if v.Has("Ref") {
			p.faults[fault{&rules.Feature, "7.20-1", "The page draws content that is kept in another file."}]++
		}
		if v.Has("StructParents") && p.formsDrawn[v.ID()] {
			p.faults[tagFault("7.20-2", "A drawing that holds tags is used in more than one place.")]++
		}
		p.formsDrawn[v.ID()] = true
		for f, count := range p.draw(v, p.marking) {
			p.faults[f] = saturate(p.faults[f] + count)
		}
	}
	p.marking = outside
}

// draw returns the faults of a drawing. It follows each only once for each state that it is drawn in, so one that
// draws itself ends, and one that is on every page costs no more than one that is on the first.
func (p *painter) draw(form object.Value, within marking) tally {
	key := drawing{form.ID(), p.pen, within}
	known, seen := p.drawn[key]
	switch {
	case seen || !form.IsStream() || p.ctx.Err() != nil:
		return known
	case p.depth == maxDepth:
		return tally{unreadContent: 1}
	}
	p.drawn[key] = nil
	inner := &painter{
		document: p.document, page: p.page, depth: p.depth + 1, resources: p.resources, owners: p.tags.marked(form),
		faults: tally{}, pen: p.pen, marking: within,
	}
	if form.Has("Resources") {
		inner.resources = form.Get("Resources")
	}
	inner.paint(form)
	p.drawn[key] = inner.faults
	return inner.faults
}

// drawAside checks only the fonts of what is no part of the page's tagged content, such as a pattern or a mask.
func (p *painter) drawAside(form object.Value) { p.draw(form, marking{artifact: true}) }
