package pdf

import (
	"tidegate/shared/checkers/accessibility/pdf/object"
	"tidegate/shared/checkers/accessibility/pdf/token"
)

// marking is what the marked content around an operator, and its tags, say of it.
type marking struct {
	tagged bool
	// artifact is PDF's word for decoration, which a screen reader passes over.
	artifact    bool
	hasLanguage bool
	// replaced is set if a screen reader is given other text to read in its place.
	replaced bool
}

func (m *marking) enter(tag *element) {
	m.tagged = m.tagged || tag.inTree
	m.hasLanguage = m.hasLanguage || tag.hasLanguage
	m.replaced = m.replaced || tag.replaced
}

// properties are those of one piece of marked content.
type properties struct {
	id                                      int // or -1
	language                                string
	hasLanguage, actualText, alt, expansion bool
}

// readProperties reads the dictionary that follows marked content's name. It is written in place, or is a resource.
func (p *painter) readProperties(operands []token.Token) properties {
	found := properties{id: -1}
	if len(operands) == 2 {
		v := p.resources.Get("Properties").Get(operands[1].Name())
		if v.Get("MCID").IsNumber() {
			found.id = v.Get("MCID").Int()
		}
		found.language, found.hasLanguage = v.Get("Lang").Text(), v.Get("Lang").IsString()
		found.actualText, found.alt, found.expansion = v.Has("ActualText"), v.Has("Alt"), v.Has("E")
		return found
	}
	depth := 0
	for i := 1; i+1 < len(operands); i++ {
		key, value := operands[i], operands[i+1]
		switch {
		case key.Kind == token.Open:
			depth++
		case key.Kind == token.Close:
			depth--
		case depth != 1:
		case value.Kind == token.Number && key.Name() == "MCID":
			found.id = value.Int()
		case value.Kind == token.String:
			found.addText(key.Name(), value)
		}
	}
	return found
}

func (found *properties) addText(key string, value token.Token) {
	switch key {
	case "Lang":
		found.language, found.hasLanguage = object.Text(value.Append(nil)), true
	case "ActualText":
		found.actualText = true
	case "Alt":
		found.alt = true
	case "E":
		found.expansion = true
	}
}

func (p *painter) beginMarked(name string, own properties) {
	p.enter(p.tags.element(p.owners.Index(own.id), 0))
	p.artifact = p.artifact || name == "Artifact"
	p.replaced = p.replaced || own.actualText || own.alt
	if own.hasLanguage {
		p.marking.hasLanguage = true
		p.checkLanguageCode(p.page, own.language)
	}
	failIf := func(wrong bool, f fault) {
		if wrong {
			p.faults[f]++
		}
	}
	const mixed = "Content is both tagged and marked as decoration."
	failIf(p.tagged && name == "Artifact", tagFault("7.1-1 7.1-2", mixed))
	failIf(p.tagged && p.artifact && name != "Artifact", tagFault("7.1-2", mixed))
	if name == "Span" && !p.document.hasLanguage && !p.marking.hasLanguage {
		failIf(own.actualText, noLanguage.citing("7.2-30"))
		failIf(own.alt, noLanguage.citing("7.2-31"))
		failIf(own.expansion, noLanguage.citing("7.2-32"))
	}
}
