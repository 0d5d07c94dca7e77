package rules

import "tidegate/shared/check"

// The rules that several formats share. A PDF's fix names the file that it was made from first, since a change made
// in Acrobat is lost at the next export.
var (
	Title = define(check.Rule{
		Name: "title", Severity: check.SeverityError, Standards: []string{"WCAG 2.4.2"},
		Title:   "The document has no title",
		Affects: "People who use a screen reader hear a file name or an address in place of what the document is about.",
		Fixes: fixes{
			check.PDF: "In Word or PowerPoint, fill in File > Info > Title, and export again. " +
				"In Acrobat, fill in Document properties > Description > Title.",
			check.DOCX: "In Word, fill in File > Info > Title.",
			check.PPTX: "In PowerPoint, fill in File > Info > Title.",
			check.HTML: "Put a <title> that says what the page is about in its <head>.",
		},
	})
	Language = define(check.Rule{
		Name: "language", Severity: check.SeverityError, Standards: []string{"WCAG 3.1.1"},
		Title:   "The language is missing or not valid",
		Affects: "A screen reader may pronounce the words by another language's rules, which makes them hard to understand.",
		Fixes: fixes{
			check.PDF: "In Word or PowerPoint, select all the text, choose Review > Language > Set Proofing Language, and export again. " +
				"In Acrobat, set Document properties > Advanced > Language.",
			check.DOCX:      "In Word, select all the text and choose Review > Language > Set Proofing Language.",
			check.PPTX:      "In PowerPoint, select all the text in Outline View and choose Review > Language > Set Proofing Language.",
			check.AnyFormat: `Give the <html> element a language code, as in <html lang="en">.`,
		},
	})
	AltText = define(check.Rule{
		Name: "alt-text", Severity: check.SeverityError, Standards: []string{"WCAG 1.1.1"},
		Title:   "A picture has no useful alternative text",
		Affects: "People who cannot see the picture are not told what it shows.",
		Fixes: fixes{
			check.PDF: "In Word or PowerPoint, right-click the picture, choose View Alt Text, describe it or mark it as decorative, and export again. " +
				"In Acrobat, use Prepare for accessibility > Add alternate text.",
			check.DOCX:     "In Word, right-click the picture and choose View Alt Text. Say what it shows, or mark it as decorative.",
			check.PPTX:     "In PowerPoint, right-click the picture and choose View Alt Text. Say what it shows, or mark it as decorative.",
			check.HTML:     `Say what the picture shows in its alt attribute. If it is only decoration, write alt="".`,
			check.Markdown: "Say what the picture shows between the square brackets, as in ![A map of the town centre](map.png).",
		},
	})
	NoHeadings = define(check.Rule{
		Name: "no-headings", Severity: check.SeverityWarning, Standards: []string{"WCAG 1.3.1"},
		Title:   "The document has no headings",
		Affects: "People who use a screen reader move through a document by its headings, and without them must listen to all of it.",
		Fixes: fixes{
			check.PDF: "In Word, give each heading a style from Home > Styles, such as Heading 1, or in PowerPoint give each slide a title, and export again. " +
				"In Acrobat, mark the headings with Prepare for accessibility > Fix reading order.",
			check.DOCX: "In Word, give each heading a style from Home > Styles, such as Heading 1. Large or bold text is not enough.",
		},
	})
	HeadingOrder = define(check.Rule{
		Name: "heading-order", Severity: check.SeverityWarning, Standards: []string{"WCAG 1.3.1"},
		Title:   "A heading is at the wrong level",
		Affects: "People who move through a document by its headings get a false outline, and may think that they have missed a section.",
		Fixes: fixes{
			check.PDF: "In Word, start with Heading 1, go down one level at a time, and export again. " +
				"In Acrobat, change the heading's tag (H1 to H6) in the Accessibility tags panel.",
			check.DOCX:     "In Word, start with Heading 1 and go down one level at a time. To change how a heading looks, modify its style.",
			check.HTML:     "Go down one level at a time: <h2> after <h1>, and <h3> after <h2>. Set the size with CSS.",
			check.Markdown: "Go down one level at a time: ## after #, and ### after ##.",
		},
	})
	TableHeaders = define(check.Rule{
		Name: "table-headers", Severity: check.SeverityError, Standards: []string{"WCAG 1.3.1"},
		Title:   "A table's cells have no headers",
		Affects: "People who use a screen reader hear each value without the name of its column or row.",
		Fixes: fixes{
			check.PDF: "In Word or PowerPoint, click in the table, tick Table Design > Header Row, and export again. " +
				"In Acrobat, open Prepare for accessibility > Fix reading order > Table Editor, and make each header a Header Cell with a scope.",
			check.DOCX:      "In Word, click in the table's first row, tick Table Design > Header Row, and choose Table Layout > Repeat Header Rows.",
			check.PPTX:      "In PowerPoint, click in the table and tick Table Design > Header Row.",
			check.AnyFormat: "Make each header a <th>. A cell's headers attribute must name only other cells of the same table.",
		},
	})
	LinkText = define(check.Rule{
		Name: "link-text", Severity: check.SeverityWarning, Standards: []string{"WCAG 2.4.4"},
		Title:   "A link does not say where it leads",
		Affects: "People who use a screen reader often hear a list of the links alone, without the words around them.",
		Fixes: fixes{
			check.PDF: "In Word or PowerPoint, right-click the link, choose Edit Hyperlink, fill in its text and its ScreenTip, and export again. " +
				"In Acrobat, find the link in the Content panel, and give it alternate text in its Properties.",
			check.DOCX:     "In Word, right-click the link, choose Edit Hyperlink, and say where it leads in Text to display.",
			check.PPTX:     "In PowerPoint, right-click the link, choose Edit Link, and say where it leads in Text to display.",
			check.HTML:     `Say where the link leads in its own text, as in <a href="permits.html">Apply for a permit</a>.`,
			check.Markdown: "Say where the link leads between the square brackets, as in [Apply for a permit](permits.md).",
		},
	})
	FormField = define(check.Rule{
		Name: "form-field", Severity: check.SeverityError, Standards: []string{"WCAG 4.1.2"},
		Title:   "A form field has no description",
		Affects: "People who use a screen reader are not told what to enter.",
		Fixes: fixes{
			check.PDF:       "In Acrobat, choose Prepare a form, double-click the field, and fill in General > Tooltip.",
			check.AnyFormat: `Give the field an id and a label that names it, as in <label for="postcode">Postcode</label> <input id="postcode">.`,
		},
	})
)
