package operate

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"tidegate/shared/app"
	"tidegate/shared/check"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/store/blob"
)

// Retried counts what has been taken up again.
type Retried struct {
	// Jobs are queued. Documents are read again by the next scan, or in a stack within a minute or two.
	Jobs, Documents int
}

// RetryAll takes up again every job of this source that ended in error, every document that was past a limit of time or
// memory, and every document whose stored results are lost.
func RetryAll(ctx context.Context, i app.Installation) (n Retried, _ error) {
	stored := map[string]bool{}
	for object, err := range i.Data.List(ctx, ledger.JobsFolder, "") {
		if err != nil && !errors.Is(err, blob.ErrNotFound) && !errors.Is(err, fs.ErrNotExist) {
			return n, err
		}
		stored[object.Key] = true
	}
	for doc, err := range i.Ledger.Documents(ctx, "") {
		again := false
		if err == nil {
			again, err = restore(ctx, i, doc, func(object string) bool { return stored[object] })
		}
		if err != nil {
			return n, err
		}
		if again {
			n.Documents++
		}
	}
	for job, err := range i.Ledger.Errors(ctx) {
		if err == nil {
			_, err = retryJob(ctx, i, job.ID, false)
		}
		if err != nil {
			return n, err
		}
		n.Jobs++
	}
	return n, nil
}

// Retry takes one document up again: its checks that ended in error or are parked, and its reading if it was
// unreadable or what came of that is lost. It says what will happen.
func Retry(ctx context.Context, i app.Installation, key string) (string, error) {
	doc, err := document(ctx, i, key)
	if err != nil {
		return "", err
	}
	doc.OverLimit = doc.OverLimit || doc.Refusal != "" || doc.Attempts > 0
	again, err := restore(ctx, i, doc, func(string) bool { return false })
	queued := false
	for _, link := range doc.Links {
		if err == nil && link.Job != "" && !link.Off {
			var job check.Job
			job, err = retryJob(ctx, i, link.Job, true)
			queued = queued || job.Active()
		}
	}
	switch {
	case again:
		return "will be read again by the next scan", err
	case queued:
		return "is queued", err
	}
	return "has its result, so there is nothing to retry", err
}

// restore has a document read again if that could end otherwise, or if anything that it points to is lost. A lost result
// is forgotten, so it is paid for again. listed spares a look at the objects that it knows to exist.
func restore(ctx context.Context, i app.Installation, doc check.Document, listed func(object string) bool) (again bool, _ error) {
	lost := func(object string) bool {
		if listed(object) {
			return false
		}
		_, err := i.Data.Stat(ctx, object)
		return errors.Is(err, blob.ErrNotFound)
	}
	again = doc.OverLimit || doc.Refusal == check.Fatal || doc.Inspection != "" && lost(ledger.InspectionObject(doc.Inspection))
	err := i.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		for _, link := range doc.Links {
			if link.Job == "" {
				continue
			}
			job, err := tx.Job(ctx, link.Job)
			if err != nil {
				return err
			}
			if job.State == check.Done && lost(job.Result.Object) {
				*job = check.Job{}
			}
			again = again || job.State == "" || job.State == check.Errored && lost(ledger.TextObject(job.ID))
		}
		if !again {
			return nil
		}
		record, err := tx.Document(ctx, doc.Key)
		if err == nil {
			record.Stamp, record.Attempted, record.Attempts = "", "", 0
			tx.RestartReview()
		}
		return err
	})
	return again, err
}

// retryJob takes up the vendor's check where there still is one, so it pays only for a check that has ended.
func retryJob(ctx context.Context, i app.Installation, id string, urgent bool) (result check.Job, _ error) {
	err := i.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		job, err := tx.Job(ctx, id)
		if err != nil {
			return err
		}
		switch job.State {
		case check.Errored:
			job.AllowReplacement()
			i.Ledger.Want(job, urgent, time.Now())
		case check.Parked:
			job.Due = time.Now()
		default:
		}
		result = *job
		return nil
	})
	return result, err
}
