package pdf

import (
	"regexp"

	"tidegate/shared/checkers/accessibility/pdf/object"
	"tidegate/shared/checkers/accessibility/rules"
)

var dynamicForm = regexp.MustCompile(`<dynamicRender\s*>\s*required\s*<`)

// checkFeatures checks layers, XFA forms, attachments and media clips.
func (d *document) checkFeatures() {
	layers := d.catalog.Get("OCProperties")
	for _, setting := range append(layers.Get("D").Items(), layers.Get("Configs").Items()...) {
		if setting.Get("Name").Text() == "" {
			d.fail(0, fault{&rules.Feature, "7.10-1", "A set of layer settings has no name."})
		}
		if setting.Has("AS") {
			d.fail(0, fault{&rules.Feature, "7.10-2", "Layers are set to appear or vanish by themselves, as on zooming or printing."})
		}
	}
	for packet := range object.Walk(d.catalog.Get("AcroForm").Get("XFA"), object.Under()) {
		data, err := packet.Stream()
		if err != nil {
			d.fail(0, fault{&rules.NotChecked, "", "The XFA form is damaged or too large, and was not checked."})
		}
		if dynamicForm.Match(data) {
			d.fail(0, fault{&rules.Feature, "7.15-1", "The PDF is a dynamic XFA form."})
		}
	}
	// Attachments and clips can hang from nearly anything.
	for v := range object.Walk(d.catalog, object.Everything) {
		if v.Has("EF") && (v.Get("F").Text() == "" || v.Get("UF").Text() == "") {
			d.fail(0, fault{&rules.Feature, "7.11-1", "An attachment lacks one of its two file names (F and UF)."})
		}
		if v.Get("S").Name() == "MCD" {
			d.checkClip(v)
		}
	}
}

func (d *document) checkClip(clip object.Value) {
	if !clip.Has("CT") {
		d.fail(0, fault{&rules.Feature, "7.18.6.2-1", "A sound or video clip does not say what type of file it is."})
	}
	pairs := clip.Get("Alt").Items() // of a language and a text
	described := len(pairs) > 0 && len(pairs)%2 == 0
	for i := 1; i < len(pairs); i += 2 {
		described = described && pairs[i].Text() != ""
	}
	if !described {
		d.fail(0, fault{&rules.Feature, "7.18.6.2-2", "A sound or video clip has no description."})
	}
}
