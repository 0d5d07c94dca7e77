package markdown

import (
	"regexp"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gold "github.com/yuin/goldmark/text"
)

// A decoration is a site generator's own syntax within a line, which is no prose: an attribute list, an icon or keys.
type decoration struct {
	ast.BaseInline
	written []byte
}

var kindDecoration = ast.NewNodeKind("Decoration")

// Kind implements ast.Node.
func (*decoration) Kind() ast.NodeKind { return kindDecoration }

// Dump implements ast.Node.
func (d *decoration) Dump(source []byte, level int) { ast.DumpHelper(d, source, level, nil, nil) }

const attribute = `(?:[#.][^\s{}.,][^\s{}]*|[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s{}",]+))`

var decorations = map[byte]*regexp.Regexp{
	// {: .note }, {#id .class key=value}, {=html}, {-}, {/* a comment */}, Govspeak's {button}, and MyST's {role}`text`.
	'{': regexp.MustCompile(`^(\{(?::[^{}]*|\s*` + attribute + `(?:\s+(?:` + attribute + `|[\w-]+))*\s*|=\w+|-|/\*.*?\*/|/?button[^{}]*)\})|^(\{[\w:-]+\})` + "`"),
	// :smile: and :material-check:
	':': regexp.MustCompile(`^(:(?:[a-z][a-z\d_+-]+|[+-]1):)(?:\W|$)`),
	// ++ctrl+alt+delete++
	'+': regexp.MustCompile(`^(\+\+[a-z\d-]+(?:\+[a-z\d-]+)*\+\+)`),
}

const maxDecoration = 512

type decorationParser struct{}

// Trigger implements parser.InlineParser.
func (decorationParser) Trigger() []byte { return []byte("{:+") }

// Parse implements parser.InlineParser.
func (decorationParser) Parse(_ ast.Node, reader gold.Reader, state parser.Context) ast.Node {
	line, _ := reader.PeekLine()
	before := reader.PrecendingCharacter()
	if line[0] != '{' && (unicode.IsLetter(before) || unicode.IsDigit(before)) {
		return nil
	}
	line = line[:min(len(line), maxDecoration)]
	meterOf(state).spend(1 + len(line)/bytesPerMatchStep)
	match := decorations[line[0]].FindSubmatchIndex(line)
	if match == nil {
		return nil
	}
	length := max(match[3], match[len(match)-1])
	reader.Advance(length)
	return &decoration{written: line[:length]}
}
