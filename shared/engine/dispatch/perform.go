package dispatch

import (
	"context"
	"errors"
	"reflect"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/contract"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/store/blob"
)

// verdict is a request's outcome, once its reply has been read under the contract.
type verdict struct {
	check.Outcome
	accepted transition // if the answer is OK
	kept     string     // the stored reply, if it does not fit
}

// perform sends a claimed request and records what came of it. If that cannot be recorded, the job's lease lapses
// and the request is sent again.
func (l *Loop) perform(ctx context.Context, c *claim) {
	sent := l.Clock.Now()
	outcome := l.send(ctx, c)
	if ctx.Err() != nil {
		return
	}
	// A reply may have cost a credit, so it is worth a few tries.
	for try := 1; ; try++ {
		v, err := l.judge(ctx, c, outcome, sent)
		if err == nil {
			err = l.record(ctx, c, v)
		}
		if err == nil {
			return
		}
		if try == 3 || ctx.Err() != nil {
			l.Log.Error("a reply could not be recorded, and will be asked for again", "job", c.job.ID, "error", err)
			return
		}
		time.Sleep(l.gate.Settings.Retry.First.Duration)
	}
}

// send makes the request, unless the process has stalled for so long that its permits no longer cover it.
func (l *Loop) send(ctx context.Context, c *claim) check.Outcome {
	if l.Clock.Now().After(c.useBy) && !l.gate.Renew(ctx, c.request.Call, c.useBy) {
		return check.Outcome{Answer: check.Unsent}
	}
	outcome := l.provider.Send(ctx, c.request, c.key)
	if l.Trace != nil {
		l.Trace(c.request, outcome)
	}
	return outcome
}

func (l *Loop) judge(ctx context.Context, c *claim, o check.Outcome, sent time.Time) (v verdict, err error) {
	v.Outcome = o
	switch o.Answer {
	case check.OK:
		var mismatch *contract.Mismatch
		if v.accepted, err = c.accept(ctx, o.Body, sent); errors.As(err, &mismatch) {
			v.Answer, v.Reason, v.kept = check.Misfit, mismatch.Error(), ledger.ReplyObject(c.job, c.request.Route)
			err = blob.Write(ctx, l.Data, v.kept, o.Body)
		}
	case check.Unauthorized:
		// The key may have been replaced since it was read.
		if key, err := l.Keys.Reload(ctx, c.request.Credential); err == nil && key.Value != c.key {
			v.Answer = check.Unsent
		}
	default:
	}
	return v, err
}

// record commits a verdict: the job, its slot and the gate together. A second call finds that the job's turn has
// moved on, and does nothing.
func (l *Loop) record(ctx context.Context, c *claim, v verdict) error {
	// Most polls find a check still running. Trying the verdict on what the claim read shows that nothing need be
	// written, without reading again.
	if t := c.turn; c.request.Poll && t != nil {
		c.turn, t.now = nil, l.Clock.Now()
		if err := l.apply(ctx, t, c, v); err != nil {
			return err
		}
		if writes, err := t.tx.Writes(); err != nil || len(writes) == 0 {
			return err
		}
	}

	var settled *check.Job
	err := l.Ledger.Update(ctx, func(tx *ledger.Tx) (err error) {
		t := &turn{tx: tx}
		if t.job, err = tx.Job(ctx, c.job.ID); err != nil {
			return err
		}
		if t.gate, err = tx.Gate(ctx, l.gate); err != nil {
			return err
		}
		t.now, settled = l.Clock.Now(), t.job
		return l.apply(ctx, t, c, v)
	})
	if err == nil {
		l.count(c, v, *settled)
	}
	return err
}

// apply settles a verdict if the job is still as the claim left it. If it is not, only a pause still matters.
func (l *Loop) apply(ctx context.Context, t *turn, c *claim, v verdict) error {
	if t.job.Turn != c.job.Turn || !t.job.Active() {
		if v.Answer == check.Throttled {
			t.gate.Throttled(c.request.Call, v.Outcome, t.now)
		}
		return nil
	}
	before := *t.job
	err := l.settle(ctx, t, c, v)
	if !reflect.DeepEqual(before, *t.job) {
		t.job.Turn = newTurn()
	}
	return err
}

// count tallies and logs a verdict that has been recorded.
func (l *Loop) count(c *claim, v verdict, job check.Job) {
	if c.charge && c.unstarted(v) {
		l.charged.Add(-1)
	}
	switch v.Answer {
	case check.OK:
		if c.request.Start {
			l.started.Add(1)
		}
	case check.Throttled, check.Crowded:
		l.throttled.Add(1)
		l.Log.Info("the vendor asked us to wait", "route", c.request.Route, "reason", v.Reason)
	case check.Unsent:
	default:
		l.Log.Warn("a request failed", "route", c.request.Route, "job", job.ID, "reason", v.Reason)
	}
	l.note(job)
}

// note tallies and logs a job if it has ended.
func (l *Loop) note(job check.Job) {
	if job.State != check.Done && job.State != check.Errored {
		return
	}
	l.finished.Add(1)
	log := l.Log.With("job", job.ID)
	if job.Document != "" {
		log = log.With("document", job.Document)
	}
	if job.State == check.Errored {
		log.Warn("ended in error", "reason", job.Reason)
	} else {
		log.Info("done")
	}
}
