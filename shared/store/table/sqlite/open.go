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
	"time"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const (
	schemaVersion = 1
	schema        = `CREATE TABLE items (
		pk TEXT NOT NULL, sk TEXT NOT NULL, v TEXT NOT NULL, data TEXT NOT NULL, expires INTEGER,
		PRIMARY KEY (pk, sk)
	) STRICT, WITHOUT ROWID`

	// lockWait is how long a call waits for another process to end its commit.
	lockWait = 30 * time.Second
)

// Open opens the table in the file at path, which it makes, with its directory, if need be. The path ":memory:"
// gives a private table that lasts until it is closed. Items that have expired are tidied away.
func Open(ctx context.Context, path string) (*Table, error) {
	t, err := open(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return t, nil
}

func open(ctx context.Context, path string) (*Table, error) {
	name := path
	if path != ":memory:" {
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
	db, err := sql.Open("sqlite", fmt.Sprintf(
		"%s?_txlock=immediate&_pragma=busy_timeout(%d)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)",
		name, lockWait.Milliseconds()))
	if err != nil {
		return nil, err
	}
	// Goroutines queue for one connection, which is fairer than SQLite's polling for its lock.
	db.SetMaxOpenConns(1)

	t := &Table{db: db}
	// Processes that switch a new file to WAL together get SQLITE_BUSY at once, whatever the busy timeout.
	for deadline := time.Now().Add(lockWait); ; time.Sleep(10 * time.Millisecond) {
		if err = t.transact(ctx, migrate); !isBusy(err) || time.Now().After(deadline) {
			break
		}
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return t, nil
}

// fileURI escapes an absolute path, so that SQLite reads none of it as an option.
func fileURI(abs string) string {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(abs), "/") // a drive letter needs a slash before it
	return (&url.URL{Scheme: "file", Path: path}).String()
}

func isBusy(err error) bool {
	e, ok := errors.AsType[*driver.Error](err)
	return ok && e.Code()&0xff == codes.SQLITE_BUSY
}

// migrate makes the schema if the file is new, and tidies.
func migrate(tx *sql.Tx) error {
	var version int
	if err := tx.QueryRow(`PRAGMA user_version`).Scan(&version); err != nil {
		return err
	}
	if version > schemaVersion {
		return fmt.Errorf("a newer Tidegate wrote this file (schema %d, and this one reads %d); upgrade Tidegate", version, schemaVersion)
	}
	if version == 0 {
		if _, err := tx.Exec(fmt.Sprintf(`%s; PRAGMA user_version = %d`, schema, schemaVersion)); err != nil {
			return err
		}
	}
	_, err := tx.Exec(`DELETE FROM items WHERE expires < ?`, time.Now().Unix())
	return err
}
