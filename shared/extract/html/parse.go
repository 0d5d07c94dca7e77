package html

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"tidegate/shared/extract/source"
	"tidegate/shared/extract/text"
)

const (
	// maxParts limits the tags, attributes and runs of text, which take memory.
	maxParts = 2_000_000
	// maxSteps limits the open elements that are looked at to find what a tag ends, which takes time.
	maxSteps      = 50_000_000
	maxAttributes = 256
)

var (
	errTooManyTags       = text.Unreadablef("it has too many tags, or too many that are deeply nested; split it into shorter documents")
	errTooManyAttributes = text.Unreadablef("one tag in it has more than the limit of %d attributes; look for a missing > or quotation mark", maxAttributes)
)

// ParseText parses HTML that is already decoded and masked.
//
// The library's own parser is not used: it keeps no places, and the standard's repair of misnested tags turns a few
// kilobytes of them into millions of nodes.
func ParseText(ctx context.Context, page *source.Text) (*Document, error) {
	tokens := html.NewTokenizer(bytes.NewReader(page.Bytes))
	tokens.SetMaxBuf(text.MaxTokenBytes)
	document := &Document{Source: page, Root: &Node{Name: "#document"}}
	p := parser{open: []openElement{{Node: document.Root}}}
	for start, end := int32(0), int32(0); ctx.Err() == nil; start = end {
		kind := tokens.Next()
		end += int32(len(tokens.Raw()))
		switch kind {
		case html.ErrorToken:
			if !errors.Is(tokens.Err(), io.EOF) {
				return nil, text.ErrTokenTooLong
			}
			if err := p.swallowed(page); err != nil {
				return nil, err
			}
			p.cut(1)
			return document, nil
		case html.TextToken:
			p.add(&Node{Start: start, End: end})
		case html.StartTagToken, html.SelfClosingTagToken:
			element := p.element(tokens)
			if len(element.Attributes) > maxAttributes {
				return nil, errTooManyAttributes
			}
			element.Start, element.End = start, end
			p.begin(element, kind == html.SelfClosingTagToken)
			if kind == html.SelfClosingTagToken {
				tokens.NextIsNotRawText()
			}
			document.IsPage = document.IsPage || element.Name == "html"
		case html.EndTagToken:
			name, _ := tokens.TagName()
			p.end(atom.String(name))
		case html.DoctypeToken:
			document.IsPage = true
		default: // a comment
		}
		p.parts++
		switch {
		case len(p.open) > 1+text.MaxNesting:
			return nil, text.ErrTooDeep
		case p.parts > maxParts, p.steps > maxSteps:
			return nil, errTooManyTags
		}
	}
	return nil, ctx.Err()
}

type parser struct {
	open         []openElement // those that have begun and not ended, from the root inwards
	parts, steps int
}

type openElement struct {
	*Node
	last    *Node // its last child so far
	isBlock bool
}

// jsxNames are what MDX calls two attributes.
var jsxNames = map[string]string{"classname": "class", "htmlfor": "for"}

func (p *parser) element(tokens *html.Tokenizer) *Node {
	name, more := tokens.TagName()
	element := &Node{Name: atom.String(name)}
	for ; more && len(element.Attributes) <= maxAttributes; p.parts++ {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		attribute, isJSX := jsxNames[string(key)]
		if !isJSX {
			attribute = atom.String(key)
		}
		element.Attributes = append(element.Attributes, Attribute{attribute, string(value)})
	}
	return element
}

func (p *parser) add(n *Node) {
	parent := &p.open[len(p.open)-1]
	if parent.last == nil {
		parent.first = n
	} else {
		parent.last.next = n
	}
	n.Parent, parent.last = parent.Node, n
}

// begin adds an element, after ending those whose end tag may be left out before it.
func (p *parser) begin(element *Node, selfClosing bool) {
	isBlock := blockElements[element.Name]
	if isBlock {
		p.endImplied(paragraphEnd)
	}
	if rule, ok := impliedEnds[element.Name]; ok {
		p.endImplied(rule)
	}
	p.add(element)
	switch {
	case voidElements[element.Name]:
	case selfClosing: // it is empty in XHTML and JSX, but HTML ignores the slash
		element.Cut = true
	default:
		p.open = append(p.open, openElement{Node: element, isBlock: isBlock})
	}
}

func (p *parser) endImplied(rule impliedEnd) {
	for i, e := range slices.Backward(p.open) {
		p.steps++
		if rule.within[e.Name] {
			return
		}
		if rule.ends[e.Name] {
			p.cut(i)
		}
	}
}

// end ends the innermost element called name. What is open inside it ends too, except that an inline end tag ends no
// block, and nothing inside a table ends anything outside it. The end tag of any heading ends any other.
func (p *parser) end(name string) {
	crossesBlock := false
	for i, e := range slices.Backward(p.open) {
		p.steps++
		matches := e.Name == name || (headingLevel(name) > 0 && e.HeadingLevel() > 0)
		if matches && crossesBlock && !e.isBlock && !unseenElements[name] {
			p.open = slices.Delete(p.open, i, i+1)
			return
		}
		if matches {
			p.cut(i + 1)
			p.open = p.open[:i]
			return
		}
		if e.Name == "table" {
			break
		}
		crossesBlock = crossesBlock || e.isBlock
	}
	if blockElements[name] { // a stray end tag still ends a paragraph
		p.add(&Node{Name: "p"})
	}
}

// rawElements hold no tags: everything up to their end tag is their own.
var rawElements = text.SetOf("iframe noembed noframes noscript script style textarea title xmp")

// swallowed refuses a page that has ended inside a raw element with more of the page in it, which would go unchecked.
func (p *parser) swallowed(page *source.Text) error {
	last := p.open[len(p.open)-1]
	if !rawElements[last.Name] || (last.Name != "title" && !bytes.Contains(page.Bytes[last.End:], []byte("</"))) {
		return nil
	}
	line, _ := page.Place(int(last.Start))
	return text.Unreadablef("the <%s> on line %d has no end tag, which hides the rest of the page; add </%[1]s>", last.Name, line)
}

// cut ends the open elements from depth on.
func (p *parser) cut(depth int) {
	for _, e := range p.open[depth:] {
		e.Cut = true
	}
	p.open = p.open[:depth]
}
