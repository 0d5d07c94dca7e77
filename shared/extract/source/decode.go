package source

import (
	"bytes"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tidegate/shared/extract/text"
)

// colourCode matches what is left in text that was saved from a terminal.
var colourCode = regexp.MustCompile(`^\x1b\[[0-9;]*[mK]`)

// Decode returns data as UTF-8 with LF line ends. It is read as enc unless it has a byte-order mark. What does not fit
// is refused, since a wrong guess would be paid for and reported as misspellings.
func Decode(data []byte, enc encoding.Encoding) (*Text, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(enc.NewDecoder()), data)
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(decoded, 0) >= 0 {
		return nil, text.Unreadablef("it holds binary data, or text in UTF-32 or in UTF-16 with no byte-order mark; save it as UTF-8 text")
	}
	if bytes.IndexByte(decoded, '\r') >= 0 {
		decoded = bytes.ReplaceAll(bytes.ReplaceAll(decoded, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	// A replacement character that the author saved is text like any other.
	if at := bytes.IndexRune(decoded, utf8.RuneError); at >= 0 && !bytes.Contains(data, []byte("\uFFFD")) {
		line := 1 + bytes.Count(decoded[:at], []byte("\n"))
		return nil, text.Unreadablef("line %d is not valid UTF-8, so the file has another encoding or is not text; save it as UTF-8 text", line)
	}
	return withoutColourCodes(&Text{Bytes: decoded, runs: []run{{}}, file: newFile(decoded)}), nil
}

func withoutColourCodes(t *Text) *Text {
	if bytes.IndexByte(t.Bytes, '\x1b') < 0 {
		return t
	}
	out, copied := t.Rewrite(), 0
	for at, c := range t.Bytes {
		if c != '\x1b' || !bytes.HasPrefix(t.Bytes[at+1:], []byte("[")) {
			continue
		}
		if code := colourCode.Find(t.Bytes[at:min(at+64, len(t.Bytes))]); code != nil {
			out.Copy(copied, at)
			copied = at + len(code)
		}
	}
	out.Copy(copied, len(t.Bytes))
	return out.Text()
}
