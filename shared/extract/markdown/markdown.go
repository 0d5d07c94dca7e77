// Package markdown reads Markdown and MDX, in the dialects of the common site generators. It goes by way of HTML, so
// that tags inside the Markdown follow the same rules as in a page.
package markdown

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/encoding/unicode"

	"tidegate/shared/extract/html"
	"tidegate/shared/extract/mask"
	"tidegate/shared/extract/source"
	"tidegate/shared/extract/text"
)

// Read writes the prose of the Markdown or MDX file named key.
func Read(ctx context.Context, key string, data []byte, out *text.Builder) error {
	document, err := Parse(ctx, key, data)
	if err != nil {
		return err
	}
	return document.WriteProse(out)
}

// Parse returns the HTML that the file named key stands for, with its places in the file.
func Parse(ctx context.Context, key string, data []byte) (*html.Document, error) {
	file, err := source.Decode(data, unicode.UTF8)
	if err != nil {
		return nil, err
	}
	dialect := mask.Markdown
	if strings.EqualFold(path.Ext(key), ".mdx") {
		dialect = mask.MDX
	}
	page, err := mask.Apply(file, dialect)
	if err != nil {
		return nil, err
	}
	m, err := newMeter(ctx, page.Bytes)
	if err != nil {
		return nil, err
	}
	var tree ast.Node
	err = text.Recovered(func() error {
		tree = parsers[page.Dialect].Parse(m, parser.WithContext(m.state))
		return nil
	})
	if err != nil {
		return nil, err
	}
	document, err := html.ParseText(ctx, render(page, tree))
	if err != nil {
		return nil, err
	}
	document.IsPage = false
	return document, nil
}

var parsers = map[mask.Dialect]parser.Parser{mask.Markdown: newParser(mask.Markdown), mask.MDX: newParser(mask.MDX)}

func newParser(dialect mask.Dialect) parser.Parser {
	blocks := parser.DefaultBlockParsers()
	if dialect == mask.MDX { // there, what stands between two tags is Markdown too
		blocks = slices.DeleteFunc(blocks, func(p util.PrioritizedValue) bool { return p.Value == parser.NewHTMLBlockParser() })
	}
	// Ours go ahead of all of goldmark's own, the meter first.
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(append(blocks, util.Prioritized(calloutParser{}, 0), util.Prioritized(indentParser{dialect: dialect}, 1))...),
			parser.WithInlineParsers(append(parser.DefaultInlineParsers(), util.Prioritized(meterHooks{}, -1), util.Prioritized(decorationParser{}, 1))...),
			parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(), util.Prioritized(meterHooks{}, 0))...),
		)),
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.Footnote, extension.DefinitionList),
	).Parser()
}
