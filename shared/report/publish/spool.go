package publish

import (
	"context"
	"fmt"
	"io"
	"os"

	"tidegate/shared/store/blob"
)

// spool is a temporary file, for what is too large to hold in memory.
type spool struct {
	*os.File
	named bool
}

// newSpool removes the file's name at once where the system allows that, so that a process that is killed leaves
// nothing to fill the disk.
func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "tidegate-report-")
	if err != nil {
		return nil, fmt.Errorf("a report needs a temporary file: %w", err)
	}
	return &spool{file, os.Remove(file.Name()) != nil}, nil
}

// discard ends the life of a spool, which may be nil.
func (s *spool) discard() {
	if s == nil {
		return
	}
	if _ = s.Close(); s.named {
		_ = os.Remove(s.Name())
	}
}

func (s *spool) put(ctx context.Context, store blob.Store, key string) error {
	if _, err := s.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return store.Put(ctx, key, s.File)
}

// fetch copies an object to a spool, since a download could not stay open for as long as a refresh takes.
func fetch(ctx context.Context, store blob.Source, key string) (*spool, error) {
	content, _, err := store.Open(ctx, key)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	file, err := newSpool()
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(file.File, content); err != nil {
		file.discard()
		return nil, fmt.Errorf("reading %s: %w", key, err)
	}
	return file, nil
}
