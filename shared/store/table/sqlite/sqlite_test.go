package sqlite_test

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"tidegate/shared/store/table"
	"tidegate/shared/store/table/sqlite"
	"tidegate/shared/store/table/tabletest"
)

var left, right = table.Key{PK: "count", SK: "left"}, table.Key{PK: "count", SK: "right"}

func open(t testing.TB, path string) *sqlite.Table {
	t.Helper()
	tbl, err := sqlite.Open(t.Context(), path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, tbl.Close()) })
	return tbl
}

func data(t *testing.T, tbl table.Table, key table.Key) string {
	t.Helper()
	item, err := tbl.Get(t.Context(), key)
	require.NoError(t, err)
	return item.Data
}

func newPath(t testing.TB) string { return filepath.Join(t.TempDir(), "state.db") }

func TestFileConforms(t *testing.T) {
	tabletest.Run(t, func(t *testing.T) table.Table { return open(t, newPath(t)) })
}

func TestMemoryConforms(t *testing.T) {
	tabletest.Run(t, func(t *testing.T) table.Table { return open(t, ":memory:") })
}

func TestMemoryLastsThroughVirtualTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tbl := open(t, ":memory:")
		var group errgroup.Group
		for i := range 20 {
			group.Go(func() error {
				time.Sleep(time.Duration(i%4) * 24 * time.Hour)
				return tabletest.Increment(t.Context(), tbl, left)
			})
		}
		require.NoError(t, group.Wait())
		assert.Equal(t, "20", data(t, tbl, left))
	})
}

func TestPathIsTakenLiterally(t *testing.T) {
	t.Chdir(t.TempDir())
	names := []string{"a b", "a#b", "100%", "a%20b", "résumé"}
	if runtime.GOOS != "windows" {
		names = append(names, "a?mode=ro", "file:a")
	}
	for _, name := range names {
		path := filepath.Join(name, name)
		require.NoError(t, tabletest.Increment(t.Context(), open(t, path), left))
		assert.FileExists(t, path)
		assert.Equal(t, "1", data(t, open(t, path), left))
	}
}

func TestNewerSchemaIsRefused(t *testing.T) {
	path := newPath(t)
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	_, err = db.Exec(`PRAGMA user_version = 99`)
	require.NoError(t, err)
	require.NoError(t, db.Close())

	_, err = sqlite.Open(t.Context(), path)
	assert.ErrorContains(t, err, path)
	assert.ErrorContains(t, err, "upgrade Tidegate")
}

func TestOtherFileIsRefusedAndKept(t *testing.T) {
	path, text := newPath(t), strings.Repeat("Not a database. ", 100)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))

	_, err := sqlite.Open(t.Context(), path)
	assert.ErrorIs(t, err, sqlite.ErrDamaged)
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, text, string(kept))
}

func TestTidyDeletesOnlyExpiredItems(t *testing.T) {
	path := newPath(t)
	expiring := func(sk string, at time.Time) table.Write {
		return table.Write{Key: table.Key{PK: "p", SK: sk}, Version: "v", Data: sk, Expires: at}
	}
	require.NoError(t, open(t, path).Commit(t.Context(),
		expiring("earlier", time.Now().Add(-time.Hour)), expiring("later", time.Now().Add(time.Hour)), expiring("never", time.Time{})))

	require.NoError(t, open(t, path).Tidy(t.Context()))
	items, err := open(t, path).Query(t.Context(), table.Range{PK: "p", Limit: 3})
	require.NoError(t, err)
	require.Len(t, items, 2)
	assert.Equal(t, []string{"later", "never"}, []string{items[0].Data, items[1].Data})
}

func TestCommitThatNeverEndsHoldsUpOnlyWritersAndIsNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := newPath(t)
		require.NoError(t, tabletest.Increment(t.Context(), open(t, path), left))
		suspended, err := sql.Open("sqlite", path+"?_txlock=immediate")
		require.NoError(t, err)
		defer suspended.Close()
		tx, err := suspended.Begin()
		require.NoError(t, err)

		tbl := open(t, path)
		assert.Equal(t, "1", data(t, tbl, left))
		assert.ErrorIs(t, tabletest.Increment(t.Context(), tbl, left), sqlite.ErrLocked)
		hurried, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		assert.ErrorIs(t, tabletest.Increment(hurried, tbl, left), context.DeadlineExceeded)

		time.AfterFunc(20*time.Second, func() { assert.NoError(t, tx.Rollback()) })
		require.NoError(t, tabletest.Increment(t.Context(), tbl, left))
		assert.Equal(t, "2", data(t, tbl, left))
	})
}

func BenchmarkReadAndCommitTwoItems(b *testing.B) {
	for name, path := range map[string]string{"file": newPath(b), "memory": ":memory:"} {
		b.Run(name, func(b *testing.B) {
			tbl := open(b, path)
			for b.Loop() {
				require.NoError(b, tabletest.Increment(b.Context(), tbl, left, right))
			}
		})
	}
}
