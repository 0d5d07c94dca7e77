// Package markdown reads the prose of a Markdown page.
package markdown

import (
	"bytes"
	"context"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	render "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/encoding/unicode"

	"tidegate/shared/extract/html"
	"tidegate/shared/extract/plain"
	"tidegate/shared/extract/text"
)

// first is a priority ahead of all of goldmark's own parsers and renderers.
const first = 0

var markdown = goldmark.New(
	goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.Footnote),
	goldmark.WithParserOptions(
		parser.WithInlineParsers(util.Prioritized(meterHooks{}, first)),
		parser.WithParagraphTransformers(util.Prioritized(meterHooks{}, first)),
	),
	goldmark.WithRendererOptions(render.WithUnsafe(), renderer.WithNodeRenderers(util.Prioritized(proseOnly{}, first))),
)

// Read goes by way of HTML, so that tags inside the Markdown follow the same rules as in a page.
func Read(ctx context.Context, data []byte, out *text.Builder) error {
	source, err := plain.Decode(data, unicode.UTF8)
	if err != nil {
		return err
	}
	source = html.WithoutFrontMatter(source)
	m, err := newMeter(ctx, source)
	if err != nil {
		return err
	}
	tree := markdown.Parser().Parse(m, parser.WithContext(m.state))
	var page bytes.Buffer
	if err := markdown.Renderer().Render(&page, source, tree); err != nil {
		return err
	}
	return html.Write(ctx, &page, out)
}

// proseOnly renders a link as its words alone, since one long address may be referred to many times, and leaves out
// pictures, code blocks and footnote marks.
type proseOnly struct{}

// RegisterFuncs implements renderer.NodeRenderer.
func (proseOnly) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	replace := func(with string, next ast.WalkStatus, kinds ...ast.NodeKind) {
		for _, kind := range kinds {
			r.Register(kind, func(w util.BufWriter, _ []byte, _ ast.Node, _ bool) (ast.WalkStatus, error) {
				_, err := w.WriteString(with)
				return next, err
			})
		}
	}
	replace("", ast.WalkContinue, ast.KindLink)
	replace("", ast.WalkSkipChildren, ast.KindImage, extast.KindFootnoteLink, extast.KindFootnoteBacklink)
	replace("<hr>", ast.WalkSkipChildren, ast.KindCodeBlock, ast.KindFencedCodeBlock)
}
