package table

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"time"
)

// Format is the version of every record's layout. A change that an older release would misread raises it.
const Format = 1

type envelope[T any] struct {
	Format int `json:"format"`
	Value  T   `json:"value"`
}

// Record is a value as it was read from an item, and as its reader has changed it since.
// An absent item reads as the zero value.
type Record[T any] struct {
	Key     Key
	Value   T
	Expires time.Time

	version Version
	stored  string
}

// Read gets and decodes the record at key.
func Read[T any](ctx context.Context, t Table, key Key) (*Record[T], error) {
	item, err := t.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	item.Key = key
	return Decode[T](item)
}

// Decode turns an item into a record.
func Decode[T any](item Item) (*Record[T], error) {
	var e envelope[T]
	if item.Version == Absent {
		item.Data = encode(e.Value)
	} else {
		err := json.Unmarshal([]byte(item.Data), &e)
		if e.Format > Format {
			return nil, fmt.Errorf("record %q has format %d, and this release reads up to %d: upgrade Tidegate", item.Key, e.Format, Format)
		}
		if err != nil {
			return nil, fmt.Errorf("record %q is damaged: %w", item.Key, err)
		}
	}
	return &Record[T]{Key: item.Key, Value: e.Value, version: item.Version, stored: item.Data}, nil
}

func encode[T any](value T) string {
	data, err := json.Marshal(envelope[T]{Format, value})
	if err != nil {
		panic(fmt.Sprintf("a record of type %T cannot be encoded: %v", value, err))
	}
	return string(data)
}

// Changed reports whether the value differs from what is stored.
func (r *Record[T]) Changed() bool { return encode(r.Value) != r.stored }

// Put returns the write that stores the value if the item is still as it was read. The record then stands for what
// that write will store, so it must be read again if the commit fails.
func (r *Record[T]) Put() Write { return r.put(encode(r.Value)) }

func (r *Record[T]) put(data string) Write {
	w := Write{Key: r.Key, If: r.version, Version: NewVersion(), Data: data, Expires: r.Expires}
	r.version, r.stored = w.Version, w.Data
	return w
}

// Delete returns the write that removes the item if it is still as it was read.
func (r *Record[T]) Delete() Write {
	w := Write{Key: r.Key, If: r.version, Delete: true}
	r.version, r.stored = Absent, encode(r.Value)
	return w
}

// Writes returns the record's Put if its value has changed, and nothing otherwise.
func (r *Record[T]) Writes() []Write {
	if data := encode(r.Value); data != r.stored {
		return []Write{r.put(data)}
	}
	return nil
}

// Set returns a put with no condition, for an item that another write of the same commit guards.
func Set[T any](key Key, value T) Write {
	return Write{Key: key, If: Any, Version: NewVersion(), Data: encode(value)}
}

// Unset returns a delete with no condition.
func Unset(key Key) Write { return Write{Key: key, If: Any, Delete: true} }

// Records yields a range and all that follows it, reading r.Limit items at a time.
func Records[T any](ctx context.Context, t Table, r Range) iter.Seq2[*Record[T], error] {
	return func(yield func(*Record[T], error) bool) {
		for page := r; ; {
			items, err := t.Query(ctx, page)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, item := range items {
				record, err := Decode[T](item)
				if !yield(record, err) || err != nil {
					return
				}
				page.After = item.Key.SK
			}
			if len(items) < page.Limit {
				return
			}
		}
	}
}

// Retry calls attempt, which reads and then commits, until it meets no conflict. It gives up after some seconds.
func Retry(ctx context.Context, attempt func() error) error {
	const tries = 40
	for try := 1; ; try++ {
		err := attempt()
		if !errors.Is(err, ErrConflict) || try == tries {
			return err
		}
		select {
		case <-time.After(rand.N(time.Duration(try*try) * 250 * time.Microsecond)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
