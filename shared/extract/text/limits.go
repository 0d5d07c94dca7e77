package text

import "time"

// Past any of these limits a document is Unreadable.
const (
	// MaxFileBytes limits the file as it is stored.
	MaxFileBytes = 100 << 20
	// MaxSourceBytes limits an HTML, Markdown or plain text file, which takes many times its size to decode and parse.
	MaxSourceBytes = 25 << 20
	// MaxUnpackedBytes limits the XML that is unpacked from a DOCX. Its pictures are never unpacked.
	MaxUnpackedBytes = 100 << 20
	// MaxTextBytes limits the extracted text, in UTF-8.
	MaxTextBytes = 2 << 20
	// MaxNesting limits how deep the elements of DOCX, HTML and Markdown lie inside each other.
	MaxNesting = 512
	// MaxDuration limits the time spent parsing one document.
	MaxDuration = 60 * time.Second
)

// MaxTokenBytes limits one tag or one run of text in HTML and XML. Parsers hold a token whole, and one that is all
// attributes takes some thirty times its size.
const MaxTokenBytes = 10 << 20

// The verdicts on a document that is past a limit.
var (
	ErrTextTooLong  = Unreadablef("its text is longer than the limit of %d MB; split it into shorter documents", MaxTextBytes>>20)
	ErrTooDeep      = Unreadablef("its content is nested deeper than the limit of %d levels; simplify its structure", MaxNesting)
	ErrTokenTooLong = Unreadablef("one tag, script or run of text in it is over the limit of %d MB; move embedded data to files of its own", MaxTokenBytes>>20)
)
