package publish

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"

	"tidegate/shared/config"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/report"
	"tidegate/shared/store/blob"
)

// Local is one whole report of a source. It needs no lease and no feed: every file is replaced whole from what the
// ledger says, so several processes may write at once, and any may be killed.
type Local struct {
	Ledger    *ledger.Ledger
	Data, Out blob.Store
	Config    config.Config
	// Simulated labels every output as coming from the sandbox.
	Simulated bool
	// Documents and Websites say which of the two the run covered. The other is left out.
	Documents, Websites bool
	// Baseline, if set, is compared against in place of the stored previous results.
	Baseline *report.Baseline
	// Notices are shown on the first screen and in the JSON.
	Notices []string
	// Complete, if set, rewrites each notice, so that the commands that it suggests have their flags.
	Complete func(notice string) string
	// Files, if set, is the address of the documents' folder, as Address gives it. Pages link to the files there.
	Files string
	// Purge holds keys whose earlier results are to be erased, with all that they quote. One that the ledger still has
	// starts again from a first check.
	Purge []string
	// Each, if set, is called for each document, in the order of their keys.
	Each func(report.Document)
}

// Write puts the report at the root of Out. It leaves alone the pages that have not changed, and removes those of
// documents that are gone.
func (l Local) Write(ctx context.Context) (_ report.Summary, err error) {
	f := newRefresh(l.Ledger, l.Config, l.Data)
	f.withDocuments, f.withWebsites, f.simulated, f.baseline = l.Documents, l.Websites, l.Simulated, l.Baseline
	f.notices, f.stopped, f.files, f.purge = slices.Clone(l.Notices), l.Notices, l.Files, l.Purge
	f.complete = l.Complete

	// Pages are listed before the ledger is read, so one that another process adds meanwhile is not swept away.
	f.shelf = &shelf{out: l.Out, readable: true}
	if l.Documents {
		if f.shelf.before, err = listPages(ctx, l.Out); err != nil {
			return report.Summary{}, err
		}
	}
	if f.memo, err = readMemo(ctx, l.Data, l.Ledger.Source); err != nil {
		return report.Summary{}, err
	}
	if f.gates, err = f.readGates(ctx); err != nil {
		return report.Summary{}, err
	}
	if l.Baseline != nil {
		f.present = map[string]bool{}
		for record, err := range l.Ledger.Documents(ctx, "") {
			if err != nil {
				return report.Summary{}, err
			}
			f.present[record.Key] = true
		}
	}
	e, err := f.prepare(ctx)
	if err != nil {
		return report.Summary{}, err
	}
	defer e.index.discard()
	if err := f.writeSummaries(ctx, e); err != nil {
		return report.Summary{}, err
	}
	return e.summary, writeDownloads(ctx, l.Out, "", e.summary, report.Links{}, f.documents(e, func(_ *row, d report.Document) {
		if l.Each != nil {
			l.Each(d)
		}
	}))
}

// Address returns the address of a folder of documents from the pages of a report in out. It is relative, so the two can
// be moved together, and empty if they are on different drives. Both paths are absolute.
func Address(documents, out string) string {
	relative, err := filepath.Rel(filepath.Join(out, report.PagesFolder), documents)
	if err != nil {
		return ""
	}
	return (&url.URL{Path: filepath.ToSlash(relative)}).EscapedPath()
}
