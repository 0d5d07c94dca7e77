package publish

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"path"

	"tidegate/shared/report"
	"tidegate/shared/store/blob"
)

// Purge erases what the reports hold of a document's past: its results in the index, and its lines in every snapshot.
// The latest report has it only as the ledger does, if at all. It can be repeated. Unlike Handle it lists and reads reports/,
// and it fails while the function is at work.
func (h Handler) Purge(ctx context.Context, key string) error {
	f, err := h.newRefresh(ctx)
	if err != nil {
		return err
	}
	f.purge = []string{key}
	leased, cancel := context.WithTimeout(ctx, longestRun)
	defer cancel()
	err = h.withLease(leased, f, func(held *lease) error { return h.purgeLatest(leased, f, held) })
	if errors.Is(err, errLeaseHeld) {
		return fmt.Errorf("%w: try again in a few minutes", err)
	} else if err != nil {
		return err
	}

	for scan, err := range h.snapshots(ctx) {
		if err == nil {
			err = h.purgeSnapshot(ctx, scan, key)
		}
		if err != nil {
			return fmt.Errorf("purging the snapshots: %w", err)
		}
	}
	return nil
}

// purgeLatest is a refresh that leaves the feed and the messages to the function.
func (h Handler) purgeLatest(ctx context.Context, f *refresh, held *lease) error {
	if err := f.resume(ctx, held); err != nil {
		return err
	}
	e, err := f.prepare(ctx)
	if err != nil {
		return err
	}
	defer e.index.discard()
	if err := h.writeLatest(ctx, f, e, held, false); err != nil {
		return err
	}
	held.Settings, held.Attempt, held.Unfinished = held.Attempt, "", true
	return held.save(ctx)
}

// snapshots yields the ids of the scans that have a snapshot. An id begins with its year.
func (h Handler) snapshots(ctx context.Context) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for object, err := range h.Data.List(ctx, ReportsFolder+"2", "") {
			folder, name := path.Split(object.Key)
			if (err != nil || name == report.JSONFile) && !yield(path.Base(folder), err) {
				return
			}
		}
	}
}

// purgeSnapshot writes a snapshot again from its own JSON, if that has the document.
func (h Handler) purgeSnapshot(ctx context.Context, scan, key string) error {
	file, err := fetch(ctx, h.Data, ReportsFolder+scan+"/"+report.JSONFile)
	if errors.Is(err, blob.ErrNotFound) { // it has just expired
		return nil
	} else if err != nil {
		return err
	}
	defer file.discard()

	page, found := report.PagePath(key), false
	var old report.Summary
	others := func(yield func(report.Document, error) bool) {
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			yield(report.Document{}, err)
			return
		}
		for d, err := range report.ReadJSON(file, &old) {
			d.Page = report.PagesFolder + path.Base(d.Page)
			found = found || d.Page == page
			if d.Page != page && !yield(d, err) {
				return
			}
		}
	}
	tally := report.NewTally()
	for d, err := range others {
		if err != nil {
			return fmt.Errorf("reading the snapshot of scan %s: %w", scan, err)
		}
		tally.Add(d)
	}
	if !found {
		return nil
	}
	return h.writeSnapshot(ctx, tally.Revise(old), others)
}
