package dispatch

import (
	"context"
	"slices"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/gate"
	"tidegate/shared/store/table"
)

const (
	// tickLife bridges the longest gap between two ticks of a minute schedule, which is 119 s.
	tickLife = 125 * time.Second
	// Patience is how long Drain goes on with no progress and no limit to wait for.
	Patience = 10 * time.Minute
)

// Health is how a vendor stood at the end of a Tick.
type Health struct {
	InFlight int
	Halted   bool
	// Stalled means that work was waiting, with no progress and no limit to explain it.
	Stalled bool
}

// Tick is a scheduled invocation. It stays while something falls due soon, and leaves when a newer Tick has taken
// over.
func (l *Loop) Tick(ctx context.Context) (health Health, err error) {
	end := l.Clock.Now().Add(tickLife)
	soon := func(w gate.Wait) bool { return !w.Final() && w.Until.Before(end) }
	if l.gate.Vendor == check.Silktide {
		// Its tests take minutes, so they are left to later ticks; a full window or a retry is worth staying for.
		soon = func(w gate.Wait) bool {
			return (w.Cause == gate.Limited || w.Cause == gate.Failing) && w.Until.Sub(l.Clock.Now()) <= l.gate.Settings.Retry.Max.Duration
		}
	}
	var name string
	var waiting, explained bool
	err = l.run(ctx, func(o Outlook) bool {
		waiting, explained = waiting || o.waiting(), explained || o.explained()
		health = o.health
		_, due := o.next(soon)
		if !o.At.Before(end) || name != "" && o.loop != name || !due && !o.moved && o.Busy == 0 {
			return false
		}
		if name == "" {
			mine := string(table.NewVersion())
			// Should this fail, two loops overlap until the next pass tries again, which does no harm.
			if l.gate.Update(ctx, func(s *gate.State) error { s.SetLoop(mine); return nil }) == nil {
				name = mine
			}
		}
		return true
	})
	health.Stalled = waiting && !explained && l.progress() == 0
	return health, err
}

// Kick sends whatever is due and allowed at this moment, and leaves all waiting to Tick.
func (l *Loop) Kick(ctx context.Context) error {
	return l.run(ctx, func(o Outlook) bool { return o.moved })
}

// Drain works until fed is closed and this source has no work left, or none that waiting would help. If it leaves
// work behind, it says why.
func (l *Loop) Drain(ctx context.Context, fed <-chan struct{}) (left []gate.Wait, err error) {
	var complete bool // no more work will come than the coming pass can see
	progress, moving := l.progress(), l.Clock.Now()
	err = l.run(ctx, func(o Outlook) bool {
		if !complete {
			select {
			case <-fed:
				complete = true
				l.Nudge()
			default:
			}
			moving = o.At
			return true
		}
		if l.progress() != progress || o.explained() {
			progress, moving = l.progress(), o.At
		}
		if o.moved || o.Busy > 0 {
			return true
		}
		// A failure here is met again by the next pass, which counts it.
		if owed, err := l.owed(ctx, o.holders); err == nil && !owed {
			return false
		}
		switch {
		case len(o.Waits) > 0 && !o.waiting():
			left = o.Waits
		case o.At.Sub(moving) >= Patience:
			left = []gate.Wait{o.Why()}
			left[0].Until = time.Time{}
			left[0].Reason += "; the run has stopped after ten minutes with no progress"
		}
		return left == nil
	})
	return slices.Compact(left), err
}

// owed reports whether any job is left that this source wants. The slots are read on both sides of the queue, so a
// job that another process moves between them meanwhile is still seen.
func (l *Loop) owed(ctx context.Context, before []gate.Holder) (bool, error) {
	heads, err := l.Ledger.Heads(ctx, l.gate.Vendor, l.foreign)
	if err != nil || len(heads) > 0 {
		return true, err
	}
	after, err := l.gate.Load(ctx)
	if err != nil {
		return true, err
	}
	for _, h := range slices.Concat(before, after.Holders()) {
		job, err := l.Ledger.Job(ctx, h.Job)
		if err != nil || job.Active() && !l.foreign(job.ID) && (job.Kind != check.KindCheck || slices.Contains(job.Sources, l.Ledger.Source)) {
			return true, err
		}
	}
	return false, nil
}

func (l *Loop) progress() int64 { return l.started.Load() + l.finished.Load() }

// waiting reports whether there is work that time alone could move on.
func (o Outlook) waiting() bool {
	return slices.ContainsFunc(o.Waits, func(w gate.Wait) bool { return !w.Final() })
}

// explained reports whether there is a good reason for making no progress.
func (o Outlook) explained() bool {
	return slices.ContainsFunc(o.Waits, func(w gate.Wait) bool { return w.Cause == gate.Limited || w.Cause == gate.Scheduled })
}

// Why returns the wait that a person would most want to hear of, or the zero Wait if there is none.
func (o Outlook) Why() gate.Wait {
	for _, cause := range []gate.Cause{gate.Halted, gate.Paused, gate.Spent, gate.Limited, gate.Failing, gate.Scheduled, gate.Working} {
		if i := slices.IndexFunc(o.Waits, func(w gate.Wait) bool { return w.Cause == cause }); i >= 0 {
			return o.Waits[i]
		}
	}
	return gate.Wait{}
}
