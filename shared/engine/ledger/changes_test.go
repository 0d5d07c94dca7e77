package ledger

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"tidegate/shared/store/table/tabletest"
)

func TestAcknowledgeIsPacedAndLeavesWhatItHasNoTimeFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const total = 3000
		l := &Ledger{Table: tabletest.Memory(), Feed: true}
		for range total {
			require.NoError(t, l.Table.Commit(t.Context(), l.record(Change{Documents: []string{"a.md"}})...))
		}
		waiting := func() []Change {
			changes, err := l.Changes(t.Context(), total)
			require.NoError(t, err)
			return changes
		}

		hurried, cancel := context.WithTimeout(t.Context(), 8*time.Second)
		defer cancel()
		began := time.Now()
		require.NoError(t, l.Acknowledge(hurried, waiting()))
		require.NoError(t, hurried.Err())
		require.NotEmpty(t, waiting())
		require.Less(t, len(waiting()), total)

		require.NoError(t, l.Acknowledge(t.Context(), waiting()))
		require.Empty(t, waiting())
		unitsASecond := 2 * total / time.Since(began).Seconds() // a write in a transaction costs two
		require.InDelta(t, 500, unitsASecond, 50)
	})
}
