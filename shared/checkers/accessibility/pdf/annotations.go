package pdf

import (
	"tidegate/shared/checkers/accessibility/pdf/object"
	"tidegate/shared/checkers/accessibility/rules"
)

// checkAnnotations checks what lies on top of a page: its links, its form fields' widgets, and its comments.
func (d *document) checkAnnotations(page object.Value, number int) {
	anyShown := false
	annotations := page.Get("Annots").Items()
	for _, annotation := range annotations {
		if !annotation.IsDict() {
			continue
		}
		tag := d.tags.owner(annotation)
		if !d.hasLanguage && !tag.hasOwnLanguage && annotation.Has("Contents") {
			d.fail(number, noLanguage.citing("7.2-24"))
		}
		if isShown(annotation, page) {
			anyShown = true
			d.checkAnnotation(annotation, tag, number)
		}
		if d.forUA {
			d.checkAppearances(annotation, page, number)
		}
	}
	switch {
	case len(annotations) == 0 || page.Get("Tabs").Name() == "S":
	case anyShown:
		d.fail(number, fault{&rules.TabOrder, "7.18.3-1", "The Tab key is not set to follow the tags through links and fields."})
	default:
		d.fail(number, fault{&rules.Annotation, "7.18.3-1", "A page with hidden annotations is not set to follow the tags in its tab order."})
	}
}

// checkAnnotation checks an annotation that a reader can meet. tag is the zero element if it has none.
func (d *document) checkAnnotation(annotation object.Value, tag *element, page int) {
	require := func(met bool, f fault) {
		if !met {
			d.fail(page, f)
		}
	}
	hasContents := annotation.Get("Contents").Text() != ""
	described := hasContents || tag.alt != ""
	subtype := annotation.Get("Subtype").Name()
	switch subtype {
	case "Link":
		require(tag.role == "Link", fault{&rules.Annotation, "7.18.5-1", "A link is not in a Link tag."})
		require(described, fault{&rules.LinkText, "7.18.1-2 7.18.5-2", "A link has no description."})
		require(hasContents || !described, fault{&rules.Annotation, "7.18.5-2", "A link is described in its tag, but not in its own Contents entry."})
		return
	case "Widget":
		require(tag.role == "Form", fault{&rules.Annotation, "7.18.4-1", "A form field is not in a Form tag."})
		require(fieldOf(annotation).Get("TU").Text() != "" || tag.alt != "", fault{&rules.FormField, "7.18.1-3", "A form field has no description."})
		return
	case "PrinterMark":
		require(!tag.exists(), fault{&rules.Annotation, "7.18.8-1", "A printer's mark is tagged as if it were content."})
	default:
		require(tag.role == "Annot", fault{&rules.Annotation, "7.18.1-1", "A comment or other annotation is not in an Annot tag."})
	}
	require(described, fault{&rules.Annotation, "7.18.1-2", "A comment or other annotation has no description."})
	require(subtype != "TrapNet", fault{&rules.Annotation, "7.18.2-1", "The page holds a printer's trap network."})
}

// checkFields checks that the descriptions of the form's fields have a language.
func (d *document) checkFields() {
	if d.hasLanguage {
		return
	}
	for field := range object.Walk(d.catalog.Get("AcroForm"), object.Under("Fields", "Kids")) {
		if field.Has("T") && field.Has("TU") && !d.tags.owner(field).hasOwnLanguage {
			d.fail(0, noLanguage.citing("7.2-25"))
		}
	}
}

// fieldOf returns the form field that a widget shows. A field with only one widget may be the same dictionary.
func fieldOf(widget object.Value) object.Value {
	if widget.Has("T") || !widget.Has("Parent") {
		return widget
	}
	return widget.Get("Parent")
}

// isShown reports whether an annotation is neither hidden nor wholly off its page.
func isShown(annotation, page object.Value) bool {
	const hidden = 1 << 1
	if annotation.Get("F").Int()&hidden != 0 {
		return false
	}
	box, rectangle := page.Inherited("CropBox"), annotation.Get("Rect")
	if !box.Exists() {
		box = page.Inherited("MediaBox")
	}
	if !box.IsArray() || !rectangle.IsArray() {
		return true
	}
	for axis := range 2 {
		low, high := extent(rectangle, axis)
		boxLow, boxHigh := extent(box, axis)
		if low >= boxHigh || high <= boxLow {
			return false
		}
	}
	return true
}

// extent returns where a rectangle starts and ends across (axis 0) or up (axis 1). Its corners may be in any order.
func extent(rectangle object.Value, axis int) (low, high float64) {
	a, b := rectangle.Index(axis).Float(), rectangle.Index(axis+2).Float()
	return min(a, b), max(a, b)
}

// checkAppearances checks the fonts that an annotation is drawn with, in each of its states.
func (d *document) checkAppearances(annotation, page object.Value, number int) {
	states := func(v object.Value) []object.Value {
		if v.IsStream() {
			return nil
		}
		return object.Everything(v)
	}
	for appearance := range object.Walk(annotation.Get("AP"), states) {
		if appearance.IsStream() {
			d.newPainter(page, number).drawAside(appearance)
		}
	}
}
