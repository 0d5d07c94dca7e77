package intake

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/ledger"
)

// batchSize is how many documents' URLs go in one request. The vendor documents no cap.
const batchSize = 50

// batch names a job that sends public URLs: the nth of those that fall due at one time.
type batch struct {
	due time.Time
	n   int
}

// retest adds a document that is public to a batch that leaves after cdn_delay. Due times are rounded up to a quarter
// of that delay, so that uploads which come together leave together, whichever invocations took them in.
func (in *Intake) retest(ctx context.Context, tx *ledger.Tx, doc *check.Document, now time.Time) error {
	if !in.Services.Retests || len(in.Config.Silktide.Places(doc.Key)) == 0 {
		return nil
	}
	delay := in.Config.Silktide.CDNDelay.Duration
	gather := max(delay/4, 100*time.Millisecond)
	if due := now.Add(delay + gather).Truncate(gather); !due.Equal(in.batch.due) {
		in.batch = batch{due: due}
	}
	for ; ; in.batch.n++ {
		job, err := tx.Job(ctx, fmt.Sprintf("retest-%d-%d", in.batch.due.UnixMilli(), in.batch.n))
		if err != nil {
			return err
		}
		if job.State == "" {
			job.Kind = check.KindRetest
			job.Ask(in.batch.due)
		}
		if job.State == check.Queued && job.Turn == "" && len(job.Keys) < batchSize { // it has never been sent
			job.Keys, doc.Retest = append(slices.Clone(job.Keys), doc.Key), job.ID
			return nil
		}
	}
}
