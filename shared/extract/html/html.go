// Package html reads the prose of a web page.
package html

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"tidegate/shared/extract/plain"
	"tidegate/shared/extract/text"
)

// Read writes the visible text of a page.
func Read(ctx context.Context, data []byte, out *text.Builder) error {
	// The library looks at 1,024 bytes, and would take an undeclared page that is ASCII so far for Windows-1252. One
	// character of UTF-8 in front makes UTF-8 its default.
	enc, _, _ := charset.DetermineEncoding(append([]byte("é"), data[:min(len(data), 1024)]...), "")
	source, err := plain.Decode(data, enc)
	if err != nil {
		return err
	}
	return Write(ctx, bytes.NewReader(WithoutFrontMatter(source)), out)
}

// Write writes the visible text of a page. It builds no tree, because the standard's repair of misnested tags
// turns a few kilobytes of them into millions of nodes.
func Write(ctx context.Context, source io.Reader, out *text.Builder) error {
	tokens := html.NewTokenizer(source)
	tokens.SetMaxBuf(text.MaxTokenBytes)
	var open openElements
	for ctx.Err() == nil {
		var err error
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			if errors.Is(tokens.Err(), io.EOF) {
				return nil
			}
			return text.ErrTokenTooLong
		case html.TextToken:
			if !open.hidden() {
				err = out.Write(text.Unwrap(string(tokens.Text())))
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			tag := tokens.Token()
			depth := len(open)
			open.endImplied(tag.Data)
			e := element{name: tag.Data, block: blockElements[tag.Data], hidden: open.hidden() || hides(tag)}
			if endsSibling := len(open) < depth; !e.hidden || (endsSibling && !open.hidden()) {
				out.Separate(gapAround(e.name))
			}
			if e.name == "br" && !e.hidden {
				err = out.Write("\n")
			}
			if kind == html.SelfClosingTagToken {
				tokens.NextIsNotRawText()
			} else if !voidElements[e.name] {
				open = append(open, e)
			}
			if len(open) > text.MaxNesting {
				err = text.ErrTooDeep
			}
		case html.EndTagToken:
			name, _ := tokens.TagName()
			if hidden := open.end(string(name)); !hidden {
				out.Separate(gapAround(string(name)))
			}
		default: // comments and the doctype
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func gapAround(name string) text.Gap {
	switch {
	case blockElements[name]:
		return text.ParagraphGap
	case boxElements[name]:
		return text.WordGap
	}
	return text.NoGap
}

// hides reports whether the content of tag is out of sight, or is not prose. Style sheets are not applied.
func hides(tag html.Token) bool {
	isOpen := false
	for _, attr := range tag.Attr {
		switch attr.Key {
		case "open":
			isOpen = true
		case "hidden":
			// "until-found" marks a folded section, which a reader can open.
			if !strings.EqualFold(attr.Val, "until-found") {
				return true
			}
		case "style":
			for declaration := range strings.SplitSeq(strings.ToLower(attr.Val), ";") {
				switch strings.TrimSuffix(strings.Join(strings.Fields(declaration), ""), "!important") {
				case "display:none", "visibility:hidden", "visibility:collapse":
					return true
				}
			}
		}
	}
	return unseenElements[tag.Data] || (tag.Data == "dialog" && !isOpen)
}
