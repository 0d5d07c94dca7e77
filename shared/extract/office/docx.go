package office

import (
	"context"
	"encoding/xml"

	"tidegate/shared/extract/text"
)

var errNotWord = text.Unreadablef("it is named as DOCX but holds no Word document; correct its name, or save it again from Word")

// A wordDocument holds what the parts of one DOCX share while they are read.
type wordDocument struct {
	*Document
	archive *archive
	related relationships // of the body
	styles  *styles

	heading    string // the last one so far
	referenced map[reference]bool
	margins    []string // the relationship ids of headers and footers, in the order of use
}

// A reference is a visible mention of a footnote or an endnote.
type reference struct{ kind, id string }

// ParseDOCX reads the body of a Word document, and then the notes, headers and footers that the body refers to.
func ParseDOCX(ctx context.Context, data []byte) (*Document, error) {
	a, doc, body, err := openDocument(ctx, data, errNotWord)
	if err != nil {
		return nil, err
	}
	d := &wordDocument{Document: doc, archive: a, styles: newStyles(), referenced: map[reference]bool{}}
	d.related, err = a.relationships(body)
	if err != nil {
		return nil, err
	}
	if name := d.related.partOfKind("styles"); name != "" {
		if err := a.read(name, d.styles.read); err != nil {
			return nil, err
		}
	}
	err = a.read(body, func(p *part, root xml.StartElement) (err error) {
		if wordName(root) != "document" {
			return errNotWord
		}
		d.Paragraphs, err = (&story{wordDocument: d, part: p, inBody: true}).read()
		return err
	})
	if err != nil {
		return nil, err
	}

	d.heading = "" // what follows lies under none
	for _, kind := range []string{"footnotes", "endnotes"} {
		notes, err := d.readAside(d.related.partOfKind(kind))
		if err != nil {
			return nil, err
		}
		d.Paragraphs = append(d.Paragraphs, notes...)
	}
	return doc, d.readMargins()
}

// readAside returns the paragraphs of a part outside the body. name may be empty.
func (d *wordDocument) readAside(name string) (paragraphs []Paragraph, err error) {
	if name == "" {
		return nil, nil
	}
	err = d.archive.read(name, func(p *part, _ xml.StartElement) (err error) {
		paragraphs, err = (&story{wordDocument: d, part: p}).read()
		return err
	})
	return paragraphs, err
}

// readMargins adds each different header and footer once, although sections often repeat them.
func (d *wordDocument) readMargins() error {
	inBody := len(d.Pictures)
	read, written := map[string]bool{}, map[string]bool{}
	for _, id := range d.margins {
		name := d.related.byID[id].part
		if read[name] {
			continue
		}
		read[name] = true
		paragraphs, err := d.readAside(name)
		if err != nil {
			return err
		}
		var margin text.Builder
		if err := write(paragraphs, &margin); err != nil {
			return err
		}
		if words := margin.String(); !written[words] {
			written[words] = true
			d.Paragraphs = append(d.Paragraphs, paragraphs...)
		}
	}
	for i := inBody; i < len(d.Pictures); i++ {
		d.Pictures[i].InMargin = true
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

// isOn reports whether a property that is a switch is on, as it is when it has no value.
func isOn(property xml.StartElement) bool {
	value := attribute(property, "val")
	return value == "" || isTrue(value)
}
