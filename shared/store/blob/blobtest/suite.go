// Package blobtest holds the conformance suite that every store must pass, and a store in memory for other tests.
package blobtest

import (
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"tidegate/shared/store/blob"
)

// Run checks the contract of blob.Store. Each call of open must return an empty store.
func Run(t *testing.T, open func(t *testing.T) blob.Store) {
	for _, c := range []struct {
		name string
		test func(suite)
	}{
		{"only a whole key is found", suite.missing},
		{"every call describes the same version", suite.versions},
		{"keys are never escaped", suite.rawKeys},
		{"a listing is a range in byte order", suite.ranges},
		{"a listing allows deleting and stopping", suite.deleteWhileListing},
		{"an open object outlives its replacement", suite.openThenReplace},
		{"a reader never sees part of a put", suite.atomicPut},
		{"a failed put keeps the old content", suite.failedPut},
		{"a cancelled call changes nothing", suite.cancelled},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(suite{t, open(t)}) })
	}
}

// Keys returns the keys of a listing, which must succeed.
func Keys(t testing.TB, source blob.Source, prefix, after string) []string {
	t.Helper()
	var keys []string
	for object, err := range source.List(t.Context(), prefix, after) {
		require.NoError(t, err)
		keys = append(keys, object.Key)
	}
	return keys
}

// ListError returns the error that ends a listing of everything, if one does.
func ListError(ctx context.Context, source blob.Source) error {
	for _, err := range source.List(ctx, "", "") {
		if err != nil {
			return err
		}
	}
	return nil
}

type suite struct {
	t     *testing.T
	store blob.Store
}

func (s suite) write(key, content string) {
	s.t.Helper()
	require.NoError(s.t, blob.Write(s.t.Context(), s.store, key, []byte(content)))
}

func (s suite) read(key string) string {
	s.t.Helper()
	content, err := blob.Read(s.t.Context(), s.store, key)
	require.NoError(s.t, err)
	return string(content)
}

func (s suite) missing() {
	check := func(key string) {
		_, err := s.store.Stat(s.t.Context(), key)
		assert.ErrorIs(s.t, err, blob.ErrNotFound, key)
		_, _, err = s.store.Open(s.t.Context(), key)
		assert.ErrorIs(s.t, err, blob.ErrNotFound, key)
		assert.NoError(s.t, s.store.Delete(s.t.Context(), key), key)
	}
	check("a/b.md")

	s.write("a/b.md", "b")
	for _, key := range []string{"a", "a/b", "a/b.md/c", strings.Repeat("x", 300)} {
		check(key)
	}
	assert.Equal(s.t, "b", s.read("a/b.md"))

	require.NoError(s.t, s.store.Delete(s.t.Context(), "a/b.md"))
	check("a/b.md")
	assert.Empty(s.t, Keys(s.t, s.store, "", ""))
}

func (s suite) versions() {
	seen := []string{""}
	for _, content := range []string{"", "one", "two", "six", "\x00\xff\r\n"} {
		s.write("a", content)
		assert.Equal(s.t, content, s.read("a"))

		stat, err := s.store.Stat(s.t.Context(), "a")
		require.NoError(s.t, err)
		assert.Equal(s.t, "a", stat.Key)
		assert.EqualValues(s.t, len(content), stat.Size)
		assert.WithinDuration(s.t, time.Now(), stat.Modified, time.Minute)
		assert.NotContains(s.t, seen, stat.Version)
		seen = append(seen, stat.Version)

		body, opened, err := s.store.Open(s.t.Context(), "a")
		require.NoError(s.t, err)
		require.NoError(s.t, body.Close())
		described := []blob.Object{opened}
		for listed, err := range s.store.List(s.t.Context(), "", "") {
			require.NoError(s.t, err)
			described = append(described, listed)
		}
		require.Len(s.t, described, 2)
		for _, object := range described {
			assert.WithinDuration(s.t, stat.Modified, object.Modified, 2*time.Second)
			object.Modified = stat.Modified
			assert.Equal(s.t, stat, object)
		}
	}
}

func (s suite) rawKeys() {
	longest := strings.Repeat(strings.Repeat("k", 199)+"/", 5) + strings.Repeat("é", 12) // 1,024 bytes
	keys := []string{"a b.md", "a+b.md", "100%.md", "a%20b.md", "a%2Fb.md", "résumé.docx", "日本語/😀.txt", "a#b&c=d;.md", longest}
	if runtime.GOOS != "windows" {
		keys = append(keys, "a?b.md", `<a>\"b".md`, "a\tb.md")
	}
	slices.Sort(keys)
	for _, key := range keys {
		s.write(key, key)
	}

	assert.Equal(s.t, keys, Keys(s.t, s.store, "", ""))
	for i, key := range keys {
		assert.Equal(s.t, key, s.read(key))
		assert.Equal(s.t, []string{key}, Keys(s.t, s.store, key, ""))
		assert.Equal(s.t, append([]string(nil), keys[i+1:]...), Keys(s.t, s.store, "", key))
	}
}

func (s suite) ranges() {
	keys := []string{"Z.md", "a-b/c.md", "a.md", "a/b.md", "a/b/c.md", "a/c.md", "a0.md", "b/a.md", "\uff5e.md", "😀.md"}
	for _, key := range slices.Backward(keys) {
		s.write(key, "")
	}
	for _, prefix := range []string{"", "a", "a/", "a/b", "a/b/", "a/b.md", "c/"} {
		for _, after := range []string{"", "a", "a.md", "a/", "a/b.md", "a/b/a", "a/z", "😀.md"} {
			var want []string
			for _, key := range keys {
				if strings.HasPrefix(key, prefix) && key > after {
					want = append(want, key)
				}
			}
			assert.Equal(s.t, want, Keys(s.t, s.store, prefix, after), "prefix %q, after %q", prefix, after)
		}
	}
}

func (s suite) deleteWhileListing() {
	for _, key := range []string{"a", "b/a", "b/b", "c"} {
		s.write(key, "")
	}
	for object, err := range s.store.List(s.t.Context(), "", "") {
		require.NoError(s.t, err)
		require.NoError(s.t, s.store.Delete(s.t.Context(), object.Key))
		if object.Key == "b/a" {
			break
		}
	}
	assert.Equal(s.t, []string{"b/b", "c"}, Keys(s.t, s.store, "", ""))
}

func (s suite) openThenReplace() {
	s.write("a", "old")
	body, _, err := s.store.Open(s.t.Context(), "a")
	require.NoError(s.t, err)
	defer body.Close()
	s.write("a", "newer")

	content, err := io.ReadAll(body)
	require.NoError(s.t, err)
	assert.Equal(s.t, "old", string(content))
}

func (s suite) atomicPut() {
	contents := []string{strings.Repeat("a", 64<<10), strings.Repeat("b", 96<<10)}
	s.write("a", contents[0])
	var writers errgroup.Group
	for _, content := range contents {
		writers.Go(func() (err error) {
			for range 10 {
				err = errors.Join(err, blob.Write(s.t.Context(), s.store, "a", []byte(content)))
			}
			return err
		})
	}
	for range 20 {
		assert.True(s.t, slices.Contains(contents, s.read("a")), "the content is neither of those put")
		assert.Equal(s.t, []string{"a"}, Keys(s.t, s.store, "", ""))
	}
	require.NoError(s.t, writers.Wait())
}

var errBroken = errors.New("the content broke off")

// broken is content that fails where it should end.
type broken struct{ io.ReadSeeker }

func (b broken) Read(p []byte) (int, error) {
	n, err := b.ReadSeeker.Read(p)
	if err != nil {
		return n, errBroken
	}
	return n, nil
}

func (s suite) failedPut() {
	s.write("a", "kept")
	assert.ErrorIs(s.t, s.store.Put(s.t.Context(), "a", broken{strings.NewReader("part")}), errBroken)
	assert.Equal(s.t, "kept", s.read("a"))
	assert.Equal(s.t, []string{"a"}, Keys(s.t, s.store, "", ""))
}

func (s suite) cancelled() {
	s.write("a", "kept")
	ctx, cancel := context.WithCancel(s.t.Context())
	cancel()

	_, err := s.store.Stat(ctx, "a")
	assert.ErrorIs(s.t, err, context.Canceled)
	_, _, err = s.store.Open(ctx, "a")
	assert.ErrorIs(s.t, err, context.Canceled)
	assert.ErrorIs(s.t, ListError(ctx, s.store), context.Canceled)
	assert.ErrorIs(s.t, blob.Write(ctx, s.store, "a", nil), context.Canceled)
	assert.ErrorIs(s.t, s.store.Delete(ctx, "a"), context.Canceled)
	assert.Equal(s.t, "kept", s.read("a"))
}
