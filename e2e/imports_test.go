package e2e

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEachFunctionLinksOnlyWhatItNeeds(t *testing.T) {
	extractors := []string{"tidegate/shared/extract", "go-pdfium", "wazero", "goldmark", "golang.org/x/net/html", "pdfcpu", "tidegate/shared/english", "misspell"}
	laptop := []string{"sqlite", "cloudwatchlogs", "tidegate/shared/sandbox"}
	linked := func(program string) string {
		out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "tidegate/"+program).Output()
		require.NoError(t, err)
		return string(out)
	}
	submit, cli := linked("functions/submit"), linked("cmd/tidegate")
	others := linked("functions/poll") + linked("functions/report") + linked("functions/serve")

	for _, name := range extractors {
		require.Contains(t, submit, name)
		require.NotContains(t, others, name)
	}
	for _, name := range laptop {
		require.Contains(t, cli, name)
		require.NotContains(t, submit+others, name)
	}
}
