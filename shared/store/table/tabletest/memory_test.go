package tabletest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"tidegate/shared/store/table"
	"tidegate/shared/store/table/tabletest"
)

func TestMemoryConforms(t *testing.T) {
	tabletest.Run(t, func(*testing.T) table.Table { return tabletest.Memory() })
}

func BenchmarkMemoryAsLongQueue(b *testing.B) {
	ctx, queue, n := b.Context(), tabletest.Memory(), 0
	push := func() table.Write {
		n++
		return table.Write{Key: table.Key{PK: "queue", SK: fmt.Sprintf("%012d", n)}, Version: "v"}
	}
	for range 100_000 {
		require.NoError(b, queue.Commit(ctx, push()))
	}
	for b.Loop() {
		head, err := queue.Query(ctx, table.Range{PK: "queue", Limit: 1})
		require.NoError(b, err)
		require.NoError(b, queue.Commit(ctx, table.Write{Key: head[0].Key, If: head[0].Version, Delete: true}, push()))
	}
}
