package sqlite

import (
	"context"
	"errors"
	"fmt"
	"time"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// lockWait is how long a call waits for another process to end its commit.
const lockWait = 30 * time.Second

// The errors that a person can do something about.
var (
	ErrDamaged = errors.New("the database is damaged")
	ErrLocked  = errors.New("another process has held the database for half a minute, probably a suspended run. " +
		"Let that go on (with fg) or end it, and try again; nothing is lost")
)

// patiently makes a call, and repeats it while another process is in the way. It does the waiting itself, since
// SQLite's own would outlast ctx, and does not cover processes that switch a new file to WAL together.
func patiently(ctx context.Context, call func() error) error {
	deadline := time.Now().Add(lockWait)
	for pause := time.Millisecond; ; pause = min(pause+time.Millisecond, 20*time.Millisecond) {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := call()
		failure, fromSQLite := errors.AsType[*driver.Error](err)
		if !fromSQLite {
			return err
		}
		switch failure.Code() & 0xff {
		case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
			return fmt.Errorf("%w, or is not a database", ErrDamaged)
		case codes.SQLITE_BUSY, codes.SQLITE_PROTOCOL:
			if time.Now().After(deadline) {
				return ErrLocked
			}
			time.Sleep(pause)
		default:
			return err
		}
	}
}
