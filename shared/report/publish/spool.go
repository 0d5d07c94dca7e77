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
