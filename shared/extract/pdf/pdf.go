// Package pdf reads the text of a PDF. PDFium says which characters stand where, package layout makes prose of them,
// and package scan judges whether a picture is of text.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"unicode"

	"tidegate/shared/extract/pdf/layout"
	"tidegate/shared/extract/text"
)

var (
	errCertificate = text.Unreadablef("it is protected by a certificate or by rights management; save a copy without protection")
	errFailed      = text.Unreadablef("it is damaged, or needs more than the limit of %d MB of memory; export it again, or split it", maxPDFiumBytes>>20)
	errGarbled     = text.Unreadablef("its fonts do not say which letters they draw, so it needs OCR; run text recognition on it, or export it again from the original")
	errImagesOnly  = text.Unreadablef("its pages hold images only, or nothing, so it needs OCR; run text recognition on it, or export it again from the original")
)

// Two of FPDF_GetLastError's codes.
const (
	needsPassword   = 4
	unknownSecurity = 5
)

// Read writes the text of a PDF, and notes the pages that hold a picture of text. It heeds ctx between pages.
func (s *Session) Read(ctx context.Context, data []byte, out *text.Builder) error {
	// PDFium would quietly rebuild what it can of a file that was cut short.
	if end := bytes.LastIndex(data, []byte("%%EOF")); end < 0 || bytes.Contains(data[end:], []byte(" obj")) {
		return text.ErrTruncated
	}
	r := reader{out: out, stamps: map[string]bool{}}
	err := text.Recovered(func() error {
		r.library = newLibrary(s)
		return r.readPages(ctx, data)
	})
	s.failed = err != nil
	_, isVerdict := errors.AsType[*text.Unreadable](err)
	switch {
	case isVerdict:
		return err
	case err != nil:
		return errFailed
	case r.total.Garbled():
		return errGarbled
	case !slices.ContainsFunc(r.typed, func(letters string) bool { return letters != "" && !r.stamps[letters] }):
		return errImagesOnly
	}
	return r.document.Write(out)
}

// A reader collects one page after another.
type reader struct {
	*library
	out      *text.Builder
	document layout.Document
	total    layout.Count
	// typed holds the first letters of each page that was read, and stamps those of each that holds a picture of text.
	// A page with the same letters as one of those is a blank or a photograph from the same scanner.
	typed  []string
	stamps map[string]bool
	tagged bool
	glyphs []layout.Glyph // reused for each page
	pixels int            // of the pictures that have been looked at
}

func (r *reader) readPages(ctx context.Context, data []byte) error {
	file := bytes.NewReader(data)
	defer file.Reset(nil) // go-pdfium keeps the reader of a killed instance for ever
	document, err := r.open(file, file.Size())
	if err != nil {
		return err
	}
	if document == 0 {
		return refusal(r.call("FPDF_GetLastError"))
	}
	r.tagged = r.call("FPDFCatalog_IsTagged", document) != 0
	previous := int32(0)
	for index := range r.call("FPDF_GetPageCount", document) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		page := r.call("FPDF_LoadPage", document, index)
		if page == 0 {
			return text.ErrTruncated
		}
		// Closing a page only now lets the next use its fonts, which would otherwise be parsed again.
		r.call("FPDF_ClosePage", previous)
		previous = page
		if err := r.readPage(page, int(index)+1); err != nil {
			return err
		}
	}
	return nil
}

func refusal(code int32) error {
	switch code {
	case needsPassword:
		return text.ErrPassword
	case unknownSecurity:
		return errCertificate
	}
	return text.ErrTruncated
}

func (r *reader) readPage(page int32, number int) error {
	content, err := r.content(page)
	if err != nil {
		return err
	}
	count := layout.CountOf(content.Glyphs)
	r.total = r.total.Plus(count)
	switch {
	case r.showsUnreadText(page, content):
		r.out.UnreadPage(number)
		r.stamps[firstLetters(content.Glyphs)] = true
	case count.Garbled() && count.All > maxStampGlyphs: // its letters are mere pictures too
		r.out.UnreadPage(number)
		fallthrough
	default:
		r.typed = append(r.typed, firstLetters(content.Glyphs))
	}
	r.document.Add(content)
	return nil
}

func firstLetters(glyphs []layout.Glyph) string {
	var letters []rune
	for i := 0; i < len(glyphs) && len(letters) < 2*maxStampGlyphs; i++ {
		if unicode.IsLetter(glyphs[i].Rune) {
			letters = append(letters, glyphs[i].Rune)
		}
	}
	return string(letters)
}
