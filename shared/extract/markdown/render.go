package markdown

import (
	"bytes"
	"fmt"
	"html"
	"regexp"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	gold "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"tidegate/shared/extract/mask"
	"tidegate/shared/extract/source"
)

// render turns a parsed page into just enough HTML to read and check it. goldmark's own renderer keeps no places.
func render(page mask.Page, tree ast.Node) *source.Text {
	r := renderer{Rewriter: page.Rewrite(), page: page}
	r.children(tree)
	return r.Text()
}

type renderer struct {
	source.Rewriter
	page mask.Page
}

// elements names the nodes that are only an element around their children.
var elements = map[ast.NodeKind]string{
	ast.KindParagraph: "p", ast.KindBlockquote: "blockquote", ast.KindList: "ul", ast.KindListItem: "li",
	ast.KindEmphasis: "em", extast.KindStrikethrough: "del",
	extast.KindTable: "table", extast.KindTableHeader: "tr", extast.KindTableRow: "tr", extast.KindTableCell: "td",
}

// paragraphBreak ends a paragraph, and leaves open any element that the page's own tags have begun.
const paragraphBreak = "<hr>"

func (r renderer) children(parent ast.Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		r.node(child)
	}
}

func (r renderer) node(node ast.Node) {
	switch n := node.(type) {
	case *ast.Text:
		r.text(n)
	case *ast.Heading:
		r.element(n, fmt.Sprint("h", n.Level), "")
	case *ast.CodeSpan:
		r.element(n, "code", "")
	case *ast.Link:
		r.element(n, "a", attributeOf("href", n.Destination)+attributeOf("title", n.Title)+described(n))
	case *ast.AutoLink:
		r.autoLink(n)
	case *ast.Image:
		r.image(n)
	case *decoration:
		r.decoration(n)
	case *ast.RawHTML:
		r.copy(n.Segments.Sliced(0, n.Segments.Len())...)
	case *ast.HTMLBlock:
		r.copy(n.Lines().Sliced(0, n.Lines().Len())...)
		if n.HasClosure() {
			r.copy(n.ClosureLine)
		}
	default:
		r.container(node)
	}
}

func (r renderer) container(n ast.Node) {
	name := elements[n.Kind()]
	switch {
	case isContentsPlaceholder(n):
	case name != "" && (name != "p" || r.page.Dialect != mask.MDX): // in MDX, an element may span paragraphs
		r.element(n, name, "")
	case n.Type() == ast.TypeBlock:
		r.Append(paragraphBreak)
		r.children(n)
		r.Append(paragraphBreak)
	}
}

func (r renderer) element(n ast.Node, name, attributes string) {
	r.Insert("<"+name+attributes+">", max(n.Pos(), 0))
	r.children(n)
	r.Append("</" + name + ">")
}

func (r renderer) copy(segments ...gold.Segment) {
	for _, segment := range segments {
		r.Copy(segment.Start, segment.Stop)
	}
}

func (r renderer) text(n *ast.Text) {
	r.characters(n.Segment.Start, n.Segment.Stop, n.IsRaw())
	switch {
	case n.HardLineBreak():
		r.Append("<br>")
	case n.SoftLineBreak():
		r.Append("\n")
	}
}

// characters copies text, changing Markdown's escapes for those of HTML. Raw text has none of its own.
func (r renderer) characters(start, end int, isRaw bool) {
	src := r.page.Bytes[:end]
	for at := start; at < end; at++ {
		isEscaped := !isRaw && src[at] == '\\' && at+1 < end && util.IsPunct(src[at+1])
		if isEscaped {
			r.Copy(start, at)
			at++
			start = at
		}
		if src[at] == '<' || (src[at] == '&' && (isRaw || isEscaped || !beginsReference(src[at:]))) {
			r.Copy(start, at)
			r.Insert(html.EscapeString(string(src[at])), at)
			start = at + 1
		}
	}
	r.Copy(start, end)
}

var numericReference = regexp.MustCompile(`^#(\d{1,7}|[xX][\da-fA-F]{1,6})$`)

func beginsReference(content []byte) bool {
	name, _, ends := bytes.Cut(content[1:min(len(content), 40)], []byte(";"))
	if !ends {
		return false
	}
	_, isKnown := util.LookUpHTML5EntityByName(string(name))
	return isKnown || numericReference.Match(name)
}

func (r renderer) autoLink(n *ast.AutoLink) {
	address := n.Label(r.page.Bytes)
	start := n.Pos() + len("<")
	r.Insert("<a"+attributeOf("href", address)+">", n.Pos())
	r.characters(start, start+len(address), true)
	r.Append("</a>")
}

// image gives a picture with no description no alt attribute, since Markdown has no way to call one decoration. In a
// link that has words of its own, it is taken for decoration all the same.
func (r renderer) image(n *ast.Image) {
	attributes := attributeOf("src", n.Destination) + attributeOf("title", n.Title) + described(n)
	alt := r.words(n)
	_, isInLink := n.Parent().(*ast.Link)
	if len(alt) > 0 || (isInLink && len(r.words(n.Parent())) > 0) {
		attributes += attributeOf("alt", alt)
	}
	r.Insert("<img"+attributes+">", n.Pos())
}

// words returns the start of the text inside parent.
func (r renderer) words(parent ast.Node) []byte {
	var words []byte
	for n := parent.FirstChild(); n != nil && len(words) < maxAttribute; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			words = append(words, n.Segment.Value(r.page.Bytes)...)
		case *decoration:
			words = append(words, n.written...)
		case *ast.Image:
		default:
			words = append(words, r.words(n)...)
		}
	}
	return bytes.TrimSpace(words)
}

// maxAttribute cuts an attribute short, since one long address may be referred to many times.
const maxAttribute = 120

func attributeOf(name string, value []byte) string {
	value = bytes.ToValidUTF8(value[:min(len(value), maxAttribute)], nil)
	return " " + name + `="` + string(bytes.ReplaceAll(value, []byte(`"`), []byte("&quot;"))) + `"`
}

var description = regexp.MustCompile(`\b(alt|title|role|aria-label|aria-hidden)=`)

// described returns an attribute of unknown value if an attribute list describes n, as in ![](a.png){fig-alt="A map"}.
func described(n ast.Node) string {
	list, ok := n.NextSibling().(*decoration)
	if !ok || !description.Match(list.written) {
		return ""
	}
	return attributeOf("aria-label", []byte(mask.Hole))
}

func (r renderer) decoration(n *decoration) {
	switch n.written[0] {
	case ':':
		r.Insert("<img"+attributeOf("alt", n.written)+">", n.Pos())
	case '+':
		r.Insert(mask.Hole, n.Pos())
	}
}

// isContentsPlaceholder reports whether n is the text of the list that kramdown replaces by a table of contents.
func isContentsPlaceholder(n ast.Node) bool {
	list, ok := n.LastChild().(*decoration)
	return ok && n.Parent().Kind() == ast.KindListItem && bytes.HasPrefix(list.written, []byte("{:toc"))
}
