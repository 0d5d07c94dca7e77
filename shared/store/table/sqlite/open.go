package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

const (
	schemaVersion = 1
	schema        = `CREATE TABLE IF NOT EXISTS items (
		pk TEXT NOT NULL, sk TEXT NOT NULL, v TEXT NOT NULL, data TEXT NOT NULL, expires INTEGER,
		PRIMARY KEY (pk, sk)
	) STRICT, WITHOUT ROWID`

	// Memory is the path of a private table that lasts until it is closed.
	Memory = ":memory:"
)

// Open opens the table in the file at path, which it makes, with its directory, if need be. It refuses a file that is
// damaged. It writes nothing to one that exists, and so does not wait for another process's commit.
func Open(ctx context.Context, path string) (*Table, error) {
	t, err := open(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return t, nil
}

func open(ctx context.Context, path string) (*Table, error) {
	name := path
	if path != Memory {
		abs, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		if err := os.MkdirAll(filepath.Dir(abs), 0o777); err != nil {
			return nil, err
		}
		name = fileURI(abs)
	}
	// FULL makes a commit survive a power cut. Losing one could lose the idempotency key of a check already paid for.
	db, err := sql.Open("sqlite", name+"?_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)")
	if err != nil {
		return nil, err
	}
	// Goroutines queue for one connection, which is fairer than polling for SQLite's lock.
	db.SetMaxOpenConns(1)

	t := &Table{db: db}
	if err := t.prepare(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return t, nil
}

// fileURI escapes an absolute path, so that SQLite reads none of it as an option.
func fileURI(abs string) string {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(abs), "/") // a drive letter needs a slash before it
	return (&url.URL{Scheme: "file", Path: path}).String()
}

// prepare makes the schema if the file is new, and otherwise makes sure that the file is sound.
func (t *Table) prepare(ctx context.Context) error {
	version, err := ask[int](ctx, t, `PRAGMA user_version`)
	switch {
	case err != nil:
		return err
	case version > schemaVersion:
		return fmt.Errorf("a newer Tidegate wrote this file (schema %d, and this one reads %d); upgrade Tidegate", version, schemaVersion)
	case version == 0:
		return t.transact(ctx, func(tx *sql.Tx) error {
			_, err := tx.Exec(fmt.Sprintf(`%s; PRAGMA user_version = %d`, schema, schemaVersion))
			return err
		})
	}
	verdict, err := ask[string](ctx, t, `PRAGMA quick_check(1)`)
	if err == nil && verdict != "ok" {
		return fmt.Errorf("%w: %s", ErrDamaged, verdict)
	}
	return err
}

// ask returns the one value that a query gives.
func ask[T int | bool | string](ctx context.Context, t *Table, query string) (value T, err error) {
	err = patiently(ctx, func() error { return t.db.QueryRow(query).Scan(&value) })
	return value, err
}
