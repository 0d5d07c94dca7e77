// Package plain reads a text file, and Decodes the source of the other formats that are text.
package plain

import (
	"bytes"
	"context"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tidegate/shared/extract/text"
)

// colourCode matches what is left in text that was saved from a terminal.
var colourCode = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)

// Read writes the whole of a text file.
func Read(_ context.Context, data []byte, out *text.Builder) error {
	source, err := Decode(data, unicode.UTF8)
	if err != nil {
		return err
	}
	return out.WriteAt(string(source), 1, 1)
}

// Decode returns data as UTF-8 with LF line ends. It is read as enc unless it has a byte-order mark. What does not fit
// is refused, since a wrong guess would be paid for and reported as misspellings.
func Decode(data []byte, enc encoding.Encoding) ([]byte, error) {
	source, _, err := transform.Bytes(unicode.BOMOverride(enc.NewDecoder()), data)
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(source, 0) >= 0 {
		return nil, text.Unreadablef("it holds binary data, or text in UTF-32 or in UTF-16 with no byte-order mark; save it as UTF-8 text")
	}
	if bytes.IndexByte(source, '\r') >= 0 {
		source = bytes.ReplaceAll(bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if bytes.IndexByte(source, '\x1b') >= 0 {
		source = colourCode.ReplaceAll(source, nil)
	}
	// A replacement character that the author saved is text like any other.
	if at := bytes.IndexRune(source, utf8.RuneError); at >= 0 && !bytes.Contains(data, []byte("\uFFFD")) {
		line := 1 + bytes.Count(source[:at], []byte("\n"))
		return nil, text.Unreadablef("line %d is not valid UTF-8, so the file has another encoding or is not text; save it as UTF-8 text", line)
	}
	return source, nil
}
