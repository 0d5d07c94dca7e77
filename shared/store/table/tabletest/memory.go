package tabletest

import (
	"context"
	"sync"

	"github.com/google/btree"

	"tidegate/shared/store/table"
)

// Memory returns an empty table that is fast enough for simulations of whole days. It never tidies expired items.
func Memory() table.Table {
	return &memory{items: btree.NewG(16, func(a, b table.Item) bool {
		if a.Key.PK != b.Key.PK {
			return a.Key.PK < b.Key.PK
		}
		return a.Key.SK < b.Key.SK
	})}
}

type memory struct {
	mu    sync.RWMutex
	items *btree.BTreeG[table.Item]
}

func (m *memory) Get(ctx context.Context, key table.Key) (table.Item, error) {
	if err := ctx.Err(); err != nil {
		return table.Item{}, err
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.get(key), nil
}

func (m *memory) get(key table.Key) table.Item {
	item, _ := m.items.Get(table.Item{Key: key})
	item.Key = key
	return item
}

func (m *memory) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	start, walk := table.Key{PK: r.PK, SK: r.After}, m.items.AscendGreaterOrEqual
	if r.Descending {
		walk = m.items.DescendLessOrEqual
		if r.After == "" {
			start.PK += "\x00" // just past the partition's end
		}
	}

	m.mu.RLock()
	defer m.mu.RUnlock()
	var items []table.Item
	walk(table.Item{Key: start}, func(item table.Item) bool {
		if item.Key.PK != r.PK || len(items) >= r.Limit {
			return false
		}
		if item.Key != start {
			items = append(items, item)
		}
		return true
	})
	return items, nil
}

func (m *memory) Commit(ctx context.Context, writes ...table.Write) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := table.Validate(writes); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, w := range writes {
		if w.If != table.Any && w.If != m.get(w.Key).Version {
			return table.ErrConflict
		}
	}
	for _, w := range writes {
		item := table.Item{Key: w.Key, Version: w.Version, Data: w.Data}
		if w.Delete {
			m.items.Delete(item)
		} else {
			m.items.ReplaceOrInsert(item)
		}
	}
	return nil
}
