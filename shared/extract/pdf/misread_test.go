//go:build corpora

package pdf_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidegate/shared/extract/extracttest"
)

func TestPDFsThatAreEasilyMisread(t *testing.T) {
	const folder = "../../../../shared/corpora/misread"
	answers, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the corpus is not beside the repository")
	}
	require.NoError(t, err)
	var expected map[string]struct {
		Has, Lacks  []string
		UnreadPages bool `json:"unread_pages"`
	}
	require.NoError(t, json.Unmarshal(answers, &expected))
	for name, want := range expected {
		if filepath.Ext(name) != ".pdf" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			prose, err := extracttest.Read(t, name, string(extracttest.Must(os.ReadFile(filepath.Join(folder, name)))))
			if !want.UnreadPages {
				require.NoError(t, err)
			}
			assert.Equal(t, want.UnreadPages, len(prose.UnreadPages) > 0)
			for _, part := range want.Has {
				assert.Contains(t, prose.Text, part)
			}
			for _, part := range want.Lacks {
				assert.NotContains(t, prose.Text, part)
			}
		})
	}
}
