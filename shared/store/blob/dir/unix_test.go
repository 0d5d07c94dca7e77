//go:build unix

package dir_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidegate/shared/store/blob"
	"tidegate/shared/store/blob/blobtest"
)

func TestOnlyFilesInsideTheRootCanBeOpened(t *testing.T) {
	store, root := filled(t, "sub/real")
	outside := filepath.Join(filepath.Dir(root), "outside")
	require.NoError(t, os.WriteFile(outside, []byte("private"), 0o600))
	require.NoError(t, syscall.Mkfifo(filepath.Join(root, "pipe"), 0o600))
	for link, target := range map[string]string{
		"inside": "sub/real", "relative": "../outside", "absolute": outside, "parent": "..",
		"dangling": "nothing", "loop": "loop", "directory": "sub", "to-pipe": "pipe",
	} {
		require.NoError(t, os.Symlink(target, filepath.Join(root, link)))
	}

	unfollowed := map[bool][]string{}
	for object, err := range store.List(t.Context(), "", "") {
		require.NoError(t, err)
		unfollowed[object.Unfollowed] = append(unfollowed[object.Unfollowed], object.Key)
	}
	assert.Equal(t, []string{"inside", "sub/real"}, unfollowed[false])
	assert.Equal(t, []string{"absolute", "dangling", "directory", "loop", "parent", "relative", "to-pipe"}, unfollowed[true])
	content, err := blob.Read(t.Context(), store, "inside")
	require.NoError(t, err)
	assert.Equal(t, "sub/real", string(content))
	for _, key := range []string{"relative", "absolute", "dangling", "loop", "directory", "pipe", "to-pipe"} {
		_, err := blob.Read(t.Context(), store, key)
		assert.ErrorIs(t, err, blob.ErrNotFound, key)
	}
	_, err = blob.Read(t.Context(), store, "parent/outside")
	assert.Error(t, err)
}

func TestPutFollowsTheUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	_, root := filled(t, "a")
	info, err := os.Stat(filepath.Join(root, "a"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o640), info.Mode())
}

func TestMissingPermissionIsDenied(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root is never denied")
	}
	store, root := filled(t, "file", "locked/a")
	for _, name := range []string{"file", "locked"} {
		require.NoError(t, os.Chmod(filepath.Join(root, name), 0))
		t.Cleanup(func() { assert.NoError(t, os.Chmod(filepath.Join(root, name), 0o700)) })
	}

	_, err := blob.Read(t.Context(), store, "file")
	assert.ErrorIs(t, err, blob.ErrDenied)
	_, err = store.Stat(t.Context(), "locked/a")
	assert.ErrorIs(t, err, blob.ErrDenied)
	assert.ErrorIs(t, blob.Write(t.Context(), store, "locked/b", nil), blob.ErrDenied)
	assert.ErrorIs(t, blobtest.ListError(t.Context(), store), blob.ErrDenied)
}

func TestKeyMayHoldControlCharacters(t *testing.T) {
	keys := []string{"a\x1b[0m.md", "two\nlines.md"}
	store, _ := filled(t, keys...)
	assert.Equal(t, keys, blobtest.Keys(t, store, "", ""))
}
