// Package intake brings a document's record into line with its object: it extracts the text, stores it under its
// hash, and queues a job for it if that text has no result.
package intake

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"
	"unicode/utf8"

	"tidegate/shared/check"
	"tidegate/shared/engine/dispatch"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/extract"
	"tidegate/shared/store/blob"
	"tidegate/shared/store/table"
)

// Extract is (*extract.Extractor).Text.
type Extract func(ctx context.Context, key string, content io.Reader) (string, error)

// Intake takes in the documents of one source. It is not safe for concurrent use, but any number may run at once.
type Intake struct {
	dispatch.Env
	Services dispatch.Services
	Source   blob.Source
	Extract  Extract
	// Queued, if set, is called after work may have been queued.
	Queued func()

	batch batch
}

// Origin is how a key came to be looked at.
type Origin struct {
	Upload bool // its check goes ahead of scan work
	Retest bool // its public URL, if it has one, is to be retested
}

// SourceError is a failure to reach one object. It marks no document, and need not stop the others.
type SourceError struct{ error }

func (e SourceError) Unwrap() error { return e.error }

// Tracks reports whether a key is a document.
func (in *Intake) Tracks(key string) bool {
	return in.Wants(key) && !extract.Ignored(key)
}

// Describes reports whether a record is of this version of an object, which then need not be read.
func (in *Intake) Describes(doc check.Document, object blob.Object) bool {
	return doc.Version == object.Version && (doc.Refusal != check.Unchecked || !in.Services.Checks)
}

// Due reports whether a document's result may be old enough to be checked again.
func (in *Intake) Due(doc check.Document, now time.Time) bool {
	return in.Services.Checks && doc.Job != "" && in.Config.Documents.Stale(doc.Since, now)
}

// Take makes a key's record agree with its object as it is now, whatever event or listing named the key. It looks at
// the object again after each write, so of several that overlap, the last to write leaves the record right.
func (in *Intake) Take(ctx context.Context, key string, origin Origin) error {
	if len(key) > table.MaxSKBytes || !utf8.ValidString(key) {
		return SourceError{fmt.Errorf("%.200q: the path is not UTF-8, or is longer than %d bytes; rename it", key, table.MaxSKBytes)}
	}
	var latest reading
	for range 10 {
		doc, known, err := in.Ledger.Document(ctx, key)
		if err != nil {
			return err
		}
		object, exists, err := in.stat(ctx, key)
		// Others who were reading at the same time may have counted each other as deaths.
		disproved := doc.Refusal == check.Fatal && latest.object.Version == object.Version && latest.refusal != check.Fatal
		switch {
		case err != nil || !exists && !known:
			return err
		case !exists:
			err = in.forget(ctx, doc)
		case in.Describes(doc, object) && !disproved && latest.object.Version == object.Version && doc.Upload == origin.Upload:
			return nil
		case in.Describes(doc, object) && !disproved:
			return in.commit(ctx, doc, origin, nil)
		default:
			if latest.object.Version != object.Version {
				latest, err = in.read(ctx, doc, object)
			}
			if err == nil {
				if err = in.commit(ctx, doc, origin, &latest); err != nil {
					err = errors.Join(err, in.survived(ctx, doc, object, 0))
				}
			}
		}
		if err != nil && !errors.Is(err, blob.ErrNotFound) {
			return err
		}
	}
	return SourceError{fmt.Errorf("%s: it keeps changing as it is read", key)}
}

func (in *Intake) stat(ctx context.Context, key string) (_ blob.Object, exists bool, _ error) {
	if !in.Tracks(key) {
		return blob.Object{}, false, nil
	}
	object, err := in.Source.Stat(ctx, key)
	if err != nil && !errors.Is(err, blob.ErrNotFound) {
		return blob.Object{}, false, SourceError{err}
	}
	return object, err == nil, nil
}

// update changes a document's record, unless another version has been recorded since seen was read.
func (in *Intake) update(ctx context.Context, seen check.Document, change func(*ledger.Tx, *check.Document) error) error {
	return in.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		doc, err := tx.Document(ctx, seen.Key)
		if err != nil || doc.Version != seen.Version {
			return err
		}
		return change(tx, doc)
	})
}

func (in *Intake) forget(ctx context.Context, seen check.Document) error {
	return in.update(ctx, seen, func(_ *ledger.Tx, doc *check.Document) error {
		*doc = check.Document{}
		return nil
	})
}

// commit records a new reading, if there is one, and queues whatever the document needs, all in one commit.
func (in *Intake) commit(ctx context.Context, seen check.Document, origin Origin, r *reading) error {
	err := in.update(ctx, seen, func(tx *ledger.Tx, doc *check.Document) error {
		now := in.Clock.Now()
		if r != nil {
			next := check.Document{
				Key: doc.Key, Version: r.object.Version, Modified: r.object.Modified, Upload: origin.Upload,
				Job: r.job, Refusal: r.refusal, Reason: r.reason,
			}
			if doc.Version == next.Version {
				next.Retest = doc.Retest
			}
			*doc = next
		}
		doc.Upload = doc.Upload || origin.Upload
		if origin.Retest && doc.Retest == "" {
			if err := in.retest(ctx, tx, doc, now); err != nil {
				return err
			}
		}
		if doc.Job == "" || !in.Services.Checks {
			return nil
		}
		job, err := tx.Job(ctx, doc.Job)
		if err == nil {
			in.want(doc, job, origin, now)
		}
		return err
	})
	if err == nil && in.Queued != nil {
		in.Queued()
	}
	return err
}

// Needs reports whether a text's job must be queued for the text to have a result that is good at now.
func (in *Intake) Needs(job check.Job, now time.Time) bool {
	switch job.State {
	case check.Done:
		return in.Config.Documents.Stale(job.Result.At, now)
	case check.Errored:
		return job.Contract != in.Config.Silvertext.Wire()
	default:
		return true
	}
}

func (in *Intake) want(doc *check.Document, job *check.Job, origin Origin, now time.Time) {
	if !in.Needs(*job, now) {
		doc.Since = job.Ended
		return
	}
	if !job.Active() {
		job.Kind, job.Document = check.KindCheck, doc.Key
	}
	in.Ledger.Want(job, origin.Upload, now)
	doc.Since = job.Queued
}
