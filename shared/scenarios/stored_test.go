package scenarios

import (
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidegate/shared/check"
	"tidegate/shared/checkers/silvertext"
	"tidegate/shared/report"
	"tidegate/shared/sandbox"
	"tidegate/shared/silktide"
	"tidegate/shared/store/blob"
	"tidegate/shared/store/table"
)

// stored is all that a stack holds at one moment, with its vendor's checks.
type stored struct {
	At                      time.Time
	Items                   []table.Item
	Documents, Data, Vendor map[string][]byte
}

// testdata/format-1.json is never written again: every release must carry on from it. In it, edited.txt has had two
// results, refused.txt is in error, running.txt is in flight, queued.txt waits, and two nights have scores.
func TestStackStoredInFormat1CarriesOn(t *testing.T) {
	file, err := os.ReadFile("testdata/format-1.json")
	require.NoError(t, err)
	var s stored
	require.NoError(t, json.Unmarshal(file, &s))
	vendor := t.TempDir()
	for name, content := range s.Vendor {
		require.NoError(t, os.WriteFile(vendor+"/"+name, content, 0o600))
	}

	simulate(t, func(w *world) {
		time.Sleep(time.Until(s.At))
		w.useVendors(sandbox.SilvertextOptions{Dir: vendor}, sandbox.SilktideOptions{})
		for _, item := range s.Items {
			require.NoError(w, w.table.Commit(w.ctx, table.Write{Key: item.Key, Version: item.Version, Data: item.Data}))
		}
		for store, objects := range map[blob.Store]map[string][]byte{w.documents: s.Documents, w.data: s.Data} {
			for key, content := range objects {
				require.NoError(w, blob.Write(w.ctx, store, key, content))
			}
		}

		w.start()
		w.untilDone(2*time.Minute, "running.txt", "queued.txt")
		w.setKey(silktide.Key, "silktide-key")
		w.requestScan(2 * time.Minute)
		time.Sleep(2 * time.Minute)
		r := w.report()
		require.Equal(w, map[string]check.Status{
			"edited.txt": check.StatusChecked, "old.doc": check.StatusSkipped, "queued.txt": check.StatusChecked,
			"refused.txt": check.StatusError, "running.txt": check.StatusChecked,
		}, r.statuses())
		require.Equal(w, 1, w.silvertext.Stats().Charges)
		require.Equal(w, []report.Change{report.New, report.Fixed}, []report.Change{r.Documents[0].Findings[0].Change, r.Documents[0].Findings[1].Change})
		require.Len(w, r.Websites[0].History, 3)
		_, spent := w.gate(silvertext.Name).Spending(time.Now())
		require.Equal(w, 4, spent)
	})
}
