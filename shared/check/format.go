package check

import (
	"path"
	"strings"
)

// Format is a type of document that can be read, by the name that messages give it.
type Format string

// The formats.
const (
	PDF       Format = "PDF"
	DOCX      Format = "DOCX"
	PPTX      Format = "PPTX"
	HTML      Format = "HTML"
	Markdown  Format = "Markdown"
	PlainText Format = "plain text"

	// AnyFormat is none in particular.
	AnyFormat Format = ""
)

var formats = map[string]Format{
	".pdf": PDF, ".docx": DOCX, ".pptx": PPTX, ".html": HTML, ".htm": HTML, ".xhtml": HTML,
	".md": Markdown, ".markdown": Markdown, ".mdx": Markdown, ".txt": PlainText,
}

// FormatOf returns the format that a key's extension names, in any letter case, and whether it names one.
func FormatOf(key string) (Format, bool) {
	format, ok := formats[strings.ToLower(path.Ext(key))]
	return format, ok
}
