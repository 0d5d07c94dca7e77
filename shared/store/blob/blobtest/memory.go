package blobtest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"iter"
	"strings"
	"sync"
	"time"

	"github.com/google/btree"

	"tidegate/shared/store/blob"
)

// Memory returns an empty store that is fast enough for large simulations. As in S3, equal content has equal versions.
func Memory() blob.Store {
	return &memory{entries: btree.NewG(16, func(a, b entry) bool { return a.Key < b.Key })}
}

type memory struct {
	mu      sync.RWMutex
	entries *btree.BTreeG[entry]
}

type entry struct {
	blob.Object
	data []byte
}

func at(key string) entry { return entry{Object: blob.Object{Key: key}} }

func (m *memory) Stat(ctx context.Context, key string) (blob.Object, error) {
	_, object, err := m.Open(ctx, key)
	return object, err
}

func (m *memory) Open(ctx context.Context, key string) (io.ReadCloser, blob.Object, error) {
	if err := ctx.Err(); err != nil {
		return nil, blob.Object{}, err
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	e, ok := m.entries.Get(at(key))
	if !ok {
		return nil, blob.Object{}, fmt.Errorf("read %q: %w", key, blob.ErrNotFound)
	}
	return io.NopCloser(bytes.NewReader(e.data)), e.Object, nil
}

func (m *memory) List(ctx context.Context, prefix, after string) iter.Seq2[blob.Object, error] {
	return func(yield func(blob.Object, error) bool) {
		for from := max(prefix, after+"\x00"); ctx.Err() == nil; {
			object, ok := m.first(from)
			if !ok || !strings.HasPrefix(object.Key, prefix) || !yield(object, nil) {
				return
			}
			from = object.Key + "\x00"
		}
		yield(blob.Object{}, ctx.Err())
	}
}

// first returns the first object at or past a key. List holds no lock between objects, so its caller may write.
func (m *memory) first(from string) (object blob.Object, ok bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	m.entries.AscendGreaterOrEqual(at(from), func(e entry) bool {
		object, ok = e.Object, true
		return false
	})
	return object, ok
}

func (m *memory) Put(ctx context.Context, key string, content io.ReadSeeker) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	var data bytes.Buffer
	size, err := io.Copy(&data, content)
	if err != nil {
		return fmt.Errorf("write %q: %w", key, err)
	}
	sum := sha256.Sum256(data.Bytes())
	object := blob.Object{Key: key, Version: hex.EncodeToString(sum[:16]), Size: size, Modified: time.Now()}

	m.mu.Lock()
	defer m.mu.Unlock()
	m.entries.ReplaceOrInsert(entry{object, data.Bytes()})
	return nil
}

func (m *memory) Delete(ctx context.Context, key string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.entries.Delete(at(key))
	return nil
}
