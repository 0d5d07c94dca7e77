package operate

import (
	"context"
	"fmt"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/dispatch"
	"tidegate/shared/engine/gate"
	"tidegate/shared/engine/ledger"
)

// Pause stops a vendor from taking new work. What is in flight is still collected.
func Pause(ctx context.Context, env dispatch.Env, v check.Vendor) error {
	return env.Gate(v).Update(ctx, func(s *gate.State) error { s.Pause(); return nil })
}

// Resume lifts a vendor's pause and its halts.
func Resume(ctx context.Context, env dispatch.Env, v check.Vendor) error {
	return env.Gate(v).Update(ctx, func(s *gate.State) error { s.Resume(); return nil })
}

// RetryAll queues again every job that ended in error, and returns how many there were.
func RetryAll(ctx context.Context, env dispatch.Env) (n int, _ error) {
	for e, err := range env.Ledger.Errors(ctx) {
		if err == nil {
			_, err = retryJob(ctx, env, e.Job, false)
		}
		if err != nil {
			return n, err
		}
		n++
	}
	return n, nil
}

// Retry takes one document up again: its check if that ended in error or is parked, or its reading if it was
// unreadable. It says what will happen.
func Retry(ctx context.Context, env dispatch.Env, key string) (string, error) {
	doc, err := document(ctx, env, key)
	if err != nil {
		return "", err
	}
	if doc.Job == "" {
		return "will be read again by the next scan", env.Ledger.Update(ctx, func(tx *ledger.Tx) error {
			doc, err := tx.Document(ctx, key)
			if err == nil && doc.Job == "" {
				doc.Version, doc.Attempted, doc.Attempts = "", "", 0
			}
			return err
		})
	}
	job, err := retryJob(ctx, env, doc.Job, true)
	if job.State == check.Done {
		return "has its result, so there is nothing to retry", err
	}
	return "is queued", err
}

// retryJob takes up the vendor's check where there still is one, so it pays only for a check that has ended.
func retryJob(ctx context.Context, env dispatch.Env, id string, urgent bool) (result check.Job, _ error) {
	err := env.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		job, err := tx.Job(ctx, id)
		if err != nil {
			return err
		}
		switch {
		case job.State == check.Errored:
			job.ForgetLost()
			env.Ledger.Want(job, urgent, time.Now())
		case job.Parked:
			job.Due = time.Now()
		}
		result = *job
		return nil
	})
	return result, err
}

// Abandon ends a job in error and frees its slot. name is a document's key, or a job's id as status shows it.
// The job keeps its key and id, so a retry does not pay again.
func Abandon(ctx context.Context, env dispatch.Env, name string) error {
	job, err := env.Ledger.Job(ctx, name)
	if err == nil && job.State == "" {
		var doc check.Document
		if doc, err = document(ctx, env, name); err == nil {
			job, err = env.Ledger.Job(ctx, doc.Job)
		}
	}
	if err != nil {
		return err
	}
	if !job.Active() {
		return fmt.Errorf("%s has no work under way to abandon", name)
	}
	g := env.Gate(job.Vendor())
	return env.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		job, err := tx.Job(ctx, job.ID)
		if err != nil || !job.Active() {
			return err
		}
		job.Fail("abandoned by an operator", g.Wire, time.Now())
		_, err = tx.Gate(ctx, g)
		return err
	})
}
