package rules

import "tidegate/shared/check"

const exportTagged = `In Word or PowerPoint, use File > Save As > PDF with "Document structure tags for accessibility" ticked under Options, and never Print to PDF. `

// The rules for what a reader of a PDF meets.
var (
	ImageOnly = define(check.Rule{
		Name: "image-only", Severity: check.SeverityError, Standards: []string{"WCAG 1.1.1", "WCAG 1.4.5"},
		Title:   "A page is only a picture",
		Affects: "A screen reader finds nothing to read on the page, and nobody can search it or make its text reflow.",
		Fixes: fixes{check.PDF: "Export the PDF from the original in Word or PowerPoint. " +
			"If there is only a scan, use Scan & OCR > Recognize text in Acrobat, correct the result, and add tags."},
	})
	Untagged = define(check.Rule{
		Name: "untagged", Severity: check.SeverityError, Standards: []string{"WCAG 1.3.1"},
		Title:   "The PDF has no tags",
		Affects: "Without tags a screen reader cannot tell headings, lists, tables or pictures apart, and must guess the reading order.",
		Fixes: fixes{check.PDF: exportTagged +
			"In Acrobat, use Prepare for accessibility > Automatically tag PDF, and check the result."},
	})
	Bookmarks = define(check.Rule{
		Name: "bookmarks", Severity: check.SeverityWarning, Standards: []string{"WCAG 2.4.5"},
		Title:   "A long PDF has no bookmarks",
		Affects: "People who use a keyboard, a magnifier or a screen reader must go through the pages one by one to reach a section.",
		Fixes: fixes{check.PDF: `In Word, use File > Save As > PDF with "Create bookmarks using Headings" ticked under Options. ` +
			"In Acrobat, choose New bookmarks from structure in the Bookmarks panel."},
	})
)
