package dispatch

import (
	"context"
	"reflect"
	"slices"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/contract"
	"tidegate/shared/engine/ledger"
)

const notListed = "the website is not among those that Silktide lists for this key; check its id in tidegate.yaml"

// listing is the websites of one list reply, by id.
type listing map[int]contract.Listed

func (l listing) anyTested() bool {
	for _, site := range l {
		if site.TestedAt != "" {
			return true
		}
	}
	return false
}

// survey begins a round, and then polls every website's test with one list request for as long as any is left.
func (w websites) survey(job check.Job) step {
	c := w.Config.Silktide
	next := func(ctx context.Context, t *turn) error {
		t.job.Spawned = job.Round
		tests, err := w.testsLeft(ctx, t)
		switch {
		case t.job.Round != job.Round: // a new round was asked for meanwhile
			t.job.Due = t.now
		case tests:
			t.job.Due = t.now.Add(c.PollEvery.Duration)
		default:
			t.job.Finish(t.now)
		}
		return err
	}
	return step{
		request: w.client.List(),
		// Websites that are named and not retested need no list, and so none of the routes that are assumed.
		prepare: func(ctx context.Context, t *turn, _ *check.Request) (bool, error) {
			if tests, err := w.testsLeft(ctx, t); err != nil || tests || len(c.Websites) == 0 || c.RetestsAny() {
				return true, err
			}
			if err := w.spawn(ctx, job, nil); err != nil {
				return false, err
			}
			return false, next(ctx, t)
		},
		accept: func(ctx context.Context, reply []byte, sent time.Time) (transition, error) {
			all, err := c.Contract.List.Read(reply, c.RetestsAny())
			if err != nil {
				return nil, err
			}
			list := make(listing, len(all))
			for _, site := range all {
				list[site.ID] = site
			}
			// Tests are judged first: one that has ended belongs to the round before.
			if err := w.judgeTests(ctx, list, reply, sent); err != nil {
				return nil, err
			}
			return next, w.spawn(ctx, job, list)
		},
	}
}

// testsLeft reports whether any test is queued or in flight. It pins the slots, so that a commit which relies on the
// answer fails if a test moved between the two while they were being read.
func (w websites) testsLeft(ctx context.Context, t *turn) (bool, error) {
	if len(t.gate.Holders()) > 0 {
		return true, nil
	}
	t.gate.PinSlots()
	heads, err := w.Ledger.Heads(ctx, check.Silktide, func(string) bool { return false })
	return slices.ContainsFunc(heads, func(e ledger.Entry) bool { return e.Lane == ledger.TestLane }), err
}

func (w websites) judgeTests(ctx context.Context, list listing, reply []byte, sent time.Time) error {
	state, err := w.gate.Load(ctx)
	if err != nil {
		return err
	}
	for _, h := range state.Holders() {
		var judged *check.Job
		err := w.Ledger.Update(ctx, func(tx *ledger.Tx) error {
			job, err := tx.Job(ctx, h.Job)
			if err != nil || !w.listCanTell(*job, sent) {
				return err
			}
			before := *job
			if err := w.judgeTest(ctx, job, list, reply); err != nil || reflect.DeepEqual(before, *job) {
				return err
			}
			job.Turn, judged = newTurn(), job
			_, err = tx.Gate(ctx, w.gate)
			return err
		})
		if err != nil {
			return err
		}
		if judged != nil {
			w.note(*judged)
		}
	}
	return nil
}

// listCanTell reports whether a list that was asked for at the given time is later than the job's start.
func (w websites) listCanTell(job check.Job, sent time.Time) bool {
	if job.State == check.Running {
		return !sent.Before(job.Start.Accepted)
	}
	return job.HoldsSlot() && job.Start.Unsure && !sent.Before(job.Start.Sent.Add(w.lease()))
}

func (w websites) judgeTest(ctx context.Context, job *check.Job, list listing, reply []byte) error {
	now := w.Clock.Now()
	switch site, listed := list[job.Section.Website]; {
	case !listed:
		job.Fail(notListed, w.gate.Wire, now)
	case !site.Testing && site.TestedAt != job.TestedAt:
		for _, s := range w.sections(site.ID) {
			if err := w.Ledger.Update(ctx, func(tx *ledger.Tx) error { return w.askScores(ctx, tx, s, job.Round) }); err != nil {
				return err
			}
		}
		job.Finish(now)
	case job.State == check.Starting && site.Testing:
		testing(job, now)
	case job.State == check.Starting: // the start never arrived
		job.Start.Unsure, job.Due = false, now
	case site.TestedAt == "" && site.Testing:
		job.Start.Seen = true
	case job.Start.Seen && !list.anyTested():
		return w.Config.Silktide.Contract.List.NoTestedAt(reply)
	}
	return nil
}
