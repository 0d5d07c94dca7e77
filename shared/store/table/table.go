// Package table is the storage port: small versioned items, read consistently and changed by conditional commits.
// It is kept this narrow so that every rule is written once, above it, for DynamoDB and SQLite alike.
package table

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"
)

// Table stores items. Every read sees every commit that ended before it began.
type Table interface {
	// Get returns the item at key. An item that does not exist has the version Absent.
	Get(ctx context.Context, key Key) (Item, error)

	// Query returns the items of a range in the byte order of their sort keys. It returns fewer than
	// r.Limit only when the range has no more.
	Query(ctx context.Context, r Range) ([]Item, error)

	// Commit applies all the writes or none. It returns ErrConflict if a condition failed or another commit
	// was in the way. After any error, ErrConflict included, the commit may yet have been applied by an
	// attempt whose reply was lost: the caller reads again to find out.
	Commit(ctx context.Context, writes ...Write) error
}

// ErrConflict means that a commit met another writer. Read again, decide again, and retry.
var ErrConflict = errors.New("another writer changed the record")

// Key addresses an item by partition and sort key.
type Key struct{ PK, SK string }

// Version identifies one write of an item. Versions are random, so an item that is deleted and made again never
// repeats one.
type Version string

const (
	// Absent is the version of an item that does not exist.
	Absent Version = ""
	// Any is the condition that always holds. It suits an item that another write of the same commit guards.
	Any Version = "*"
)

// NewVersion returns a version that no item has had.
func NewVersion() Version { return Version(rand.Text()[:16]) }

// Item is a stored value.
type Item struct {
	Key     Key
	Version Version
	Data    string
}

// Range selects items of one partition.
type Range struct {
	PK    string
	After string // start past this sort key; "" starts at the end that comes first
	Limit int    // at least 1
	// Descending reverses the order, and so the meaning of After.
	Descending bool
}

// Write is a put or a delete, applied only if the item's version is If.
type Write struct {
	Key    Key
	If     Version
	Delete bool

	Version Version   // of the item once put
	Data    string    // UTF-8
	Expires time.Time // when the table may tidy the item away; nothing relies on that happening
}

// DynamoDB's limits, which hold for every table so that a laptop refuses what a stack would.
const (
	MaxWrites    = 100
	MaxPKBytes   = 2048
	MaxSKBytes   = 1024
	MaxDataBytes = 390 << 10
)

// Validate reports why no table would accept writes as one commit. Adapters call it before they commit.
func Validate(writes []Write) error {
	if len(writes) > MaxWrites {
		return fmt.Errorf("a commit has %d writes; the limit is %d", len(writes), MaxWrites)
	}
	seen := make(map[Key]bool, len(writes))
	for _, w := range writes {
		switch {
		case w.Key.PK == "" || len(w.Key.PK) > MaxPKBytes || w.Key.SK == "" || len(w.Key.SK) > MaxSKBytes:
			return fmt.Errorf("key %.80q is empty or too long", w.Key)
		case seen[w.Key]:
			return fmt.Errorf("a commit writes %q twice", w.Key)
		case !w.Delete && (w.Version == Absent || w.Version == Any):
			return fmt.Errorf("the put of %q has no version", w.Key)
		case len(w.Data) > MaxDataBytes:
			return fmt.Errorf("item %q has %d bytes; the limit is %d", w.Key, len(w.Data), MaxDataBytes)
		}
		seen[w.Key] = true
	}
	return nil
}
