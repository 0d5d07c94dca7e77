package blobtest_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"tidegate/shared/store/blob"
	"tidegate/shared/store/blob/blobtest"
)

func TestMemoryConforms(t *testing.T) {
	blobtest.Run(t, func(*testing.T) blob.Store { return blobtest.Memory() })
}

func BenchmarkMemoryPutAndList100000(b *testing.B) {
	for b.Loop() {
		store := blobtest.Memory()
		for i := range 100_000 {
			require.NoError(b, blob.Write(b.Context(), store, strconv.Itoa(i), []byte("text")))
		}
		require.Len(b, blobtest.Keys(b, store, "", ""), 100_000)
	}
}
