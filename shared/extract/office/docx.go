// Package office reads the text of a Word document.
package office

import (
	"context"
	"encoding/xml"
	"slices"

	"tidegate/shared/extract/text"
)

var errNotWord = text.Unreadablef("it is named as DOCX but holds no Word document; correct its name, or save it again from Word")

// ReadDOCX writes the body, and then the notes, headers and footers that the body refers to.
func ReadDOCX(ctx context.Context, data []byte, out *text.Builder) error {
	a, err := openArchive(data)
	if err != nil {
		return err
	}
	roots, err := a.relationships(ctx, "/")
	if err != nil {
		return err
	}
	body := targetOf(roots, "officeDocument")
	if body == "" {
		return errNotWord
	}
	related, err := a.relationships(ctx, body)
	if err != nil {
		return err
	}
	doc := &wordDocument{styles: styles{}, referenced: map[reference]bool{}}
	if name := targetOf(related, "styles"); name != "" {
		if err := a.read(ctx, name, doc.styles.read); err != nil {
			return err
		}
	}
	err = a.read(ctx, body, func(p *part, root xml.StartElement) error {
		if wordName(root) != "document" {
			return errNotWord
		}
		return doc.readStory(p, out)
	})
	if err != nil {
		return err
	}
	for _, kind := range []string{"footnotes", "endnotes"} {
		if name := targetOf(related, kind); name != "" {
			if err := a.read(ctx, name, func(p *part, _ xml.StartElement) error { return doc.readStory(p, out) }); err != nil {
				return err
			}
		}
	}
	return doc.readMargins(ctx, a, related, out)
}

func targetOf(list []relationship, kind string) string {
	if i := slices.IndexFunc(list, func(r relationship) bool { return r.kind == kind }); i >= 0 {
		return list[i].target
	}
	return ""
}

// A wordDocument holds what the parts of one DOCX share.
type wordDocument struct {
	styles     styles
	referenced map[reference]bool
	margins    []string // the relationship ids of headers and footers, in the order of use
}

// A reference is a visible mention of a footnote or an endnote.
type reference struct{ kind, id string }

// readMargins writes each different header and footer once, although sections often repeat them.
func (d *wordDocument) readMargins(ctx context.Context, a *archive, related []relationship, out *text.Builder) error {
	unread := map[string]string{}
	for _, r := range related {
		unread[r.id] = r.target
	}
	written := map[string]bool{}
	for _, id := range d.margins {
		name, ok := unread[id]
		if !ok {
			continue
		}
		delete(unread, id)
		var margin text.Builder
		if err := a.read(ctx, name, func(p *part, _ xml.StartElement) error { return d.readStory(p, &margin) }); err != nil {
			return err
		}
		if words := margin.String(); !written[words] {
			written[words] = true
			if err := out.Write("\n\n" + words); err != nil {
				return err
			}
		}
	}
	return nil
}

// wordName is the name of e if it belongs to Word's own vocabulary, transitional or strict, and otherwise empty.
func wordName(e xml.StartElement) string {
	switch e.Name.Space {
	case "http://schemas.openxmlformats.org/wordprocessingml/2006/main", "http://purl.oclc.org/ooxml/wordprocessingml/main":
		return e.Name.Local
	}
	return ""
}

// styles holds, by id, what each style says about hidden text.
type styles map[string]style

type style struct {
	basedOn string
	hidden  *bool // nil if inherited
}

func (s styles) read(p *part, _ xml.StartElement) error {
	return p.children(func(definition xml.StartElement) error {
		var found style
		err := p.children(func(e xml.StartElement) error {
			switch wordName(e) {
			case "basedOn":
				found.basedOn = attribute(e, "val")
			case "rPr":
				return p.children(func(property xml.StartElement) error {
					if wordName(property) == "vanish" {
						found.hidden = new(isOn(property))
					}
					return nil
				})
			}
			return nil
		})
		s[attribute(definition, "styleId")] = found
		return err
	})
}

// hides reports whether the style id hides text, where otherwise applies if it does not say.
func (s styles) hides(id string, otherwise bool) bool {
	for range text.MaxNesting { // a damaged file can base a style on itself
		found, ok := s[id]
		if !ok || id == "" {
			break
		}
		if found.hidden != nil {
			return *found.hidden
		}
		id = found.basedOn
	}
	return otherwise
}

func isOn(property xml.StartElement) bool {
	value := attribute(property, "val")
	return value != "0" && value != "false" && value != "off"
}
