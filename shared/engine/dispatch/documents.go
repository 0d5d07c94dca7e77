package dispatch

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/checkers/silvertext"
	"tidegate/shared/config"
	"tidegate/shared/engine/contract"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/store/blob"
)

// A check that is still running is parked after an hour, and ends in error after a day.
const (
	longCheck    = time.Hour
	endlessCheck = 24 * time.Hour
)

// documents is the life of a check: start, poll, collect. Its slot is refilled the moment it ends, except that until
// a first result has fitted the contract, a check keeps its slot until its own has. So a wrong contract costs no more
// than in_flight checks.
type documents struct {
	*Loop
	client silvertext.Client
}

func (d documents) step(job check.Job, now time.Time) step {
	s := step{slot: true}
	switch start := job.Start; {
	case start.ID == "":
		s.request.Call, s.accept = d.client.Start(), d.acceptStart
		expired := start.Unsure && now.Sub(start.Sent) > d.Config.Silvertext.Contract.KeyLifetime.Duration
		s.charge = start.Charged.IsZero() || expired
	case !start.Finished:
		s.request.Call, s.accept = d.client.Status(start.ID), d.acceptStatus
	default:
		s.request.Call = d.client.Result(start.ID)
		s.accept = func(ctx context.Context, reply []byte, _ time.Time) (transition, error) {
			return d.acceptResult(ctx, reply, ledger.ReplyObject(job, s.request.Route))
		}
	}
	s.prepare = func(ctx context.Context, t *turn, r *check.Request) (bool, error) {
		if used, err := d.useKept(ctx, t, s); used || err != nil || !r.Start {
			return !used, err
		}
		return d.prepareStart(ctx, t, r, s.charge)
	}
	return s
}

// useKept reads a reply that did not fit before. If the contract has been corrected, it spares the request, which
// the vendor might no longer answer the same.
func (d documents) useKept(ctx context.Context, t *turn, s step) (bool, error) {
	if t.job.Start.Kept == "" {
		return false, nil
	}
	reply, err := blob.Read(ctx, d.Data, t.job.Start.Kept)
	var accepted transition
	if err == nil {
		accepted, err = s.accept(ctx, reply, t.now)
	}
	if mismatch := (*contract.Mismatch)(nil); errors.As(err, &mismatch) || errors.Is(err, blob.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	t.job.Start.Kept = ""
	t.gate.Succeeded(s.request.Call, false)
	return true, accepted(ctx, t)
}

func (d documents) prepareStart(ctx context.Context, t *turn, r *check.Request, charge bool) (bool, error) {
	job := t.job
	if !job.Start.Unsure && !job.HoldsSlot() && d.Only == "" {
		if wanted, err := d.wanted(ctx, t); !wanted || err != nil {
			return false, err
		}
	}
	text, err := blob.Read(ctx, d.Data, ledger.TextObject(job.ID))
	if errors.Is(err, blob.ErrNotFound) {
		return false, d.readAgain(ctx, t)
	} else if err != nil {
		return false, err
	}
	if body := string(d.Config.Silvertext.Contract.Start.Body); (!job.Start.Unsure || charge) && job.Start.Body != body {
		job.Start.Key, job.Start.Body = rand.Text(), body
	}
	r.IdempotencyKey = job.Start.Key
	if r.Body, err = contract.Body(contract.Expr(job.Start.Body), string(text), job.Document); err != nil {
		d.fail(t, "contract.start.body failed on this text: "+check.Line(err.Error(), 200))
	}
	return err == nil, nil
}

// wanted reports whether a document that is not excluded still points to the job. If none does, it forgets those that
// are excluded, a commit's worth at a time, and then drops the job.
func (d documents) wanted(ctx context.Context, t *turn) (bool, error) {
	const perCommit = 20
	var excluded []string
	for key, err := range d.Ledger.Referrers(ctx, t.job.ID) {
		if err != nil || d.Wants(key) {
			return true, err
		}
		if excluded = append(excluded, key); len(excluded) == perCommit {
			break
		}
	}
	if present := d.Env; d.Unattended && len(excluded) > 0 { // they may have come in under a newer configuration
		var err error
		if present.Config, err = config.Load(ctx, d.Data); err != nil || slices.ContainsFunc(excluded, present.Wants) {
			return true, err
		}
	}
	for _, key := range excluded {
		doc, err := t.tx.Document(ctx, key)
		if err != nil {
			return false, err
		}
		*doc = check.Document{}
	}
	if len(excluded) == 0 {
		d.Ledger.Unwant(t.job)
	}
	return false, nil
}

// readAgain deals with a text that has been deleted from under its job: the next scan extracts it again.
func (d documents) readAgain(ctx context.Context, t *turn) error {
	t.job.Fail("its stored text is missing; the next scan reads the document again", "", t.now)
	for key, err := range d.Ledger.Referrers(ctx, t.job.ID) {
		var doc *check.Document
		if err == nil {
			doc, err = t.tx.Document(ctx, key)
		}
		if err == nil {
			doc.Version = ""
		}
		return err
	}
	return nil
}

func (d documents) acceptStart(_ context.Context, reply []byte, _ time.Time) (transition, error) {
	id, err := d.Config.Silvertext.Contract.Start.Read(reply)
	return func(_ context.Context, t *turn) error {
		t.job.State, t.job.Due = check.Running, t.now.Add(t.gate.FirstPoll())
		t.job.Start.ID, t.job.Start.Accepted, t.job.Start.Unsure = id, t.now, false
		return nil
	}, err
}

func (d documents) acceptStatus(_ context.Context, reply []byte, sent time.Time) (transition, error) {
	state, err := d.Config.Silvertext.Contract.Status.Read(reply)
	return func(_ context.Context, t *turn) error {
		switch age := sent.Sub(t.job.Start.Accepted); {
		case state == check.Done:
			t.gate.Ended(t.job.ID, age)
			t.job.Start.Finished, t.job.Due = true, t.now
			if t.gate.Worked(d.client.Result("").Route) {
				t.gate.Vacate(t.job.ID, t.now)
			}
		case state == check.Errored:
			t.gate.Vacate(t.job.ID, t.now)
			t.job.Start = check.Start{}
			d.fail(t, "the vendor's check failed"+vendorMessage(reply))
		case age >= endlessCheck:
			d.fail(t, "the vendor's check was still running after a day")
		case age >= longCheck:
			d.park(t, "the vendor's check has been running for over an hour")
		}
		return nil
	}, err
}

func vendorMessage(reply []byte) string {
	if message := contract.Lookup(reply, "error.message || error"); message != "" {
		return ": " + check.Line(message, 300)
	}
	return ""
}

// acceptResult stores the reply as it came, so that a corrected contract applies to old results too.
func (d documents) acceptResult(ctx context.Context, reply []byte, object string) (transition, error) {
	if _, err := d.Config.Silvertext.Contract.Result.Read(reply); err != nil {
		return nil, err
	}
	return func(_ context.Context, t *turn) error {
		t.gate.Vacate(t.job.ID, t.now)
		t.job.Result = check.Stored{Object: object, At: t.now, PaidTwice: t.job.Start.PaidTwice}
		t.job.Finish(t.now)
		return nil
	}, blob.Write(ctx, d.Data, object, reply)
}
