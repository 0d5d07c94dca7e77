package office

import (
	"cmp"
	"encoding/xml"
	"strings"
)

// linked reads the current element, whose text leads to target if that is not empty.
func (s *story) linked(target string) error {
	outer := s.link
	defer func() { s.link = outer }()
	s.link = cmp.Or(target, outer)
	return s.part.children(s.element)
}

// linkTarget identifies where a hyperlink element leads. An entry in a table of contents is not counted as a link,
// since its text is a heading's.
func (s *story) linkTarget(e xml.StartElement) string {
	id, anchor := relationshipID(e), attribute(e, "anchor")
	if id == "" && strings.HasPrefix(anchor, "_Toc") {
		return ""
	}
	if s.inBody {
		id = cmp.Or(s.related.byID[id].target, id)
	}
	return id + anchor
}

// fieldLink is linkTarget for a field's code, which is a link only if it says so.
func fieldLink(code string) string {
	target, isLink := strings.CutPrefix(strings.TrimSpace(code), "HYPERLINK")
	if !isLink || strings.Contains(target, `"_Toc`) {
		return ""
	}
	return target
}

// fields follows the fields that the text is inside. They nest, and each has a code and then a result, which is all
// that a reader sees.
type fields struct {
	depth  int
	codeAt int // the depth of the outermost that is still in its code
	code   []byte
	// link is where the result of the field at depth linkAt leads.
	link   string
	linkAt int
}

func (f *fields) inCode() bool { return f.codeAt > 0 }

func (f *fields) addCode(code string) {
	if f.inCode() {
		f.code = append(f.code, code...)
	}
}

// pass crosses a boundary: the beginning of a field, the end of its code, or its end.
func (f *fields) pass(boundary string) {
	switch boundary {
	case "begin":
		f.depth++
		f.codeAt = cmp.Or(f.codeAt, f.depth)
	case "separate":
		f.endCode()
	case "end":
		f.endCode()
		if f.linkAt == f.depth {
			f.link, f.linkAt = "", 0
		}
		f.depth = max(f.depth-1, 0)
	}
}

func (f *fields) endCode() {
	if f.codeAt != f.depth {
		return
	}
	if target := fieldLink(string(f.code)); target != "" {
		f.link, f.linkAt = target, f.depth
	}
	f.codeAt, f.code = 0, nil
}
