// Package sqlite keeps a table in one SQLite file, which any number of processes may share.
//
// A call looks at its context before it starts, and then runs to its end. Interrupting a statement would cost the
// connection, and with it the whole of a table in memory.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"tidegate/shared/store/table"
)

// Table is a table.Table in SQLite.
type Table struct{ db *sql.DB }

// Close releases the file.
func (t *Table) Close() error { return t.db.Close() }

// Empty reports whether the table has no items.
func (t *Table) Empty(ctx context.Context) (bool, error) {
	return ask[bool](ctx, t, `SELECT NOT EXISTS (SELECT 1 FROM items)`)
}

// Tidy deletes the items that have expired.
func (t *Table) Tidy(ctx context.Context) error {
	return t.transact(ctx, func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM items WHERE expires < ?`, time.Now().Unix())
		return err
	})
}

// Get implements table.Table.
func (t *Table) Get(ctx context.Context, key table.Key) (table.Item, error) {
	items, err := t.read(ctx, key.PK, `AND sk = ?`, key.SK)
	if err != nil {
		return table.Item{}, fmt.Errorf("get %q from SQLite: %w", key, err)
	}
	if len(items) == 0 {
		return table.Item{Key: key}, nil
	}
	return items[0], nil
}

// Query implements table.Table.
func (t *Table) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	clauses := `AND sk > ?2 ORDER BY sk LIMIT ?3`
	switch {
	case r.Descending && r.After == "":
		clauses = `ORDER BY sk DESC LIMIT ?3`
	case r.Descending:
		clauses = `AND sk < ?2 ORDER BY sk DESC LIMIT ?3`
	}
	items, err := t.read(ctx, r.PK, clauses, r.After, max(r.Limit, 0))
	if err != nil {
		return nil, fmt.Errorf("query %q in SQLite: %w", r.PK, err)
	}
	return items, nil
}

// read returns the items of a partition that the clauses select.
func (t *Table) read(ctx context.Context, pk, clauses string, args ...any) (items []table.Item, err error) {
	err = patiently(ctx, func() error {
		items, err = t.selectItems(pk, clauses, args)
		return err
	})
	return items, err
}

func (t *Table) selectItems(pk, clauses string, args []any) ([]table.Item, error) {
	rows, err := t.db.Query(`SELECT sk, v, data FROM items WHERE pk = ? `+clauses, append([]any{pk}, args...)...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var items []table.Item
	for rows.Next() {
		item := table.Item{Key: table.Key{PK: pk}}
		if err := rows.Scan(&item.Key.SK, &item.Version, &item.Data); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, rows.Err()
}

// Commit implements table.Table.
func (t *Table) Commit(ctx context.Context, writes ...table.Write) error {
	if err := table.Validate(writes); err != nil || len(writes) == 0 {
		return err
	}
	err := t.transact(ctx, func(tx *sql.Tx) error {
		for _, w := range writes {
			if err := apply(tx, w); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("commit %q to SQLite: %w", writes[0].Key, err)
	}
	return nil
}

// transact runs change under the file's write lock, and keeps its work only if it succeeds.
func (t *Table) transact(ctx context.Context, change func(*sql.Tx) error) error {
	return patiently(ctx, func() error {
		tx, err := t.db.Begin()
		if err != nil {
			return err
		}
		if err := change(tx); err != nil {
			_ = tx.Rollback() // fails only if SQLite has rolled back already
			return err
		}
		return tx.Commit()
	})
}

func apply(tx *sql.Tx, w table.Write) error {
	if w.If != table.Any {
		version := table.Absent
		err := tx.QueryRow(`SELECT v FROM items WHERE pk = ? AND sk = ?`, w.Key.PK, w.Key.SK).Scan(&version)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		if version != w.If {
			return table.ErrConflict
		}
	}
	if w.Delete {
		_, err := tx.Exec(`DELETE FROM items WHERE pk = ? AND sk = ?`, w.Key.PK, w.Key.SK)
		return err
	}
	expires := sql.NullInt64{Int64: w.Expires.Unix(), Valid: !w.Expires.IsZero()}
	_, err := tx.Exec(`REPLACE INTO items VALUES (?, ?, ?, ?, ?)`, w.Key.PK, w.Key.SK, w.Version, w.Data, expires)
	return err
}
