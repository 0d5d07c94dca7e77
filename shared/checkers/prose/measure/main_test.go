package main

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheTallyCountsInCodePoints(t *testing.T) {
	path := filepath.Join(t.TempDir(), "samples.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(`
{"lang": "en-GB", "text": "It is the the color."}
{"lang": "de", "text": "Das ist gut."}
{"lang": "en", "text": "The café will recieve teh from.", "gold": [{"start": 14, "end": 21, "right": ["receive"]},
	{"start": 22, "end": 25, "right": ["ten"]}, {"start": 26, "end": 30, "right": ["form"]}]}`), 0o600))
	got, err := measure(t.Context(), path, io.Discard)
	require.NoError(t, err)
	got.took = 0
	require.Equal(t, tally{allWords: 14, typos: 3, found: 2, rightFirst: 1, words: 5, flags: 2, passedOver: 1}, got)
}
