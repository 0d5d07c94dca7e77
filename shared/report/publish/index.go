package publish

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"tidegate/shared/config/setting"
	"tidegate/shared/store/blob"
)

// The index is a gzipped file of JSON lines: a header, and then a row for each document in the order of their keys.
// The header and each part of the rows are gzipped apart, so a part that has not changed is copied without being read.
// It is one object, so whoever reads it sees all of a refresh or none.

// indexFormat is the version of the index and of the memo. A change that an older release would misread raises it.
const indexFormat = 2

type format struct {
	Format int `json:"format"`
}

func (f format) validate() error {
	if f.Format > indexFormat {
		return fmt.Errorf("the report's index has format %d, and this release reads up to %d: upgrade Tidegate", f.Format, indexFormat)
	}
	return nil
}

var errDamaged = errors.New("the report's index is damaged")

func damaged(cause error) error { return fmt.Errorf("%w: %w", errDamaged, cause) }

func indexName(source string) string {
	if source == "" {
		return IndexFolder + "bucket"
	}
	return IndexFolder + setting.Fingerprint(source)
}

func indexObject(source string) string { return indexName(source) + ".jsonl.gz" }

// index is a source's index in a temporary file, which must be discarded. A nil one has no rows.
type index struct {
	format
	Parts []*part `json:"parts"`

	file *spool
}

func (x *index) discard() {
	if x != nil {
		x.file.discard()
	}
}

// fetchIndex returns nil if the source has none.
func fetchIndex(ctx context.Context, data blob.Source, source string) (*index, error) {
	file, err := fetch(ctx, data, indexObject(source))
	if errors.Is(err, blob.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	x := &index{file: file}
	if err := x.readHeader(); err != nil {
		x.discard()
		return nil, err
	}
	return x, nil
}

// readHeader also finds each part's rows, which end the file.
func (x *index) readHeader() error {
	size, err := x.file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	text, err := gzip.NewReader(io.NewSectionReader(x.file, 0, size))
	if err != nil {
		return damaged(err)
	}
	text.Multistream(false)
	lines := bufio.NewReader(text)
	header, err := lines.ReadBytes('\n')
	if err != nil {
		return damaged(err)
	}
	err = json.Unmarshal(header, x)
	if x.validate() != nil {
		return x.validate()
	} else if err != nil {
		return damaged(err)
	}
	if x.Format < indexFormat {
		x.Parts = []*part{{Size: size, rows: io.NewSectionReader(x.file, 0, size)}}
		return nil
	}

	if _, err := lines.ReadByte(); !errors.Is(err, io.EOF) { // reading to the end compares the checksum
		return damaged(errors.New("its header is not as it was written"))
	}
	x.locate(size)
	for _, p := range x.Parts {
		var magic [2]byte
		if _, err := p.rows.ReadAt(magic[:], 0); err != nil || magic != [2]byte{0x1f, 0x8b} {
			return damaged(errors.New("it is not of the size that its header gives"))
		}
	}
	return nil
}

// locate points each part at its rows in the file.
func (x *index) locate(size int64) {
	for _, p := range slices.Backward(x.Parts) {
		size -= p.Size
		p.rows = io.NewSectionReader(x.file, size, p.Size)
	}
}

// newIndex puts a header and the parts' rows together in a new file.
func newIndex(parts []*part) (*index, error) {
	file, err := newSpool()
	if err != nil {
		return nil, err
	}
	x := &index{format{indexFormat}, parts, file}
	zipped := newZipper(file)
	err = errors.Join(json.NewEncoder(zipped).Encode(x), zipped.Close())
	for _, p := range parts {
		_, copyErr := io.Copy(file, p.reader())
		err = errors.Join(err, copyErr)
	}
	size, seekErr := file.Seek(0, io.SeekEnd)
	if err := errors.Join(err, seekErr); err != nil {
		x.discard()
		return nil, fmt.Errorf("writing the report's index: %w", err)
	}
	x.locate(size)
	return x, nil
}

func newZipper(w io.Writer) *gzip.Writer {
	zipped, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // only a wrong level is an error
	return zipped
}

// all yields every row.
func (x *index) all() iter.Seq2[*row, error] {
	if x == nil {
		return x.rowsOf()
	}
	return x.rowsOf(x.Parts...)
}

// rowsOf yields the rows of some of the index's parts. It ends at the first error.
func (x *index) rowsOf(parts ...*part) iter.Seq2[*row, error] {
	return func(yield func(*row, error) bool) {
		for _, p := range parts {
			text, err := gzip.NewReader(p.reader())
			if err != nil {
				yield(nil, damaged(err))
				return
			}
			lines := json.NewDecoder(text)
			for {
				from := lines.InputOffset()
				r, err := x.decodeRow(lines)
				if errors.Is(err, io.EOF) {
					break
				} else if err != nil {
					yield(nil, damaged(err))
					return
				}
				r.size = int(lines.InputOffset() - from)
				if !yield(r, nil) {
					return
				}
			}
		}
	}
}

func (x *index) decodeRow(lines *json.Decoder) (*row, error) {
	if x.Format < indexFormat {
		return decodeFormat1(lines)
	}
	r := new(row)
	return r, lines.Decode(r)
}
