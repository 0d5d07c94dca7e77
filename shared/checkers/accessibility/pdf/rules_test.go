package pdf_test

import "testing"

func TestTheDocumentAsAWhole(t *testing.T) {
	const claim = `pdfuaid:part="1"`
	otherPrefix := swap("xmp", claim, claim+` xmlns:ua="http://www.aiim.org/pdfua/ns/id/" ua:amd="1" ua:corr="1"`)
	bookmarks := all(add("catalog", "/Outlines<</First @bookmark>>"), set("bookmark", "<</Title(One)>>"))
	try(t, []example{
		{"sound", all(), "", ""},
		{"no tags", noTags, "untagged", "6.2-1 7.1-11 7.1-3"},
		{"an empty tree of tags", set("root", "<</Type/StructTreeRoot>>"), "untagged", "7.1-3"},
		{"not marked", swap("catalog", "Marked true", "Marked false"), "not-marked-as-tagged", "6.2-1"},
		{"suspect tags", swap("catalog", "Marked true", "Marked true/Suspects true"), "", "7.1-4"},
		{"no title", swap("xmp", xmpTitle, ""), "title", "7.1-9"},
		{"a blank title", swap("xmp", "Bin days", " "), "title", ""},
		{"a title outside the XMP", all(swap("xmp", xmpTitle, ""), add("info", "/Title<FEFF0041>")), "", "7.1-9"},
		{"a title that is not shown", swap("catalog", "Title true", "Title false"), "title-hidden", "7.1-10"},
		{"no title to show", all(swap("catalog", "Title true", "Title false"), swap("xmp", xmpTitle, "")), "title", "7.1-9 7.1-10"},
		{"no XMP", all(swap("catalog", "/Metadata @xmp", ""), add("info", "/Title(Bins)")), "", "7.1-8"},
		{"no claim", swap("xmp", claim, ""), "", "5-1"},
		{"a claim as an element", swap("xmp", claim+">", "><pdfuaid:part> 1 </pdfuaid:part>"), "", ""},
		{"another part", swap("xmp", claim, `pdfuaid:part="2"`), "", "5-2"},
		{"another prefix", swap("xmp", "pdfuaid", "ua"), "", "5-3"},
		{"another prefix for amendments", otherPrefix, "", "5-4 5-5"},
		{"20 pages", all(tags("H1"), morePages(19, "")), "", ""},
		{"21 pages", all(tags("H1"), morePages(20, "")), "bookmarks", ""},
		{"21 pages with bookmarks", all(tags("H1"), morePages(20, ""), bookmarks), "", ""},
		{"bookmarks in no language", all(noLanguage, bookmarks), "language", "7.2-2 7.2-34"},
	})
}

func TestLanguage(t *testing.T) {
	onlyOnText := all(noLanguage, add("p", "/Lang(cy)"))
	try(t, []example{
		{"none", noLanguage, "language", "7.2-34"},
		{"a name for a code", swap("catalog", "en-GB", "British English"), "language", "7.2-29"},
		{"empty", swap("catalog", "en-GB", ""), "language", "7.2-29"},
		{"empty on a tag", add("p", "/Lang()"), "", "7.2-29"},
		{"wrong on marked content", swap("content", "/MCID 0", "/MCID 0/Lang(en_GB)"), "language", "7.2-29"},
		{"given by the tag", onlyOnText, "", ""},
		{"given by an outer tag", all(noLanguage, add("document", "/Lang(cy)")), "", ""},
		{"given by marked content", all(noLanguage, swap("content", "/MCID 0", "/MCID 0/Lang<FEFF00630079>")), "", ""},
		{"none for a tag's texts", all(onlyOnText, tags("Span{/ActualText(a)/Alt(a)/E(a)}")), "language", "7.2-21 7.2-22 7.2-23"},
		{"none for a span's texts", all(onlyOnText, draw("/Span<</ActualText(a)/Alt(a)/E(a)>>BDC EMC")), "language", "7.2-30 7.2-31 7.2-32"},
		{"none for a link", all(onlyOnText, annotate("/Subtype/Link/Contents(Bins)", "Link")), "language", "7.2-24"},
		{"none for a field", all(onlyOnText, add("catalog", "/AcroForm<</Fields[<</FT/Tx/T(a)/TU(Name)>>]>>")), "language", "7.2-25"},
		{"none for the metadata", all(onlyOnText, swap("xmp", `<rdf:li xml:lang="en">Bin days</rdf:li>`, "")), "language", "7.2-33"},
	})
}

func TestContent(t *testing.T) {
	try(t, []example{
		{"untagged text", draw(line), "untagged-content", "7.1-3"},
		{"an untagged space", draw("BT /F 9 Tf ( ) Tj ET"), "untagged-drawing", "7.1-3"},
		{"an untagged picture", draw("/Picture Do"), "untagged-content", "7.1-3"},
		{"an untagged inline picture", draw("BI /W 1/H 1/BPC 8/CS/G ID a EI"), "untagged-content", "7.1-3"},
		{"an untagged line", draw("0 0 m 9 9 l S"), "untagged-drawing", "7.1-3"},
		{"a clipping path", draw("0 0 9 9 re W n"), "", ""},
		{"decoration", draw("/Artifact BMC /Picture Do /Form Do /Span BMC " + line + " EMC EMC"), "", ""},
		{"an inline picture that holds EI", draw("/Artifact BMC BI /W 12/H 1/BPC 8/CS/G ID EI \x90\xff EMC f \nEI EMC"), "", ""},
		{"a mark that leads to no tag", draw("/P<</MCID 7>>BDC " + line + " EMC"), "untagged-content", "7.1-3"},
		{"properties as a resource", all(swap("content", "<</MCID 0>>", "/M#31 "), swap("pages", "/Font", "/Properties<</M1<</MCID 0>>>>/Font")), "", ""},
		{"streams that continue each other", all(swap("content", "EMC", ""), set("rest", "<<>> stream "+line+" EMC"), swap("page", "@content", "[@content @rest]")), "", ""},
		{"decoration in a tag", swap("content", line, "/Artifact BMC "+line+" EMC"), "", "7.1-1 7.1-2"},
		{"a tag in decoration", all(swap("content", "/P<<", "/Artifact BMC /P<<"), draw("EMC")), "", "7.1-2"},
		{"a drawing in a tag", swap("content", line, "/Form Do"), "", ""},
		{"a drawing in and out of a tag", all(swap("content", line, "/Form Do"), draw("/Form Do")), "untagged-drawing", "7.1-3"},
		{"a drawing from another file", all(swap("content", line, "/Form Do"), add("form", "/Ref<</F(a.pdf)/Page 0>>")), "", "7.20-1"},
		{"a drawing with tags, twice", all(swap("content", line, "/Form Do /Form Do"), add("form", "/StructParents 0")), "", "7.20-2"},
		{"damaged content", add("content", "/Filter/FlateDecode"), "part-not-checked", ""},
	})
}

func TestTags(t *testing.T) {
	try(t, []example{
		{"headings in order", tags("H1 H2 H3 H1 H2"), "", ""},
		{"a first heading at level 2", tags("H2 H3"), "heading-order", "7.4.2-1"},
		{"a skipped level", tags("H1 Sect(H3)"), "heading-order", "7.4.2-1"},
		{"a skipped level by the role map", all(tags("H1 Minor"), add("root", "/RoleMap<</Minor/Small/Small/H3>>")), "heading-order", "7.4.2-1"},
		{"no headings in a letter", morePages(1, ""), "", ""},
		{"no headings in a report", morePages(2, ""), "no-headings", ""},
		{"two kinds of heading", tags("H1 Sect(H)"), "", "7.4.4-2 7.4.4-3"},
		{"two headings for a section", tags("Sect(H H)"), "", "7.4.4-1"},
		{"described figures", tags("Figure{/Alt(A map)} Figure{/ActualText(A)} Formula{/Alt(x squared)}"), "", ""},
		{"a figure with no text", tags("Figure"), "alt-text", "7.3-1"},
		{"a figure with empty text", tags("Figure{/Alt()}"), "alt-text", "7.3-1"},
		{"a figure with a space", tags("Figure{/Alt( )}"), "alt-text", ""},
		{"a figure with a file name", tags(`Figure{/Alt(IMG_0042.JPG\000)}`), "alt-text", ""},
		{"a figure in a described one", tags("Figure{/Alt(A map)}(Figure)"), "", "7.3-1"},
		{"a formula with no text", tags("Formula"), "alt-text", "7.7-1"},
		{"a list", tags("L(Caption LI(Lbl LBody(L(LI))) Div(LI))"), "", ""},
		{"an item outside a list", tags("LI"), "list-structure", "7.2-17"},
		{"a body outside an item", tags("LBody"), "list-structure", "7.2-18"},
		{"a paragraph in a list", tags("L(P)"), "list-structure", "7.2-19"},
		{"a paragraph in an item", tags("L(LI(NonStruct(P)))"), "list-structure", "7.2-20"},
		{"a list's late caption", tags("L(LI Caption)"), "list-structure", "7.2-40"},
		{"a muddled table of contents", tags("TOCI TOC(P Caption)"), "", "7.2-26 7.2-27 7.2-28"},
		{"a note with no ID", tags("Note"), "", "7.9-1"},
		{"notes with one ID", tags("Note{/ID(a)} Note{/ID(a)}"), "", "7.9-2"},
		{"an unknown type", tags("Banner"), "", "7.1-5"},
		{"a circle in the role map", all(tags("A"), add("root", "/RoleMap<</A/B/B/A>>")), "", "7.1-6"},
		{"a standard type mapped", add("root", "/RoleMap<</P/Span>>"), "", "7.1-7"},
		{"no parent", all(set("lost", "<</S/P>>"), swap("document", "@p]", "@p @lost]")), "", "7.1-12"},
	})
}

func TestTables(t *testing.T) {
	const (
		th      = "TH{/A<</O/Table/Scope/Column>>}"
		head    = "TR(" + th + th + ")"
		row     = "TR(TD TD)"
		tall    = "TD{/A<</O/Table/RowSpan 2>>}"
		wide    = "TD{/A[<</O/Layout>> 0 <</O/Table/ColSpan 2>>]}"
		grouped = "THead(" + head + ") TBody(" + row + ")"
	)
	table := func(inside string) edit { return tags("Table(" + inside + ")") }
	try(t, []example{
		{"sound", table("Caption " + grouped + " TFoot(" + row + ")"), "", ""},
		{"merged cells", table(head + "TR(" + tall + " TD) TR(TD) TR(" + wide + ")"), "", ""},
		{"a span from a class", all(table(head+"TR(TD{/C/Wide})"), add("root", "/ClassMap<</Wide<</O/Table/ColSpan 2>>>>")), "", ""},
		{"no headers", table(row + row), "table-headers", ""},
		{"a box", table("TR(TD) TR(TD)"), "", ""},
		{"a long row", table(head + "TR(TD TD TD)"), "table-structure", "7.2-42"},
		{"a short row", table(head + "TR(TD)"), "table-structure", "7.2-43"},
		{"a row that merged cells fill", table(head + "TR(" + tall + tall + ") TR"), "", "7.2-43"},
		{"a long column", table(head + "TR(TD " + tall + ")"), "table-structure", "7.2-41"},
		{"an overlap", table(head + "TR(TD " + tall + ") TR(" + wide + ")"), "table-structure", "7.2-15"},
		{"a span of a billion", table("TR(TH{/A<</O/Table/ColSpan 1000000000/RowSpan 1000000000>>})"), "part-not-checked", ""},
		{"a paragraph in a table", table(head + " P"), "table-structure", "7.2-3"},
		{"a paragraph in a row", table("TR(TD P)"), "table-structure", "7.2-10"},
		{"paragraphs in groups", table("THead(P) TBody(P) TFoot(P)"), "table-structure", "7.2-36 7.2-37 7.2-38"},
		{"a stray row", tags("TR"), "table-structure", "7.2-4"},
		{"stray groups", tags("THead TBody TFoot"), "table-structure", "7.2-5 7.2-6 7.2-7"},
		{"stray cells", tags("TH TD"), "table-structure", "7.2-8 7.2-9"},
		{"two headers", table("THead THead TBody"), "table-structure", "7.2-11"},
		{"two footers", table("TBody TFoot TFoot"), "table-structure", "7.2-12"},
		{"only a footer", table("TFoot"), "table-structure", "7.2-13"},
		{"only a header", table("THead"), "table-structure", "7.2-14"},
		{"a caption in the middle", table(head + " Caption " + row), "table-structure", "7.2-16"},
		{"two captions", table("Caption " + head + " Caption"), "table-structure", "7.2-39"},
		{"no scope", table("TR(TH TH)" + row), "", "7.5-1"},
		{"no scope in the corner", table("TR(TH " + th + ") TR(TH{/A<</O/Table/Scope/Row>>} TD)"), "", ""},
		{"named headers", table("TR(TH{/ID(a)}) TR(TD{/A<</O/Table/Headers[(a)]>>})"), "", ""},
		{"an unknown header", table("TR(TH{/ID(a)}) TR(TD{/A<</O/Table/Headers[(b)]>>})"), "", "7.5-2"},
	})
}

func TestAnnotations(t *testing.T) {
	const link, field = "/Subtype/Link/Contents(Bin days)", "/Subtype/Widget/FT/Tx/T(name)"
	try(t, []example{
		{"a link", annotate(link, "Link"), "", ""},
		{"a link with no description", annotate("/Subtype/Link", "Link"), "link-text", "7.18.1-2 7.18.5-2"},
		{"a link described by its tag", annotate("/Subtype/Link", "Link/Alt(Bin days)"), "", "7.18.5-2"},
		{"an untagged link", annotate(link, ""), "", "7.18.5-1"},
		{"a hidden link", annotate("/Subtype/Link/F 2", ""), "", ""},
		{"a link off the page", all(annotate("/Subtype/Link", ""), add("pages", "/CropBox[100 100 600 800]")), "", ""},
		{"no tab order", all(annotate(link, "Link"), swap("page", "/Tabs/S", "")), "tab-order", "7.18.3-1"},
		{"no tab order, and nothing to tab to", swap("page", "/Tabs/S", "/Annots[]"), "", ""},
		{"a field", annotate(field+"/TU(Your name)", "Form"), "", ""},
		{"a field described by its parent", annotate("/Subtype/Widget/Parent<</T(a)/TU(Your name)>>", "Form"), "", ""},
		{"a field with no description", annotate(field, "Form"), "form-field", "7.18.1-3"},
		{"an untagged field", annotate(field+"/TU(Your name)", "P"), "", "7.18.4-1"},
		{"a Form tag with no field", tags("Form"), "", "7.18.4-2"},
		{"a printed field", tags("Form{/A<</O/PrintField/Role/cb>>}"), "", ""},
		{"a bare comment", annotate("/Subtype/Text", ""), "", "7.18.1-1 7.18.1-2"},
		{"a trap network", annotate("/Subtype/TrapNet/Contents(a)", "Annot"), "", "7.18.2-1"},
		{"a tagged printer's mark", annotate("/Subtype/PrinterMark/Contents(a)", "Annot"), "", "7.18.8-1"},
	})
}

func TestFeatures(t *testing.T) {
	clip := func(entries string) edit {
		return annotate("/Subtype/Screen/Contents(A film)/A<</S/Rendition/R<</S/MR/C<</S/MCD"+entries+">>>>>>", "Annot")
	}
	attach := func(names string) edit {
		return add("catalog", "/Names<</EmbeddedFiles<</Names[(a)<</Type/Filespec/EF<</F @glyph>>"+names+">>]>>>>")
	}
	xfa := func(render string) edit {
		return all(add("catalog", "/AcroForm<</Fields[]/XFA[(config)@xfa]>>"),
			set("xfa", "<<>> stream <config><acrobat><acrobat7><dynamicRender>"+render+"</dynamicRender></acrobat7></acrobat></config>"))
	}
	try(t, []example{
		{"layers", add("catalog", "/OCProperties<</OCGs[]/D<</Name(All)>>>>"), "", ""},
		{"faulty layers", add("catalog", "/OCProperties<</OCGs[]/D<</Name(All)/AS[]>>/Configs[<<>>]>>"), "", "7.10-1 7.10-2"},
		{"an attachment", attach("/F(a.csv)/UF(a.csv)"), "", ""},
		{"an attachment with one name", attach("/F(a.csv)"), "", "7.11-1"},
		{"a static XFA form", xfa("forbidden"), "", ""},
		{"a dynamic XFA form", xfa("required"), "", "7.15-1"},
		{"a clip", clip("/CT(video/mp4)/Alt[(en)(A film)]"), "", ""},
		{"a bare clip", clip(""), "", "7.18.6.2-1 7.18.6.2-2"},
	})
}
