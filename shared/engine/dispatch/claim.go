package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/gate"
	"tidegate/shared/store/table"
)

// claim is the right to send one request, as a commit granted it.
type claim struct {
	step
	turn  *turn     // as committed
	job   check.Job // as committed
	key   string
	useBy time.Time

	wasUnsure bool // an earlier send of this start may have been accepted
	probe     bool // it was let through a halt
	trial     bool // it was let through to a crowded account
}

// try takes a job's next step as far as its claim. It returns the zero Wait if it has committed something.
func (l *Loop) try(ctx context.Context, t *turn, c candidate, launch func(*claim)) (_ gate.Wait, err error) {
	if t.job, err = t.tx.Job(ctx, c.job); err != nil {
		return gate.Wait{}, err
	}
	job := t.job
	switch t.now = l.Clock.Now(); {
	case c.holder && !job.HoldsSlot() && launch != nil:
		// Nearly always the slots have changed since they were read, and this conflicts. If not, it mends them.
		t.gate.Release(c.job)
		return gate.Wait{}, t.tx.Commit(ctx)
	case !job.Active() || c.holder != job.HoldsSlot() || !c.holder && job.Due.After(t.now.Add(time.Millisecond)):
		return gate.Wait{}, table.ErrConflict // another loop was quicker
	}

	s := l.work.step(*job, t.now)
	ask := gate.Ask{Call: s.request.Call, Job: job.ID, Slot: s.slot, Charge: s.charge, Upload: job.Upload, Manual: l.Only != ""}
	if wait, err := l.blocked(ctx, t, ask); wait.Blocks() || err != nil || launch == nil {
		return wait, err
	}
	if s.prepare != nil {
		if send, err := s.prepare(ctx, t, &s.request); err != nil {
			return gate.Wait{}, err
		} else if !send {
			return gate.Wait{}, l.commitAlone(ctx, t)
		}
	}
	key, err := l.Keys.Get(ctx, ask.Credential)
	if err != nil {
		return gate.Wait{}, err
	}
	if key.Value == "" {
		return gate.Wait{}, l.haltForKey(ctx, ask.Credential)
	}
	return l.take(ctx, &claim{step: s, turn: t, key: key.Value}, ask, launch)
}

func (l *Loop) blocked(ctx context.Context, t *turn, ask gate.Ask) (gate.Wait, error) {
	switch halts := t.gate.Halts(); {
	case ask.Charge && l.MaxChecks != nil && int(l.charged.Load()) >= *l.MaxChecks:
		return gate.Wait{Cause: gate.Spent, Reason: fmt.Sprintf("--max-checks %d is reached, so the rest waits for another run", *l.MaxChecks)}, nil
	case ask.Charge && t.job.Start.Kept != "" && len(halts) > 0:
		return halts[0], nil // its key has expired, so each probe could pay again
	}
	return t.gate.Blocked(ctx, ask, t.now)
}

// commitAlone commits a step that needed no request.
func (l *Loop) commitAlone(ctx context.Context, t *turn) error {
	if t.job.State != "" {
		t.job.Turn = newTurn()
	}
	err := t.tx.Commit(ctx)
	if err == nil {
		l.note(*t.job)
	}
	return err
}

func (l *Loop) haltForKey(ctx context.Context, c check.Credential) error {
	reason := fmt.Sprintf("there is work to do and no key: %s is not set", l.Keys.Where(c))
	l.Log.Error("halted", "reason", reason)
	return l.gate.Update(ctx, func(s *gate.State) error {
		s.SetHalt(c, gate.Halt{Reason: reason}, l.Clock.Now())
		return nil
	})
}

// take commits the request's permits together with the job's claim, so both happen or neither. A start is stored as
// perhaps accepted before it is sent: if this process dies, whoever finds the lease lapsed sends the same request.
func (l *Loop) take(ctx context.Context, c *claim, ask gate.Ask, launch func(*claim)) (gate.Wait, error) {
	t, job := c.turn, c.turn.job
	now := l.Clock.Now()
	c.useBy = now.Add(max(l.gate.Margin.Duration/4, 2*l.delay, time.Millisecond))
	c.wasUnsure, c.trial = job.Start.Unsure, ask.Paid && t.gate.IsTrial(now)
	_, c.probe = t.gate.Halt(ask.Credential)
	if wait, err := t.gate.Admit(ctx, ask, now, c.useBy); wait.Blocks() || err != nil {
		return gate.Wait{}, cmp.Or(err, table.ErrConflict) // the clock went back since the gate was asked
	}

	due := now.Add(l.lease())
	if ask.Poll {
		due = t.gate.Polled(job.ID, now)
	}
	rewritten := ask.Start || !job.HoldsSlot()
	if rewritten {
		job.Turn, job.Parked, job.Due = newTurn(), false, due
	} else {
		t.gate.Hold(job.ID, due)
	}
	if ask.Start {
		if !c.wasUnsure || ask.Charge {
			job.Start.Sent, job.Start.PaidTwice = now, job.Start.PaidTwice || c.wasUnsure
		}
		job.State, job.Start.Unsure = check.Starting, true
	}
	if ask.Charge {
		job.Start.Charged = now
	}

	if err := t.tx.Commit(ctx); err != nil {
		// The commit may have been applied all the same, and the job's turn tells. If it cannot be told, nothing is
		// sent and the lease recovers the job.
		if !rewritten {
			return gate.Wait{}, err
		}
		if stored, readErr := l.Ledger.Job(ctx, job.ID); readErr != nil || stored.Turn != job.Turn {
			return gate.Wait{}, err
		}
	}
	l.delay = min(max(l.Clock.Now().Sub(now), l.delay*3/4), l.gate.Settings.RequestTimeout.Duration/4)
	if ask.Charge {
		l.charged.Add(1)
	}
	c.job = *job
	launch(c)
	return gate.Wait{}, nil
}

func newTurn() string { return string(table.NewVersion()) }
