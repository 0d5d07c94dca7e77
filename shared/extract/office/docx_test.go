package office_test

import (
	"archive/zip"
	"fmt"
	"io"
	"maps"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"tidegate/shared/extract"
	"tidegate/shared/extract/extracttest"
	"tidegate/shared/extract/text"
)

func zipped(files map[string]string) string {
	var archive strings.Builder
	z := zip.NewWriter(&archive)
	for name, content := range files {
		extracttest.Must(io.WriteString(extracttest.Must(z.CreateHeader(&zip.FileHeader{Name: name})), content))
	}
	extracttest.Must(0, z.Close())
	return archive.String()
}

// relationships takes pairs of a kind and a target. Each target is also its id.
func relationships(pairs ...string) string {
	var list strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		fmt.Fprintf(&list, `<Relationship Type="http://example.org/%s" Id=%[2]q Target=%[2]q/>`, pairs[i], pairs[i+1])
	}
	return "<Relationships>" + list.String() + "</Relationships>"
}

func wordPart(root, content string) string {
	return fmt.Sprintf(`<w:%[1]s xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">%s</w:%[1]s>`, root, content)
}

func docxWith(body string, parts map[string]string) string {
	files := map[string]string{
		"_rels/.rels":       relationships("officeDocument", "word/document.xml"),
		"word/document.xml": wordPart("document", "<w:body>"+body+"</w:body>"),
	}
	maps.Copy(files, parts)
	return zipped(files)
}

func docx(body string) string      { return docxWith(body, nil) }
func run(text string) string       { return "<w:r><w:t>" + text + "</w:t></w:r>" }
func paragraph(text string) string { return p(run(text)) }
func p(content string) string      { return "<w:p>" + content + "</w:p>" }

func field(code, result string) string {
	const mark = `<w:r><w:fldChar w:fldCharType="%s"/></w:r>`
	return fmt.Sprintf(mark+"<w:r><w:instrText>IF</w:instrText></w:r>%s"+mark+"%s"+mark, "begin", code, "separate", result, "end")
}

func alternatives(choice, fallback string) string {
	return "<w:r><mc:AlternateContent><mc:Choice>" + choice + "</mc:Choice><mc:Fallback>" + fallback + "</mc:Fallback></mc:AlternateContent></w:r>"
}

var (
	box    = "<w:drawing><wp:posOffset>9</wp:posOffset><w:txbxContent>" + paragraph("Boxed") + "</w:txbxContent></w:drawing>"
	bodies = extracttest.Examples{
		"split runs":        {p(run("Pro") + "<w:proofErr/>\n" + run("ject")), "Project"},
		"tab":               {p(`<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Alpha</w:t><w:tab/><w:t>Beta</w:t></w:r>`), "Alpha Beta"},
		"breaks":            {p(`<w:r><w:t>a</w:t><w:br/><w:t>e</w:t><w:noBreakHyphen/><w:t>ma</w:t><w:softHyphen/><w:t>il</w:t></w:r>`), "a\ne-mail"},
		"tracked changes":   {p(run("Ten ") + "<w:del><w:r><w:delText>days</w:delText><w:br/></w:r></w:del><w:ins>" + run("weeks") + "</w:ins>"), "Ten weeks"},
		"tracked move":      {p("<w:moveFrom>" + run("b") + "</w:moveFrom>" + run("a ") + "<w:moveTo>" + run("b") + "</w:moveTo>"), "a b"},
		"deleted paragraph": {p("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>"+run("Pro")) + paragraph("ject"), "Project"},
		"text box":          {p(run("One ") + alternatives(box, box) + run("sentence.")), "One sentence.\n\nBoxed"},
		"fallback only":     {p(alternatives("<w16se:symEx/>", "<w:t>☺</w:t>")), "☺"},
		"field":             {p(run("Page ") + field("", run("3"))), "Page 3"},
		"nested field":      {p(field(field("", run("x")), run("a ")+field("", run("b"))) + run(" c")), "a b c"},
		"simple field":      {p(`<w:fldSimple w:instr="DATE">` + run("May") + "</w:fldSimple>"), "May"},
		"link and control":  {"<w:sdt><w:sdtPr/><w:sdtContent>" + p("<w:hyperlink>"+run("a")+"</w:hyperlink>") + "</w:sdtContent></w:sdt>", "a"},
		"hidden":            {p(`<w:r><w:rPr><w:vanish/></w:rPr><w:t>x</w:t></w:r><w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>a</w:t></w:r>`), "a"},
		"once hidden":       {p(`<w:r><w:rPr><w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange></w:rPr><w:t>a</w:t></w:r>`), "a"},
	}
)

func TestDOCXGivesWhatAReaderSees(t *testing.T) { bodies.Check(t, "a.docx", docx) }

func TestNotesAndMarginsFollowTheBodyIfItRefersToThem(t *testing.T) {
	body := p(run("Body")+`<w:r><w:footnoteReference w:id="1"/><w:endnoteReference w:id="2"/></w:r><w:del><w:r><w:footnoteReference w:id="2"/></w:r></w:del>`) +
		`<w:sectPr><w:headerReference r:id="h1.xml"/><w:headerReference r:id="h2.xml"/><w:footerReference r:id="f.xml"/></w:sectPr>`
	extracttest.AssertText(t, "Body\n\nFootnote\n\nEndnote\n\nHeader\n\nFooter", "a.docx", docxWith(body, map[string]string{
		"word/_rels/document.xml.rels": relationships("footnotes", "fn.xml", "endnotes", "en.xml", "comments", "c.xml",
			"footer", "f.xml", "header", "h1.xml", "header", "h2.xml", "header", "h3.xml"),
		"word/fn.xml": wordPart("footnotes", `<w:footnote w:id="1">`+paragraph("Footnote")+`</w:footnote><w:footnote w:id="2">`+paragraph("Deleted")+"</w:footnote>"),
		"word/en.xml": wordPart("endnotes", `<w:endnote w:id="2">`+paragraph("Endnote")+"</w:endnote>"),
		"word/c.xml":  wordPart("comments", paragraph("Comment")),
		"word/h1.xml": wordPart("hdr", paragraph("Header")),
		"word/h2.xml": wordPart("hdr", paragraph("Header")),
		"word/h3.xml": wordPart("hdr", paragraph("Unused")),
		"word/f.xml":  wordPart("ftr", paragraph("Footer")),
	}))
}

func TestTextHiddenByAStyleIsLeftOut(t *testing.T) {
	body := p(`<w:pPr><w:pStyle w:val="Hint"/></w:pPr>`+run("x")) +
		p(`<w:pPr><w:pStyle w:val="Loop"/></w:pPr><w:r><w:rPr><w:rStyle w:val="Hidden"/></w:rPr><w:t>x</w:t></w:r>`+run("a"))
	extracttest.AssertText(t, "a", "a.docx", docxWith(body, map[string]string{
		"word/_rels/document.xml.rels": relationships("styles", "styles.xml"),
		"word/styles.xml": wordPart("styles", `<w:style w:styleId="Hint"><w:basedOn w:val="Hidden"/></w:style>
			<w:style w:styleId="Hidden"><w:rPr><w:vanish/></w:rPr></w:style><w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>`),
	}))
}

func TestTheBodyIsFoundWhateverItsNameAndEncoding(t *testing.T) {
	extracttest.AssertText(t, "café", "a.docx", zipped(map[string]string{
		"_rels/.rels":        relationships("officeDocument", "/word/document2.xml"),
		`Word\Document2.xml`: extracttest.UTF16LE("\uFEFF" + `<?xml version="1.0" encoding="UTF-16"?>` + wordPart("document", paragraph("café"))),
	}))
}

func TestADOCXThatCannotBeReadWholeIsUnreadable(t *testing.T) {
	whole := docx(paragraph("Hello"))
	extracttest.AssertUnreadable(t, "truncated", "a.docx", whole[:len(whole)/2])
	extracttest.AssertUnreadable(t, "checksum", "a.docx", strings.Replace(whole, "Hello", "Jello", 1))
	extracttest.AssertUnreadable(t, "damaged", "a.docx", docx(paragraph("Hello")+"<w:p>"))
	extracttest.AssertUnreadable(t, "damaged", "a.docx", docx(paragraph("&outside;")))
	extracttest.AssertUnreadable(t, "open it in Word", "a.docx", docx(paragraph("Hello")+"<w:altChunk/>"))
}

// FuzzDOCX takes its input both as a whole file and as a body, which a mutated ZIP would rarely reach.
func FuzzDOCX(f *testing.F) {
	for _, body := range bodies {
		f.Add(body[0])
	}
	f.Add(docx(paragraph("Hello")))
	f.Fuzz(func(t *testing.T, input string) {
		for _, file := range []string{input, docx(input)} {
			prose, err := extracttest.Read(t, "a.docx", file)
			if err != nil {
				require.ErrorAs(t, err, new(*extract.Unreadable))
				require.NotContains(t, err.Error(), `"runtime error`)
				continue
			}
			require.True(t, utf8.ValidString(prose.Text) && norm.NFC.IsNormalString(prose.Text), "%q", prose.Text)
			require.NotRegexp(t, `^$|^\s|\s$| \s|\s |\n\n\n|[\x00-\x09\x0B-\x1F]`, prose.Text)
		}
	})
}

// bomb is a DOCX whose first part declares size bytes, whatever it holds.
func bomb(size uint64, content string) string {
	var archive strings.Builder
	z := zip.NewWriter(&archive)
	header := &zip.FileHeader{Name: "_rels/.rels", CompressedSize64: uint64(len(content)), UncompressedSize64: size}
	extracttest.Must(io.WriteString(extracttest.Must(z.CreateRaw(header)), content))
	extracttest.Must(0, z.Close())
	return archive.String()
}

func TestADOCXPastALimitIsUnreadable(t *testing.T) {
	repeat, deep := strings.Repeat, text.MaxNesting+1
	manyFiles := map[string]string{}
	for i := range 10_001 {
		manyFiles[fmt.Sprint(i)] = ""
	}
	for name, c := range map[string]struct{ content, cause string }{
		"long.docx":        {docx(repeat(paragraph(repeat("a", 1<<20)), 3)), "longer than the limit of 2 MB"},
		"bomb.docx":        {bomb(1<<40, ""), "unpacks to more than"},
		"lying bomb.docx":  {bomb(10, repeat(" ", 1<<16)), "damaged"},
		"many files.docx":  {zipped(manyFiles), "embedded files"},
		"deep.docx":        {docx(repeat("<w:tbl>", deep)), "nested deeper"},
		"deep unread.docx": {docx("<w:del>" + repeat("<a>", deep)), "nested deeper"},
		"long tag.docx":    {docx(`<a b="` + repeat("a", 11<<20)), "10 MB"},
	} {
		t.Run(name, func(t *testing.T) { extracttest.AssertUnreadable(t, c.cause, name, c.content) })
	}
}

func TestAnArchiveWithNoWordsOfWordIsUnreadable(t *testing.T) {
	extracttest.AssertUnreadable(t, "no text", "a.docx", docx("<w:p/>"))
	extracttest.AssertUnreadable(t, "no Word document", "a.docx", zipped(map[string]string{"a.txt": "Hello"}))
	extracttest.AssertUnreadable(t, "no Word document", "a.docx", zipped(map[string]string{"_rels/.rels": relationships("officeDocument", "xl/workbook.xml"), "xl/workbook.xml": "<workbook/>"}))
}
