package office

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tidegate/shared/extract/text"
)

const (
	maxArchiveFiles = 10_000
	// maxAttributes bounds the namespace declarations, which the XML decoder keeps for every open element.
	maxAttributes = 1_000
	zipEntry      = "PK\x01\x02"
)

// An archive is the ZIP of XML parts that a DOCX is.
type archive struct {
	files    map[string]*zip.File // by lower-case name
	unpacked uint64
}

func openArchive(data []byte) (*archive, error) {
	// The entries are counted first because archive/zip loads them all.
	if bytes.Count(data, []byte(zipEntry)) > maxArchiveFiles {
		return nil, text.Unreadablef("it holds more than the limit of %d embedded files; split it into shorter documents", maxArchiveFiles)
	}
	z, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, text.ErrTruncated
	}
	a := &archive{files: map[string]*zip.File{}}
	for _, f := range z.File {
		a.files[partName("/", f.Name)] = f
	}
	return a, nil
}

// partName resolves name, which may be relative to dir, to the one form under which parts are looked up.
func partName(dir, name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	name = strings.ToLower(strings.ReplaceAll(name, `\`, "/"))
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// A relationship leads from one part to another.
type relationship struct{ id, kind, target string }

// relationships lists where the part called name leads; "/" is the archive itself.
func (a *archive) relationships(ctx context.Context, name string) ([]relationship, error) {
	dir, base := path.Split(name)
	list := path.Join(dir, "_rels", base+".rels")
	if a.files[list] == nil {
		return nil, nil
	}
	var found []relationship
	err := a.read(ctx, list, func(p *part, _ xml.StartElement) error {
		return p.children(func(e xml.StartElement) error {
			if target := partName(dir, attribute(e, "Target")); a.files[target] != nil {
				found = append(found, relationship{attribute(e, "Id"), path.Base(attribute(e, "Type")), target})
			}
			return nil
		})
	})
	return found, err
}

// read calls visit with the root element of the part called name.
func (a *archive) read(ctx context.Context, name string, visit func(*part, xml.StartElement) error) error {
	// archive/zip fails a file that unpacks to more than it declares.
	f := a.files[name]
	if f.UncompressedSize64 > text.MaxUnpackedBytes-a.unpacked {
		return text.Unreadablef("it unpacks to more than the limit of %d MB; split it into shorter documents", text.MaxUnpackedBytes>>20)
	}
	a.unpacked += f.UncompressedSize64
	content, err := f.Open()
	if err != nil {
		return err
	}
	defer content.Close()

	p := &part{ctx: ctx, source: io.LimitedReader{R: transform.NewReader(content, unicode.BOMOverride(transform.Nop))}}
	p.decoder = xml.NewDecoder(bufio.NewReader(&p.source))
	// A part is UTF-8 or, with a byte-order mark, UTF-16, which is decoded by now.
	p.decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if err := p.children(func(root xml.StartElement) error { return visit(p, root) }); !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	return nil
}

// A part streams one XML file, within the limits.
type part struct {
	ctx     context.Context
	source  io.LimitedReader
	decoder *xml.Decoder
	depth   int
}

func (p *part) next() (xml.Token, error) {
	if err := p.ctx.Err(); err != nil {
		return nil, err
	}
	p.source.N = text.MaxTokenBytes
	token, err := p.decoder.Token()
	if p.source.N == 0 {
		return nil, text.ErrTokenTooLong
	}
	switch token := token.(type) {
	case xml.StartElement:
		if p.depth++; p.depth > text.MaxNesting {
			return nil, text.ErrTooDeep
		}
		if len(token.Attr) > maxAttributes {
			return nil, errors.New("too many attributes")
		}
	case xml.EndElement:
		p.depth--
	}
	return token, err
}

// children reads to the end of the current element, and calls visit for each child. What visit leaves unread is skipped.
func (p *part) children(visit func(xml.StartElement) error) error {
	for level := p.depth; p.depth >= level; {
		token, err := p.next()
		if child, ok := token.(xml.StartElement); ok && p.depth == level+1 {
			err = visit(child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// characters reads to the end of the current element, and calls write with each piece of its text.
func (p *part) characters(write func(string) error) error {
	for level := p.depth; p.depth >= level; {
		token, err := p.next()
		if text, ok := token.(xml.CharData); ok {
			err = write(string(text))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
