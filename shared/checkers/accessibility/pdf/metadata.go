package pdf

import (
	"bytes"
	"encoding/xml"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tidegate/shared/checkers/accessibility/rules"
)

// The XML namespaces of a title and of the claim to meet PDF/UA.
const (
	dublinCore = "http://purl.org/dc/elements/1.1/"
	uaIdentity = "http://www.aiim.org/pdfua/ns/id/"
)

// xmp is what the checks need of a PDF's XMP metadata.
type xmp struct {
	exists, hasTitle bool
	title            string
	// inDefaultLanguage is set if any text is given only in the language "x-default", which means the document's.
	inDefaultLanguage bool
	languages         []string // of the text that is being read
	// prefixes holds the prefix of each property of the claim to meet PDF/UA, and part is the part that is claimed.
	prefixes map[string]string
	part     string
}

// checkMetadata checks the XMP metadata for all but its title, and returns it.
func (d *document) checkMetadata() xmp {
	stream := d.catalog.Get("Metadata")
	if !stream.IsStream() || stream.Get("Type").Name() != "Metadata" || stream.Get("Subtype").Name() != "XML" {
		d.fail(0, fault{&rules.Metadata, "7.1-8", "The PDF has no XMP metadata that is labelled as such."})
	}
	if !stream.IsStream() {
		return xmp{}
	}
	data, _ := stream.Stream() // damaged metadata is reported for what it then lacks
	metadata := readXMP(data)
	if metadata.inDefaultLanguage && !d.hasLanguage {
		d.fail(0, noLanguage.citing("7.2-33"))
	}
	part, _ := strconv.Atoi(strings.TrimSpace(metadata.part))
	if len(metadata.prefixes) == 0 {
		d.fail(0, fault{&rules.Metadata, "5-1", "The metadata does not say that the file meets PDF/UA."})
	} else if part != 1 {
		d.fail(0, fault{&rules.Metadata, "5-2", "The metadata names a part of PDF/UA other than 1."})
	}
	for _, property := range []struct{ name, clause string }{{"part", "5-3"}, {"amd", "5-4"}, {"corr", "5-5"}} {
		prefix, given := metadata.prefixes[property.name]
		if given && prefix != "pdfuaid" {
			d.fail(0, fault{&rules.Metadata, property.clause, "The metadata's PDF/UA entry has a prefix other than pdfuaid."})
		}
	}
	return metadata
}

// readXMP reads as far as the XML is sound. A property may be an element or an attribute.
func readXMP(data []byte) xmp {
	x := xmp{exists: true, prefixes: map[string]string{}}
	decoder := xml.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	namespaces := map[string]string{} // by prefix: the raw tokens are needed, since the prefix itself is checked
	var open xml.Name                 // the property whose text is being read
	for {
		t, err := decoder.RawToken()
		if err != nil {
			return x
		}
		switch t := t.(type) {
		case xml.StartElement:
			for _, attribute := range t.Attr {
				if attribute.Name.Space == "xmlns" {
					namespaces[attribute.Name.Local] = attribute.Value
				}
			}
			for _, attribute := range t.Attr {
				x.note(namespaces[attribute.Name.Space], attribute.Name, attribute.Value)
			}
			if t.Name.Space != "rdf" && open.Local != "title" {
				open = t.Name
				x.note(namespaces[open.Space], open, "")
			}
		case xml.CharData:
			x.note(namespaces[open.Space], open, string(t))
		case xml.EndElement:
			if t.Name.Local == "Alt" {
				x.inDefaultLanguage = x.inDefaultLanguage || slices.Equal(x.languages, []string{"x-default"})
				x.languages = nil
			}
			if t.Name == open {
				open = xml.Name{}
			}
		}
	}
}

// note takes a property, or a piece of its text.
func (x *xmp) note(namespace string, name xml.Name, text string) {
	switch {
	case name == xml.Name{Space: "xml", Local: "lang"}:
		x.languages = append(x.languages, text)
	case namespace == dublinCore && name.Local == "title":
		x.hasTitle = true
		if !blank(text) {
			x.title = text
		}
	case namespace == uaIdentity:
		x.prefixes[name.Local] = name.Space
		if name.Local == "part" && !blank(text) {
			x.part = text
		}
	}
}
