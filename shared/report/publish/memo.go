package publish

import (
	"context"
	"encoding/json"
	"errors"

	"tidegate/shared/report"
	"tidegate/shared/store/blob"
)

// memo is the object beside the index that holds the rest of what one refresh leaves for the next.
type memo struct {
	format
	Sites []website `json:"sites"`
	report.Past
	// Files holds the stamp of each file of a stack's latest report, but for the documents' pages.
	Files map[string]string `json:"files,omitempty"`
}

func memoObject(source string) string { return indexName(source) + ".summary.json" }

// readMemo returns an empty memo if there is none that can be read: the websites are then read from the table.
func readMemo(ctx context.Context, data blob.Source, source string) (memo, error) {
	body, err := blob.Read(ctx, data, memoObject(source))
	if err != nil && !errors.Is(err, blob.ErrNotFound) {
		return memo{}, err
	}
	var m memo
	if json.Unmarshal(body, &m) != nil {
		m = memo{format: m.format}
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
