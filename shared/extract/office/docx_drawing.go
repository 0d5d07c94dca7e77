package office

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strings"
)

// A wordDrawing is a picture, a chart, a shape or a group of them that is being read, in either of the two languages
// that Word draws in: DrawingML, or the older VML.
type wordDrawing struct {
	*story
	whole Picture // as the drawing describes itself
	// parts are the pictures, charts and diagrams in it. A bare shape, such as a line, needs no description, and
	// a text box is read.
	parts []Picture
	shape Picture // the description of the last shape that began

	inline, group, equation bool
	unseen                  bool // it is hidden, or is a watermark, a rule or a control
}

func (s *story) drawing() error {
	if !s.visible() {
		return nil
	}
	s.found++
	d := wordDrawing{story: s, whole: Picture{At: s.here()}}
	if err := s.part.descendants(d.descendant); err != nil {
		return err
	}
	if !d.unseen {
		s.Pictures = append(s.Pictures, d.pictures()...)
	}
	switch {
	case d.equation:
		return s.write(omission)
	case d.inline && len(d.parts) > 0:
		return s.write(inlinePicture)
	}
	return nil
}

// pictures returns what needs a description. A group may have one for the whole, or one for each picture in it.
func (d *wordDrawing) pictures() []Picture {
	switch {
	case len(d.parts) == 0:
		return nil
	case d.group && !slices.ContainsFunc(d.parts, func(p Picture) bool { return !p.described() }):
		return d.parts
	default:
		return []Picture{d.whole}
	}
}

func (d *wordDrawing) descendant(e xml.StartElement) (err error) {
	if wordName(e) == "txbxContent" {
		return d.textBox()
	}
	switch e.Name.Local {
	case "inline":
		d.inline = true
	case "docPr":
		d.unseen = isTrue(attribute(e, "hidden"))
		d.whole, err = readDescription(d.part, e, d.here())
	case "cNvPr":
		d.shape, err = readDescription(d.part, e, d.here())
	case "wgp", "wpc":
		d.group = true
	case "blip", "chart", "relIds", "imagedata": // a picture, a chart, a diagram, and VML's picture
		d.parts = append(d.parts, d.shape)
	case "group", "shape", "rect":
		if e.Name.Space == "urn:schemas-microsoft-com:vml" {
			d.vmlShape(e)
		}
	case "OLEObject":
		program := attribute(e, "ProgID")
		d.whole.Name = cmp.Or(d.whole.Name, strings.TrimRight(program, ".0123456789")) // such as Visio.Drawing
		d.equation = strings.HasPrefix(program, "Equation.") || strings.HasPrefix(program, "MathType")
	case "control":
		d.unseen = true
	}
	return err
}

func (d *wordDrawing) vmlShape(e xml.StartElement) {
	d.shape = Picture{At: d.here(), Alt: altText(attribute(e, "alt"), attribute(e, "title"))}
	if d.group {
		return
	}
	d.whole, d.group = d.shape, e.Name.Local == "group"
	d.inline = !strings.Contains(attribute(e, "style"), "position:absolute")
	d.unseen = strings.HasPrefix(attribute(e, "id"), "WordPictureWatermark") || attribute(e, "hr") == "t"
}
