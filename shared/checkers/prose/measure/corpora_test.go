//go:build corpora

package main

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func measured(t *testing.T, name string) tally {
	const folder = "../../../../../shared/corpora/prose"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the corpora are absent")
	}
	result, err := measure(t.Context(), filepath.Join(folder, name), io.Discard)
	require.NoError(t, err)
	t.Log(name, result)
	assert.Zero(t, result.passedOver)
	return result
}

func TestTyposAreFoundAndCorrected(t *testing.T) {
	got := measured(t, "typos.jsonl")
	assert.GreaterOrEqual(t, per(100, got.found, got.typos), 95.0)
	assert.GreaterOrEqual(t, per(100, got.rightFirst, got.typos), 92.0)
}

func TestCleanProseHasFewFlags(t *testing.T) {
	for _, name := range []string{"clean-gb.jsonl", "clean-us.jsonl"} {
		got := measured(t, name)
		assert.Greater(t, got.words, 20_000)
		assert.LessOrEqual(t, per(1000, got.flags, got.words), 2.0, name)
	}
}
