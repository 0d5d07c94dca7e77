package publish

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"golang.org/x/sync/errgroup"

	"tidegate/shared/check"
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
	// Each, if set, is called for each document, in the order of their keys.
	Each func(report.Document)
}

// Write puts report.html, report.csv, report.json and the documents' pages at the root of Out, and removes the pages
// of documents that are gone.
func (l Local) Write(ctx context.Context) (_ report.Summary, err error) {
	f := &refresh{
		ledger: l.Ledger, config: l.Config, data: l.Data, out: l.Out, notices: slices.Clone(l.Notices),
		withDocuments: l.Documents, withWebsites: l.Websites, simulated: l.Simulated, baseline: l.Baseline,
	}
	// Pages are listed before the ledger is read, so one that another process adds meanwhile is no stray.
	if f.strays, err = l.pages(ctx); err != nil {
		return report.Summary{}, err
	}
	e, err := f.prepare(ctx)
	if err != nil {
		return report.Summary{}, err
	}
	defer e.index.discard()
	if err := f.write(ctx, e, "", report.Links{}, l.Each); err != nil {
		return report.Summary{}, err
	}
	for page := range f.strays {
		if err := l.Out.Delete(ctx, page); err != nil {
			return report.Summary{}, err
		}
	}
	return e.summary, nil
}

// pages returns the pages that Out holds, if this report is to replace them.
func (l Local) pages(ctx context.Context) (map[string]bool, error) {
	pages := map[string]bool{}
	if !l.Documents {
		return pages, nil
	}
	for object, err := range l.Out.List(ctx, report.PagesFolder, "") {
		switch {
		case errors.Is(err, blob.ErrNotFound) || errors.Is(err, fs.ErrNotExist): // a new folder
		case err != nil:
			return nil, err
		case report.IsPage(object.Key):
			pages[object.Key] = true
		}
	}
	return pages, nil
}

// Seed makes each of a baseline's results the result of its text, so that a document that has not changed is not
// paid for again until recheck_after has passed since it was checked.
func Seed(ctx context.Context, l *ledger.Ledger, data blob.Store, baseline *report.Baseline) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	seen := map[string]bool{}
	for key, document := range baseline.Documents {
		earlier := document.Results["silvertext"]
		if earlier.Hash == "" || earlier.CheckedAt.IsZero() || seen[earlier.Hash] {
			continue
		}
		seen[earlier.Hash] = true
		group.Go(func() error {
			err := l.Import(ctx, data, check.FirstChecker, earlier.Hash, earlier.Unplaced(), check.Stored{At: earlier.CheckedAt, PaidTwice: earlier.PaidTwice})
			if err != nil {
				return fmt.Errorf("reusing the baseline's result for %q: %w", key, err)
			}
			return nil
		})
	}
	return group.Wait()
}
