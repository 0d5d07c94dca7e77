package plain_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"tidegate/shared/extract/extracttest"
)

func encoded(enc encoding.Encoding, text string) string {
	return extracttest.Must(enc.NewEncoder().String(text))
}

func TestTextIsNormalised(t *testing.T) {
	extracttest.Examples{
		"spaces":            {" a \t b\u00A0c\u2009d ", "a b c d"},
		"lines":             {"\n\na \nb\n \n\n\nc\fd\u2028e\n", "a\nb\n\nc\n\nd\ne"},
		"accents":           {"cafe\u0301 cafe\u200B\u0301", "café café"},
		"ligatures":         {"\uFB01nd o\uFB03ce", "find office"},
		"hyphens":           {"organi\u00ADsation e\u2011mail", "organisation e-mail"},
		"invisible":         {"a\u200Bb\u200Dc\uFEFFd\u202Ee\x1bf\x7fg\uF0B7\x1a", "abcdefg"},
		"colour codes":      {"\x1b[1;32mOpen\x1b[0m today", "Open today"},
		"needed joiners":    {"می\u200Cخواهم 👩\u200D🚒", "می\u200Cخواهم 👩\u200D🚒"},
		"what a reader saw": {"m² ½ “quoted” – \uFFFD", "m² ½ “quoted” – \uFFFD"},
	}.Check(t, "a.txt", extracttest.Verbatim)
}

func TestFilesAsPeopleSaveThemGiveTheCleanText(t *testing.T) {
	const want = "The café\n\nIt’s open."
	for key, clean := range map[string]string{
		"a.txt":  "The café\n\nIt’s open.\n",
		"a.md":   "---\ntitle: A\n---\nThe café\n===\n\n```\ncode\n```\nIt’s\nopen.\n",
		"a.html": "<meta charset=\"utf-8\">\n<h1>The café</h1>\n<p>It’s\nopen.</p>\n",
	} {
		for how, saved := range map[string]string{
			"clean":          clean,
			"CRLF":           strings.ReplaceAll(clean, "\n", "\r\n"),
			"CR":             strings.ReplaceAll(clean, "\n", "\r"),
			"UTF-8 mark":     "\uFEFF" + clean,
			"UTF-16LE":       extracttest.UTF16LE("\uFEFF" + clean),
			"UTF-16BE":       encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean),
			"late non-ASCII": strings.Repeat("\n", 2000) + strings.TrimPrefix(clean, `<meta charset="utf-8">`),
		} {
			t.Run(key+" "+how, func(t *testing.T) { extracttest.AssertText(t, want, key, saved) })
		}
	}
}

func TestUndeclaredUTF8IsReadWhereverItsFirstAccentFalls(t *testing.T) {
	for padding := 1010; padding < 1030; padding++ {
		extracttest.AssertText(t, "€ é", "a.html", strings.Repeat(" ", padding)+"€ é")
	}
	extracttest.AssertText(t, "café", "a.html", "café")
}

func TestAPageIsReadInTheCharsetItDeclares(t *testing.T) {
	extracttest.Examples{
		"Windows-1252": {encoded(charmap.Windows1252, `<meta charset="windows-1252"><p>It’s a café`), "It’s a café"},
		"http-equiv":   {encoded(charmap.ISO8859_2, `<meta http-equiv="Content-Type" content="text/html; charset=iso-8859-2">Łódź`), "Łódź"},
		"Shift JIS":    {encoded(japanese.ShiftJIS, `<meta charset=shift_jis>図書館`), "図書館"},
		"mark first":   {"\uFEFF<meta charset=windows-1252>café", "café"},
	}.Check(t, "a.html", extracttest.Verbatim)
}

func TestAnUnknownEncodingIsRefusedRatherThanGuessed(t *testing.T) {
	extracttest.AssertUnreadable(t, "line 2 is not valid UTF-8", "a.txt", "Menu\r\ncaf\xe9 open")
	extracttest.AssertUnreadable(t, "line 1 is not valid UTF-8", "a.md", "\uFEFFcaf\xe9 open")
	extracttest.AssertUnreadable(t, "line 1 is not valid UTF-8", "a.html", "<meta charset=utf-8>caf\xe9 open")
	extracttest.AssertUnreadable(t, "UTF-16 with no byte-order mark", "a.txt", extracttest.UTF16LE("Hello"))
}
