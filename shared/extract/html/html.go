// Package html parses a web page, and reads its prose.
package html

import (
	"context"

	"golang.org/x/net/html/charset"

	"tidegate/shared/extract/mask"
	"tidegate/shared/extract/source"
	"tidegate/shared/extract/text"
)

// Read writes the prose of an HTML file.
func Read(ctx context.Context, data []byte, out *text.Builder) error {
	document, err := Parse(ctx, data)
	if err != nil {
		return err
	}
	return document.WriteProse(out)
}

// Parse decodes, masks and parses an HTML file.
func Parse(ctx context.Context, data []byte) (*Document, error) {
	// The library looks at 1,024 bytes, and would take an undeclared page that is ASCII so far for Windows-1252. One
	// character of UTF-8 in front makes UTF-8 its default.
	enc, _, _ := charset.DetermineEncoding(append([]byte("é"), data[:min(len(data), 1024)]...), "")
	file, err := source.Decode(data, enc)
	if err != nil {
		return nil, err
	}
	page, err := mask.Apply(file, mask.HTML)
	if err != nil {
		return nil, err
	}
	document, err := ParseText(ctx, page.Text)
	if err != nil {
		return nil, err
	}
	document.IsPage = document.IsPage && !page.HasFrontMatter
	return document, nil
}
