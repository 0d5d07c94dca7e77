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

	"tidegate/shared/config/setting"
	"tidegate/shared/report"
	"tidegate/shared/store/blob"
)

// The index is a gzipped file of JSON lines: a header, and then a row for each document in the order of their keys.
// The summary object beside it holds the rest of what one refresh leaves for the next.

// indexFormat is the version of both. A change that an older release would misread raises it.
const indexFormat = 1

type indexHeader struct {
	Format int `json:"format"`
}

func (h indexHeader) validate() error {
	if h.Format > indexFormat {
		return fmt.Errorf("the report's index has format %d, and this release reads up to %d: upgrade Tidegate", h.Format, indexFormat)
	}
	return nil
}

var errDamaged = errors.New("the report's index is damaged")

func indexName(source string) string {
	if source == "" {
		return "index/bucket"
	}
	return "index/" + setting.Fingerprint(source)
}

func indexObject(source string) string { return indexName(source) + ".jsonl.gz" }

func memoObject(source string) string { return indexName(source) + ".summary.json" }

// fetchIndex copies a source's index to a file, since a download could not stay open for as long as a refresh takes.
// It returns nil if there is none.
func fetchIndex(ctx context.Context, data blob.Source, source string) (*spool, error) {
	content, _, err := data.Open(ctx, indexObject(source))
	if errors.Is(err, blob.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer content.Close()
	index, err := newSpool()
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(index, content); err != nil {
		index.discard()
		return nil, fmt.Errorf("reading %s: %w", indexObject(source), err)
	}
	return index, nil
}

// rows yields the rows of an index, which may be nil.
func rows(index *spool) iter.Seq2[*row, error] {
	return func(yield func(*row, error) bool) {
		if index == nil {
			return
		}
		lines, err := openIndex(index)
		for err == nil {
			r, from := new(row), lines.InputOffset()
			if err = lines.Decode(r); errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				err = fmt.Errorf("%w: %w", errDamaged, err)
			} else if r.size = int(lines.InputOffset() - from); !yield(r, nil) {
				return
			}
		}
		yield(nil, err)
	}
}

func openIndex(index *spool) (*json.Decoder, error) {
	if _, err := index.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	text, err := gzip.NewReader(index)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	lines := json.NewDecoder(text)
	var header indexHeader
	if err := lines.Decode(&header); err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return lines, header.validate()
}

// writeIndex writes an index whose rows come from fill.
func writeIndex(w io.Writer, fill func(add func(*row) error) error) error {
	buffered := bufio.NewWriter(w)
	zipped, err := gzip.NewWriterLevel(buffered, gzip.BestSpeed)
	if err != nil {
		return err
	}
	lines := json.NewEncoder(zipped)
	if err := lines.Encode(indexHeader{indexFormat}); err != nil {
		return err
	}
	if err := fill(func(r *row) error { return lines.Encode(r) }); err != nil {
		return err
	}
	return errors.Join(zipped.Close(), buffered.Flush())
}

// memo is the summary object.
type memo struct {
	indexHeader
	Sites []site          `json:"sites"`
	Trend []report.Totals `json:"trend"`
}

// readMemo returns an empty memo if there is none that can be read: the websites are then read from the table.
func readMemo(ctx context.Context, data blob.Source, source string) (memo, error) {
	body, err := blob.Read(ctx, data, memoObject(source))
	if err != nil && !errors.Is(err, blob.ErrNotFound) {
		return memo{}, err
	}
	var m memo
	if json.Unmarshal(body, &m) != nil {
		m = memo{indexHeader: m.indexHeader}
	}
	return m, m.validate()
}

func (m memo) write(ctx context.Context, data blob.Store, source string) error {
	m.Format = indexFormat
	body, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return blob.Write(ctx, data, memoObject(source), body)
}
