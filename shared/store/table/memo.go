package table

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"
)

// mostRemembered bounds a Memo's memory.
const mostRemembered = 1000

// Memo is a Table that remembers what it last read or committed, so that a loop need not read again what it has just
// written. What it returns can be out of date, which does no harm to a commit, as each write is conditional on the
// version that was read. It forgets everything on any error. It is not safe for concurrent use.
type Memo struct {
	Table
	// Partition is a small partition that is remembered whole, and read again after Lifetime. If another writer has
	// changed it meanwhile, everything else is forgotten too.
	Partition string
	Lifetime  time.Duration
	// Keeps says which other items are remembered.
	Keeps func(Key) bool

	whole  map[Key]Item // nil if the partition is not known
	loaded time.Time
	items  map[Key]Item
}

// Forget makes every read that follows go to the table.
func (m *Memo) Forget() { m.whole, m.items = nil, nil }

// Get implements Table.
func (m *Memo) Get(ctx context.Context, key Key) (Item, error) {
	if item, known := m.items[key]; known {
		return item, nil
	}
	item, err := m.Table.Get(ctx, key)
	if err != nil {
		m.Forget()
		return Item{}, err
	}
	m.keep(key, item)
	return item, nil
}

func (m *Memo) keep(key Key, item Item) {
	if !m.Keeps(key) {
		return
	}
	if m.items == nil || len(m.items) >= mostRemembered {
		m.items = map[Key]Item{}
	}
	m.items[key] = item
}

// Query implements Table. A query of Partition must ask for all of it.
func (m *Memo) Query(ctx context.Context, r Range) ([]Item, error) {
	if r.PK == m.Partition && m.whole != nil && time.Since(m.loaded) < m.Lifetime {
		return slices.SortedFunc(maps.Values(m.whole), func(a, b Item) int { return strings.Compare(a.Key.SK, b.Key.SK) }), nil
	}
	items, err := m.Table.Query(ctx, r)
	if err != nil {
		m.Forget()
		return nil, err
	}
	if r.PK == m.Partition {
		whole := map[Key]Item{}
		for _, item := range items {
			whole[item.Key] = item
		}
		if !maps.Equal(whole, m.whole) {
			m.Forget()
		}
		m.whole, m.loaded = whole, time.Now()
	}
	return items, nil
}

// Commit implements Table.
func (m *Memo) Commit(ctx context.Context, writes ...Write) error {
	if err := m.Table.Commit(ctx, writes...); err != nil {
		m.Forget()
		return err
	}
	for _, w := range writes {
		item := Item{Key: w.Key, Version: w.Version, Data: w.Data}
		switch {
		case w.Delete:
			delete(m.whole, w.Key)
			delete(m.items, w.Key)
		case w.Key.PK == m.Partition && m.whole != nil:
			m.whole[w.Key] = item
		default:
			m.keep(w.Key, item)
		}
	}
	return nil
}
