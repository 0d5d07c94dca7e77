package office

import (
	"encoding/xml"
	"strings"

	"tidegate/shared/extract/text"
)

// A story is one flow of paragraphs in a DOCX: the body, the notes, a header or a text box.
type story struct {
	*wordDocument
	part   *part
	out    *text.Builder
	pieces int // how many pieces of text have been written

	boxes     text.Builder // text boxes wait here for the end of their paragraph, so as not to split a sentence
	hiddenPar bool         // the paragraph's style hides its runs
	hiddenRun bool
	runsOn    bool // the paragraph's mark is deleted, so the next paragraph continues it

	// Fields nest, and each has a code and then a result. codeAt is the depth of the outermost that is still in its code.
	fields, codeAt int
}

func (d *wordDocument) readStory(p *part, out *text.Builder) error {
	s := &story{wordDocument: d, part: p, out: out}
	out.Separate(text.ParagraphGap)
	return p.children(s.element)
}

func (s *story) element(e xml.StartElement) error {
	if e.Name.Local == "AlternateContent" {
		return s.alternatives()
	}
	switch name := wordName(e); name {
	case "p":
		return s.paragraph()
	case "r":
		return s.run()
	case "t":
		return s.part.characters(func(piece string) error { return s.write(text.Unwrap(piece)) })
	case "tab", "ptab", "sym":
		return s.write(" ")
	case "br", "cr":
		return s.write("\n")
	case "noBreakHyphen":
		return s.write("-")
	case "fldChar":
		s.field(attribute(e, "fldCharType"))
	case "txbxContent":
		return s.textBox()
	case "footnoteReference", "endnoteReference":
		s.referenced[reference{strings.TrimSuffix(name, "Reference"), attribute(e, "id")}] = s.visible()
	case "footnote", "endnote":
		if s.referenced[reference{name, attribute(e, "id")}] {
			return s.part.children(s.element)
		}
	case "headerReference", "footerReference":
		s.margins = append(s.margins, attribute(e, "id"))
	case "tc":
		s.out.Separate(text.ParagraphGap)
		return s.part.children(s.element)
	case "altChunk":
		return text.Unreadablef("part of it is an embedded page that Word has not converted yet; open it in Word and save it again")
	case "del", "moveFrom", "rt", "sdtPr", "sectPrChange":
		// Deleted text, pronunciation guides and settings.
	default:
		return s.part.children(s.element)
	}
	return nil
}

func (s *story) visible() bool { return !s.hiddenRun && s.codeAt == 0 }

func (s *story) write(text string) error {
	if !s.visible() {
		return nil
	}
	s.pieces++
	return s.out.Write(text)
}

func (s *story) paragraph() error {
	s.hiddenPar, s.runsOn = false, false
	err := s.part.children(func(e xml.StartElement) error {
		if wordName(e) == "pPr" {
			return s.part.children(s.paragraphProperty)
		}
		return s.element(e)
	})
	if err != nil {
		return err
	}
	if boxes := s.boxes.String(); boxes != "" {
		s.boxes = text.Builder{}
		return s.out.Write("\n\n" + boxes + "\n\n")
	}
	if !s.runsOn {
		s.out.Separate(text.ParagraphGap)
	}
	return nil
}

func (s *story) paragraphProperty(e xml.StartElement) error {
	switch wordName(e) {
	case "pStyle":
		s.hiddenPar = s.styles.hides(attribute(e, "val"), false)
	case "sectPr":
		return s.element(e)
	case "rPr":
		return s.part.children(func(mark xml.StartElement) error {
			name := wordName(mark)
			s.runsOn = s.runsOn || name == "del" || name == "moveFrom"
			return nil
		})
	}
	return nil
}

func (s *story) run() error {
	defer func(outer bool) { s.hiddenRun = outer }(s.hiddenRun)
	s.hiddenRun = s.hiddenRun || s.hiddenPar
	return s.part.children(func(e xml.StartElement) error {
		if wordName(e) != "rPr" {
			return s.element(e)
		}
		return s.part.children(func(property xml.StartElement) error {
			switch wordName(property) {
			case "rStyle":
				s.hiddenRun = s.styles.hides(attribute(property, "val"), s.hiddenRun)
			case "vanish":
				s.hiddenRun = isOn(property)
			}
			return nil
		})
	})
}

func (s *story) field(boundary string) {
	switch boundary {
	case "begin":
		if s.fields++; s.codeAt == 0 {
			s.codeAt = s.fields
		}
	case "separate", "end":
		if s.codeAt == s.fields {
			s.codeAt = 0
		}
		if boundary == "end" {
			s.fields = max(s.fields-1, 0)
		}
	}
}

func (s *story) textBox() error {
	if !s.visible() {
		return nil
	}
	s.pieces++
	return s.readStory(s.part, &s.boxes)
}

// alternatives reads the first that holds text, of several forms of the same content.
func (s *story) alternatives() error {
	before := s.pieces
	return s.part.children(func(xml.StartElement) error {
		if s.pieces > before {
			return nil
		}
		return s.part.children(s.element)
	})
}
