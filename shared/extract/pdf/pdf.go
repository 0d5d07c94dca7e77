// Package pdf reads the text of a PDF, with PDFium.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"tidegate/shared/extract/text"
)

// Read writes the text of a PDF.
func (s *Session) Read(ctx context.Context, data []byte, out *text.Builder) error {
	// PDFium would quietly rebuild what it can of a file that was cut short.
	if end := bytes.LastIndex(data, []byte("%%EOF")); end < 0 || bytes.Contains(data[end:], []byte(" obj")) {
		return text.ErrTruncated
	}
	var lines []line
	err := text.Recovered(func() (err error) {
		lines, err = readLines(ctx, s.instance, data)
		return err
	})
	s.failed = err != nil
	if _, ok := errors.AsType[*text.Unreadable](err); ok {
		return err
	}
	switch {
	case errors.Is(err, pdferrors.ErrPassword):
		return text.ErrPassword
	case errors.Is(err, pdferrors.ErrSecurity):
		return text.Unreadablef("it is protected by a certificate or by rights management; save a copy without protection")
	case errors.Is(err, pdferrors.ErrFormat), errors.Is(err, pdferrors.ErrPage):
		return text.ErrTruncated
	case err != nil:
		return text.Unreadablef("it is damaged, or needs more than the limit of %d MB of memory; export it again, or split it", maxPDFiumBytes>>20)
	case garbled(lines):
		return text.Unreadablef("its fonts do not say which letters they draw, so it needs OCR; run text recognition on it, or export it again from the original")
	case !slices.ContainsFunc(lines, hasLetter): // a scan may have been stamped with page numbers
		return text.Unreadablef("its pages hold images only, or nothing, so it needs OCR; run text recognition on it, or export it again from the original")
	}
	return out.Write(mendHyphens(reflow(lines)))
}

func hasLetter(l line) bool { return strings.ContainsFunc(l.text, unicode.IsLetter) }

// garbled reports whether the text is glyph numbers rather than letters, which shows in a tenth being unprintable.
func garbled(lines []line) bool {
	all, unprintable := 0, 0
	for _, l := range lines {
		for _, r := range l.text {
			all++
			if r == unicode.ReplacementChar || (unicode.IsControl(r) && !unicode.IsSpace(r) && r != lineEndHyphen) {
				unprintable++
			}
		}
	}
	return unprintable*10 > all
}

func readLines(ctx context.Context, instance pdfium.Pdfium, data []byte) ([]line, error) {
	file := bytes.NewReader(data)
	defer file.Reset(nil) // go-pdfium keeps the reader of a killed instance for ever
	doc, err := instance.OpenDocument(&requests.OpenDocument{FileReader: file, FileReaderSize: file.Size()})
	if err != nil {
		return nil, err
	}
	pages, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: doc.Document})
	if err != nil {
		return nil, err
	}
	r := pdfReader{instance: instance}
	var lines []line
	for index := range pages.PageCount {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		page, err := r.page(requests.PageByIndex{Document: doc.Document, Index: index})
		if err != nil {
			return nil, err
		}
		lines = append(lines, withoutPageNumber(page)...)
	}
	_, err = instance.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: doc.Document})
	return lines, err
}

// A pdfReader collects the lines of one page after another.
type pdfReader struct {
	instance   pdfium.Pdfium
	text       references.FPDF_TEXTPAGE
	characters int // on all pages so far
}

func (r *pdfReader) page(page requests.PageByIndex) ([]line, error) {
	loaded, err := r.instance.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: requests.Page{ByIndex: &page}})
	if err != nil {
		return nil, err
	}
	r.text = loaded.TextPage
	count, err := r.instance.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: r.text})
	if err != nil {
		return nil, err
	}
	if r.characters += count.Count; r.characters > text.MaxTextBytes {
		return nil, text.ErrTextTooLong
	}
	// Characters are fetched singly because PDFium's text of a whole page does not line up with their positions.
	var lines []line
	var chars []rune
	for i := range count.Count {
		char, err := r.instance.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: r.text, Index: i})
		if err != nil {
			return nil, err
		}
		c := rune(char.Unicode)
		if chars = append(chars, c); c != '\n' && c != lineEndHyphen && i < count.Count-1 {
			continue
		}
		l, err := r.line(chars, i+1-len(chars))
		if err != nil {
			return nil, err
		}
		if l.text != "" {
			lines = append(lines, l)
		}
		chars = chars[:0]
	}
	_, err = r.instance.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: r.text})
	return lines, err
}

// line measures chars, which begin at index start of the page.
func (r *pdfReader) line(chars []rune, start int) (line, error) {
	for len(chars) > 0 && unicode.IsSpace(chars[0]) {
		chars, start = chars[1:], start+1
	}
	for len(chars) > 0 && unicode.IsSpace(chars[len(chars)-1]) {
		chars = chars[:len(chars)-1]
	}
	if len(chars) == 0 {
		return line{}, nil
	}
	// The middle character gives the size, since the ends are where bullets and footnote marks sit.
	middle := len(chars) / 2
	for unicode.IsSpace(chars[middle]) {
		middle++
	}
	var boxes [3]structs.FPDF_FS_RECTF
	for i, at := range [...]int{0, middle, len(chars) - 1} {
		box, err := r.instance.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: r.text, Index: start + at})
		if err != nil {
			return line{}, err
		}
		boxes[i] = box.Rect
	}
	return line{
		text: joinSurrogates(chars),
		left: boxes[0].Left, right: boxes[2].Right,
		bottom: boxes[1].Bottom, height: boxes[1].Top - boxes[1].Bottom,
	}, nil
}

// joinSurrogates makes a string of chars, in which a character past U+FFFF may come in two halves.
func joinSurrogates(chars []rune) string {
	var text strings.Builder
	for i := 0; i < len(chars); i++ {
		c := chars[i]
		if utf16.IsSurrogate(c) && i+1 < len(chars) {
			i++
			c = utf16.DecodeRune(c, chars[i])
		}
		text.WriteRune(c)
	}
	return text.String()
}
