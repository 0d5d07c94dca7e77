package publish_test

import (
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tidegate/shared/report"
	"tidegate/shared/report/publish"
	"tidegate/shared/store/blob"
)

// folder is a written report.
type folder struct {
	testing.TB
	store  blob.Store
	prefix string
}

func (w *world) latest() folder { return folder{w, w.data, publish.LatestFolder} }

func (f folder) text(name string) string {
	f.Helper()
	content, err := blob.Read(f.Context(), f.store, f.prefix+name)
	require.NoError(f, err)
	return string(content)
}

func (f folder) has(name string) bool {
	_, err := f.store.Stat(f.Context(), f.prefix+name)
	return err == nil
}

func (f folder) page(key string) string { return f.text(report.PagePath(key)) }

type reportFile struct {
	Simulated bool
	Notices   []string
	Summary   report.Summary
	Documents []report.Document
	Websites  []report.Website
}

func (f folder) json() (file reportFile) {
	f.Helper()
	require.NoError(f, json.Unmarshal([]byte(f.text(report.JSONFile)), &file))
	return file
}

func (f folder) csv() [][]string {
	return must(csv.NewReader(strings.NewReader(strings.TrimPrefix(f.text(report.CSVFile), "\uFEFF"))).ReadAll())
}

func (f folder) document(key string) report.Document {
	f.Helper()
	for _, d := range f.json().Documents {
		if d.Key == key {
			return d
		}
	}
	require.FailNow(f, "the report has no document "+key)
	return report.Document{}
}

// changes returns a document's findings, each as its change and the word that typo was given.
func (f folder) changes(key string) []string {
	var changes []string
	for _, finding := range f.document(key).Findings {
		changes = append(changes, string(finding.Change)+" "+strings.Split(finding.Message, `"`)[1])
	}
	return changes
}
