package pdf_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidegate/shared/extract"
	"tidegate/shared/extract/extracttest"
)

// page draws lines of 10-point text. An empty line leaves a space, \200 is the ligature fi, and \225 a bullet.
func page(lines ...string) string {
	return "BT /F 10 Tf 12 TL 50 800 Td (" + strings.Join(lines, ")' (") + ")' ET"
}

func stream(entries, content string) string {
	return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(content), content)
}

func pdf(pages ...string) string { return pdfWith("", pages...) }

func pdfWith(trailer string, pages ...string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", `<</Font<<
		/F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[128/fi]>>>>
		/Unmapped<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/X>>]>>>>>>`}
	var kids, file, table strings.Builder
	for _, content := range pages {
		fmt.Fprintf(&kids, "%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources 3 0 R/Contents %d 0 R>>", len(objects)+2),
			stream("", content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), &kids)
	file.WriteString("%PDF-1.4\n")
	for i, object := range objects {
		fmt.Fprintf(&table, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(&file, "xref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[1]d/Root 1 0 R%[3]s>>\nstartxref\n%d\n%%%%EOF\n",
		len(objects)+1, &table, trailer, file.Len())
	return file.String()
}

// pdfOf lays source out as it is written, with a form feed between pages.
func pdfOf(source string) string {
	var pages []string
	for text := range strings.SplitSeq(source, "\f") {
		pages = append(pages, page(strings.Split(text, "\n")...))
	}
	return pdf(pages...)
}

func TestPDFLinesBecomeParagraphs(t *testing.T) {
	extracttest.Examples{
		"ligature":      {`\200nd the of\200ce`, "find the office"},
		"wrapped":       {"We open at nine on each\nMonday and close at five.", "We open at nine on each Monday and close at five."},
		"spaced":        {"We open at nine daily.\n\nWe close at five daily.", "We open at nine daily.\n\nWe close at five daily."},
		"short line":    {"Hours\nWe open at nine on weekdays.", "Hours\n\nWe open at nine on weekdays."},
		"bullets":       {"\\225 your card\n\\225 your book", "your card\n\nyour book"},
		"across a page": {"We open at nine and\n\n1\fclose at five.\n\n2", "We open at nine and close at five."},
	}.Check(t, "a.pdf", pdfOf)
}

func TestALineEndHyphenStaysOnlyInACompound(t *testing.T) {
	extracttest.Examples{
		"one word":          {"the organi-\nsation", "the organisation"},
		"compound":          {"a well-\nknown fact", "a well-known fact"},
		"compound's end":    {"an evidence-\nbased plan", "an evidence-based plan"},
		"ending":            {"a self-\nish act", "a selfish act"},
		"short words":       {"be the cause be-\ncause", "be the cause because"},
		"seen with":         {"co-opt or co-\nopt", "co-opt or co-opt"},
		"seen without":      {"wellbeing or well-\nbeing", "wellbeing or wellbeing"},
		"both are words":    {"house door house-\ndoor", "house door house-door"},
		"longer compound":   {"an up-to-\ndate list", "an up-to-date list"},
		"name":              {"in mid-\nMarch", "in mid-March"},
		"capitals":          {"ORGANI-\nSATION", "ORGANISATION"},
		"number":            {"in 2020-\n2021", "in 2020-2021"},
		"dash":              {"we open -\nat nine", "we open - at nine"},
		"across a page":     {"the organi-\fsation is well-\fknown", "the organisation is well-known"},
		"twice in one word": {"inter-\nnational-\nisation", "internationalisation"},
	}.Check(t, "a.pdf", pdfOf)
}

func TestAnUnreadablePDFSaysWhyAndTheNextOneIsRead(t *testing.T) {
	whole := pdf(page("One"), page("Two"))
	hash := "<" + strings.Repeat("ab", 32) + ">"
	for name, c := range map[string]struct{ content, cause string }{
		"cut short":      {whole[:len(whole)*3/4], "truncated"},
		"update cut":     {whole + "9 0 obj\n<</Length", "truncated"},
		"no structure":   {"%PDF-1.4\n%%EOF", "damaged"},
		"missing page":   {strings.Replace(whole, "6 0 R", "9 0 R", 1), "damaged"},
		"password":       {pdfWith("/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O"+hash+"/U"+hash+">>", page("One")), "password"},
		"certificate":    {pdfWith("/Encrypt<</Filter/Adobe.PubSec>>", page("One")), "certificate"},
		"images only":    {pdf("BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"), "needs OCR"},
		"numbered scan":  {pdf(page("1"), page("2")), "needs OCR"},
		"unmapped glyph": {pdf("BT /Unmapped 10 Tf 50 800 Td <002B0048004F00030011> Tj ET"), "fonts"},
	} {
		t.Run(name, func(t *testing.T) {
			extracttest.AssertUnreadable(t, c.cause, "a.pdf", c.content)
			extracttest.AssertText(t, "One\n\nTwo", "a.pdf", whole)
		})
	}
}

func TestAnInterruptedPDFDoesNotStopTheNext(t *testing.T) {
	slow := pdf(strings.Repeat("q Q ", 2<<20) + page("Late"))
	extracttest.AssertText(t, "Started", "a.pdf", pdf(page("Started")))

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := extracttest.Extractor.Read(ctx, "a.pdf", []byte(slow))
	require.ErrorIs(t, err, context.DeadlineExceeded)
	extracttest.AssertText(t, "Next", "a.pdf", pdf(page("Next")))
}

func TestConcurrentDocumentsKeepTheirOwnText(t *testing.T) {
	var readers sync.WaitGroup
	for i := range 6 {
		want := fmt.Sprint("Document ", i)
		for key, content := range map[string]string{"a.pdf": pdf(page(want)), "a.md": want} {
			readers.Go(func() {
				prose, err := extracttest.Read(t, key, content)
				assert.NoError(t, err)
				assert.Equal(t, want, prose.Text)
			})
		}
	}
	readers.Wait()
}

func TestTheExampleDocumentsAreReadable(t *testing.T) {
	folder, extensions := os.DirFS("../../../examples/documents"), map[string]bool{}
	require.NoError(t, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || extract.Ignored(name) {
			return err
		}
		content, err := fs.ReadFile(folder, name)
		require.NoError(t, err)
		prose, err := extracttest.Read(t, name, string(content))
		require.NoError(t, err, name)
		assert.Contains(t, prose.Text, "Alderwick", name)
		extensions[filepath.Ext(name)] = true
		return nil
	}))
	assert.GreaterOrEqual(t, len(extensions), 5)
}
