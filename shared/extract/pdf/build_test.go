package pdf_test

import (
	"fmt"
	"strings"
)

// page draws lines of 10-point text. An empty line leaves a space, \200 is the ligature fi, and \225 a bullet.
func page(lines ...string) string { return column(50, 800, lines...) }

// column is page for lines that begin at x, y.
func column(x, y float64, lines ...string) string {
	return fmt.Sprintf("BT /F 10 Tf 12 TL %g %g Td (%s)' ET\n", x, y+12, strings.Join(lines, ")' ("))
}

// at draws one piece of 10-point text.
func at(x, y float64, text string) string { return in("F", 10, x, y, text) }

// in is at for any font and size.
func in(font string, size, x, y float64, text string) string {
	return fmt.Sprintf("BT /%s %g Tf %g %g Td (%s) Tj ET\n", font, size, x, y, text)
}

// shown draws from the top left in 10-point type, with any operators.
func shown(operators string) string { return "q BT /F 10 Tf 12 TL 50 700 Td " + operators + " ET Q\n" }

// raised is the operators for a superscript.
func raised(text string) string { return " /F 6 Tf 4 Ts (" + text + ") Tj /F 10 Tf 0 Ts " }

// grid draws rows of cells, which | separates, a row at a time. The cells begin at the given distances from the left.
func grid(lefts []float64, rows ...string) string {
	var content strings.Builder
	for i, row := range rows {
		for j, cell := range strings.Split(row, "|") {
			if cell != "" {
				content.WriteString(at(lefts[j], 700-12*float64(i), cell))
			}
		}
	}
	return content.String()
}

func stream(entries, content string) string {
	return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(content), content)
}

const resources = `<</Font<<
	/F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[128/fi/dotlessi]>>>>
	/Bold<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold>>
	/Mono<</Type/Font/Subtype/Type1/BaseFont/Courier>>
	/Signs<</Type/Font/Subtype/TrueType/BaseFont/Wingdings/Encoding/WinAnsiEncoding/FirstChar 108/LastChar 108/Widths[700]>>
	/Unmapped<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/X>>]>>>>>>`

// A file is a PDF of A4 pages. Its first page is object 4, and its further objects are numbered on from its pages.
type file struct {
	pages, objects []string
	// catalog, eachPage and trailer are further entries of those dictionaries.
	catalog, eachPage, trailer string
}

func pdf(pages ...string) string { return file{pages: pages}.String() }

// onePage is pdf for Examples.Check.
func onePage(content string) string { return pdf(content) }

// pdfOf lays source out as it is written, with a form feed between pages.
func pdfOf(source string) string {
	var pages []string
	for text := range strings.SplitSeq(source, "\f") {
		pages = append(pages, page(strings.Split(text, "\n")...))
	}
	return pdf(pages...)
}

func (f file) String() string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R" + f.catalog + ">>", "", resources}
	var kids, out, table strings.Builder
	for _, content := range f.pages {
		fmt.Fprintf(&kids, "%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources 3 0 R/Contents %d 0 R%s>>", len(objects)+2, f.eachPage),
			stream("", content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(f.pages), &kids)
	objects = append(objects, f.objects...)
	out.WriteString("%PDF-1.4\n")
	for i, object := range objects {
		fmt.Fprintf(&table, "%010d 00000 n \n", out.Len())
		fmt.Fprintf(&out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(&out, "xref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[1]d/Root 1 0 R%[3]s>>\nstartxref\n%d\n%%%%EOF\n",
		len(objects)+1, &table, f.trailer, out.Len())
	return out.String()
}

// An element is a tag and what it draws.
type element struct{ tag, content string }

// tagged makes a page whose elements are to be read in the order given, and are drawn in the order of their indexes.
func tagged(drawn []int, elements ...element) string {
	var content, kids strings.Builder
	for _, i := range drawn {
		fmt.Fprintf(&content, "/%s<</MCID %d>>BDC %s EMC\n", elements[i].tag, i, elements[i].content)
	}
	objects := []string{""}
	for i, e := range elements {
		fmt.Fprintf(&kids, "%d 0 R ", 7+i)
		objects = append(objects, fmt.Sprintf("<</Type/StructElem/S/%s/P 6 0 R/Pg 4 0 R/K %d>>", e.tag, i))
	}
	objects[0] = fmt.Sprintf("<</Type/StructTreeRoot/K[%s]/ParentTree<</Nums[0[%[1]s]]>>>>", &kids)
	return file{
		pages: []string{content.String()}, objects: objects,
		catalog: "/MarkInfo<</Marked true>>/StructTreeRoot 6 0 R", eachPage: "/StructParents 0",
	}.String()
}
