package publish

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"maps"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/config/setting"
	"tidegate/shared/report"
	"tidegate/shared/store/blob"
)

// documents is what one pass over all the documents has made.
type documents struct {
	index   *spool
	tally   *report.Tally
	digest  report.Digest
	uploads report.Uploads
	// busy means that a scan's work is pending, and unfinished that the pass left some of its own to the next.
	busy, unfinished bool
}

// updateDocuments writes the pages that need it and stores the new index. An index that is lost or damaged is
// made again from the table.
func (f *refresh) updateDocuments(ctx context.Context) (*documents, error) {
	// The index is read before the ledger, so that a result is never replaced by an older one.
	old, err := fetchIndex(ctx, f.data, f.ledger.Source)
	if err != nil {
		return nil, err
	}
	defer old.discard()
	docs, err := f.pass(ctx, old)
	if errors.Is(err, errDamaged) {
		f.notices = append(f.notices, "The record of previous results was damaged, so every result counts as a first check.")
		docs, err = f.pass(ctx, nil)
	}
	return docs, err
}

func (f *refresh) pass(ctx context.Context, old *spool) (*documents, error) {
	index, err := newSpool()
	if err != nil {
		return nil, err
	}
	docs := &documents{index: index, tally: report.NewTally()}
	err = writeIndex(index, func(add func(*row) error) error {
		return inOrder(ctx, f.merged(ctx, old), f.update, func(r *row, u updated) error {
			if r.gone {
				return nil
			}
			f.count(docs, r, u)
			return add(r)
		})
	})
	if err == nil {
		err = index.put(ctx, f.data, indexObject(f.ledger.Source))
	}
	if err != nil {
		index.discard()
		return nil, err
	}
	return docs, nil
}

// merged yields the rows of the old index and of new documents, marking those that have to be read from the ledger.
func (f *refresh) merged(ctx context.Context, old *spool) iter.Seq2[*row, error] {
	all := rows(old)
	if f.feed == nil || old == nil {
		all = merge(all, f.ledger.Documents(ctx, ""), func(r *row, record check.Document) {
			if r.gone = record.Key == ""; !r.gone {
				r.Record, r.listed, r.Stale = record, true, true
			}
		})
	}
	if f.feed == nil {
		return all
	}
	return merge(all, keysOnly(maps.Keys(f.feed.documents)), func(r *row, named check.Document) {
		r.Touched = r.Touched || named.Key != "" || f.feed.jobs[r.Record.Links[check.FirstChecker].Job] || f.feed.jobs[r.Record.Retest]
		// A record that holds nothing but attempts can go without a word in the feed.
		r.Stale = r.Stale || r.Touched || r.Record.Links[check.FirstChecker].Job == "" && r.Record.Refusal == ""
	})
}

// updated is what became of a row.
type updated struct {
	report.Document
	postponed bool
}

// update brings a row and its page up to date. Once time is short it only shows the row as it stands, and the row
// keeps the signs of what is left to do.
func (f *refresh) update(ctx context.Context, r *row) (updated, error) {
	late := !f.hurry.IsZero() && time.Now().After(f.hurry)
	if !late {
		if err := f.read(ctx, r); err != nil {
			return updated{}, err
		}
	}
	if r.gone {
		return updated{}, f.out.Delete(ctx, f.folder+report.PagePath(string(r.Key)))
	}
	d := r.document(f.rules(), f.baseline)
	var fingerprint string
	if f.feed != nil {
		fingerprint = setting.Fingerprint(d) + f.pageStyle
	}
	if late {
		return updated{d, r.Stale || r.Page != fingerprint || len(f.outdated(r)) > 0}, nil
	}

	// A row that was read again always gets its page, since a refresh that died may have written another.
	if r.Stale || r.Page != fingerprint {
		var page bytes.Buffer
		if err := report.WritePage(&page, d, f.simulated); err != nil {
			return updated{}, err
		}
		if err := blob.Write(ctx, f.out, f.folder+d.Page, page.Bytes()); err != nil {
			return updated{}, err
		}
	}
	r.settle(d.Status, f.batch)
	r.Page, r.Stale, r.Touched = fingerprint, false, false
	return updated{Document: d}, nil
}

// read reads what is out of date in a row, from the ledger and the stored replies.
func (f *refresh) read(ctx context.Context, r *row) error {
	if r.Stale {
		if err := r.readLedger(ctx, f.ledger); err != nil || r.gone {
			return err
		}
		r.advance(f.epoch)
	}
	for _, result := range f.outdated(r) {
		before := result.Value
		if err := result.read(ctx, f.data, f.config.Remotes()[0]); err != nil {
			return err
		}
		result.Contract = f.reading
		switch {
		case result == r.Current && before == nil:
			r.Mark.changing(f.epoch, r.Previous.value()) // it may be readable only now
		case result == r.Previous && before != nil && r.Mark.Before != nil && setting.Fingerprint(before) == setting.Fingerprint(r.Mark.Before):
			r.Mark.Before = result.Value // a corrected contract is no change in the document
		}
	}
	return nil
}

// outdated returns the row's results that have not been read under the present contract, or deserve another try.
func (f *refresh) outdated(r *row) []*result {
	var results []*result
	for _, result := range []*result{r.Previous, r.Current} {
		if result != nil && (result.Contract != f.reading || r.Stale && result == r.Current && result.Problem != "") {
			results = append(results, result)
		}
	}
	return results
}

// count adds a row to the summary and to the notifications that it belongs in.
func (f *refresh) count(docs *documents, r *row, u updated) {
	docs.tally.Add(u.Document)
	docs.busy = docs.busy || r.holdsUpScan(u.Status)
	docs.unfinished = docs.unfinished || u.postponed
	delete(f.strays, u.Page)
	if f.feed == nil {
		return
	}
	if r.Batch == f.batch {
		docs.uploads.Add(u.Document)
	}
	if r.Mark.Epoch != f.epoch {
		r.Mark = mark[check.Result]{}
	} else if current := r.Current.value(); current != nil {
		since := report.NewDocument(u.Key)
		f.rules().AssessDocument(&since, report.Outcome{Checker: "silvertext", Check: report.Check{Status: check.StatusChecked}, Current: current, Previous: r.Mark.Before})
		docs.digest.AddDocument(since)
	}
}
