package dir_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidegate/shared/store/blob"
	"tidegate/shared/store/blob/blobtest"
	"tidegate/shared/store/blob/dir"
)

// filled returns a store that holds the keys, and its directory.
func filled(t *testing.T, keys ...string) (*dir.Dir, string) {
	t.Helper()
	root := filepath.Join(t.TempDir(), "not", "made")
	store := dir.New(root)
	for _, key := range keys {
		require.NoError(t, blob.Write(t.Context(), store, key, []byte(key)))
	}
	return store, root
}

func TestConforms(t *testing.T) {
	blobtest.Run(t, func(t *testing.T) blob.Store {
		store, _ := filled(t)
		return store
	})
}

func TestMissingRootIsNotAnEmptyListing(t *testing.T) {
	store, _ := filled(t)
	err := blobtest.ListError(t.Context(), store)
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.NotErrorIs(t, err, blob.ErrNotFound)
}

func TestSkippedDirectoryIsNotEntered(t *testing.T) {
	store, _ := filled(t, ".git/objects/a", "a/.hidden", "a/b.md")
	var asked []string
	store.Skip = func(key string) bool {
		asked = append(asked, key)
		return strings.Contains("/"+key, "/.")
	}
	assert.Equal(t, []string{"a/b.md"}, blobtest.Keys(t, store, "", ""))
	assert.ElementsMatch(t, []string{".git/", "a/", "a/.hidden", "a/b.md"}, asked)
}

func TestListReadsOnlyTheDirectoriesItNeeds(t *testing.T) {
	store, _ := filled(t, "other/1", "p/a/1", "p/b/1", "p/b/2", "p/c/1")
	var asked []string
	store.Skip = func(key string) bool {
		asked = append(asked, key)
		return false
	}
	for object, err := range store.List(t.Context(), "p/", "p/b/1") {
		require.NoError(t, err)
		assert.Equal(t, "p/b/2", object.Key)
		break
	}
	assert.ElementsMatch(t, []string{"p/", "p/b/", "p/c/", "p/b/2"}, asked)
}

func TestListPassesOverWhatVanishesUnderIt(t *testing.T) {
	store, root := filled(t, "a", "b", "c/d", "e")
	var keys []string
	for object, err := range store.List(t.Context(), "", "") {
		require.NoError(t, err)
		keys = append(keys, object.Key)
		require.NoError(t, os.RemoveAll(filepath.Join(root, "b")))
		require.NoError(t, os.RemoveAll(filepath.Join(root, "c")))
	}
	assert.Equal(t, []string{"a", "e"}, keys)
}

func TestVersionChangesThoughTheClockStandsStill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, _ := filled(t)
		versions := map[string]bool{}
		for _, content := range []string{"one", "two", "six"} {
			require.NoError(t, blob.Write(t.Context(), store, "a", []byte(content)))
			object, err := store.Stat(t.Context(), "a")
			require.NoError(t, err)
			versions[object.Version] = true
		}
		assert.Len(t, versions, 3)
	})
}

func TestKeyCannotLeaveTheRoot(t *testing.T) {
	store, root := filled(t, "a")
	outside := filepath.Join(root, "..", "outside")
	require.NoError(t, os.WriteFile(outside, []byte("private"), 0o600))

	for _, key := range []string{"../outside", "a/../../outside", outside, "", ".", "./a", "a/"} {
		_, err := blob.Read(t.Context(), store, key)
		assert.ErrorIs(t, err, blob.ErrNotFound, key)
		assert.Error(t, blob.Write(t.Context(), store, key, nil), key)
		assert.NoError(t, store.Delete(t.Context(), key), key)
	}
	content, err := os.ReadFile(outside)
	require.NoError(t, err)
	assert.Equal(t, "private", string(content))
}

func TestFailedPutLeavesNoFile(t *testing.T) {
	store, root := filled(t, "a/b")
	require.Error(t, blob.Write(t.Context(), store, "a", nil))
	entries, err := os.ReadDir(root)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}
