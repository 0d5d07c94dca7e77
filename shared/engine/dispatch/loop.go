// Package dispatch is the loop that takes jobs through the gate to a vendor: it starts, polls and finishes them.
// Any number of loops may run at once, in any processes, and any may die at any moment: all that they know is in
// the ledger and the gate.
package dispatch

import (
	"context"
	"sync/atomic"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/checkers/silvertext"
	"tidegate/shared/engine/gate"
	"tidegate/shared/engine/metrics"
	"tidegate/shared/silktide"
	"tidegate/shared/store/table"
)

// Loop drives one vendor's jobs. Set its options, then call one of Tick, Kick and Drain.
type Loop struct {
	// MaxChecks, if not nil, caps the checks that this loop pays for.
	MaxChecks *int
	// Only, if set, is the one job that the loop drives. A person has asked for it, so no halt or pause stops it.
	Only string
	// Trace, if set, sees every outcome before it is read.
	Trace func(check.Request, check.Outcome)

	Env
	gate     *gate.Gate
	provider check.Provider
	work     work

	nudge chan struct{}
	// delay is how long recent claims took from their permit to their send.
	delay                                 time.Duration
	charged, started, finished, throttled atomic.Int64
	outlook                               atomic.Pointer[Outlook]
}

// Loop returns a new loop for a vendor.
func (e Env) Loop(v check.Vendor) *Loop {
	e.Log = e.Log.With("vendor", v)
	l := &Loop{Env: e, gate: e.Gate(v), nudge: make(chan struct{}, 1)}
	if v == check.Silvertext {
		client := silvertext.New(e.Transport, e.Config.Silvertext)
		l.provider, l.work = client, documents{l, client}
	} else {
		client := silktide.New(e.Transport, e.Config.Silktide)
		l.provider, l.work = client, websites{l, client}
	}
	return l
}

// Nudge tells a running loop that there may be new work.
func (l *Loop) Nudge() {
	select {
	case l.nudge <- struct{}{}:
	default:
	}
}

// Outlook is what a pass over the slots and the queue found.
type Outlook struct {
	At time.Time
	// Waits says why each job that was looked at cannot go on yet.
	Waits []gate.Wait
	// Busy counts this loop's requests that are under way.
	Busy int

	holders []gate.Holder
	health  Health
	loop    string // the newest Tick
	// moved means that the pass changed something, and stopped there.
	moved bool
}

// Outlook returns what the latest full pass found, or nil before the first. It is safe to call while the loop runs.
func (l *Loop) Outlook() *Outlook { return l.outlook.Load() }

// Tally counts what a loop has done.
type Tally struct{ Started, Finished, Throttled int }

// AddTo adds the counts to an invocation's metrics.
func (t Tally) AddTo(set metrics.Set) {
	set[metrics.Started] += t.Started
	set[metrics.Finished] += t.Finished
	set[metrics.Throttled] += t.Throttled
}

// Tally returns the counts so far. It is safe to call while the loop runs.
func (l *Loop) Tally() Tally {
	return Tally{int(l.started.Load()), int(l.finished.Load()), int(l.throttled.Load())}
}

// run makes passes until stay says no, or no request would have time to end. Each pass claims at most one job, whose
// request then goes on beside the loop; run returns once those have all been settled.
func (l *Loop) run(ctx context.Context, stay func(Outlook) bool) error {
	const mostFailures = 5
	settings := l.gate.Settings
	requests, cancel := lingering(ctx, min(settings.RequestTimeout.Duration, 2*time.Second))
	defer cancel()
	busy, done := map[string]bool{}, make(chan string)
	defer func() {
		for range len(busy) {
			<-done
		}
	}()

	for failures := 0; ctx.Err() == nil && l.hasTime(ctx); {
		var outlook Outlook
		err := table.Retry(ctx, func() (err error) {
			outlook, err = l.pass(ctx, busy, func(c *claim) {
				busy[c.job.ID] = true
				go func() {
					l.perform(requests, c)
					done <- c.job.ID
				}()
			})
			return err
		})
		// Other processes add work and free slots, so no sleep is long.
		sleep := min(settings.PollEvery.Duration, 3*settings.Retry.First.Duration)
		switch outlook.Busy = len(busy); {
		case err != nil && ctx.Err() == nil:
			if failures++; failures == mostFailures {
				return err
			}
			l.Log.Warn("storage failed; trying again", "error", err)
			sleep = settings.Retry.First.Duration
		case err != nil || !stay(outlook):
			return nil
		case outlook.moved:
			failures, sleep = 0, 0
		default:
			failures = 0
			l.outlook.Store(&outlook)
			if next, ok := outlook.next(func(w gate.Wait) bool { return !w.Final() }); ok {
				sleep = min(sleep, next.Sub(l.Clock.Now()))
			}
		}
		l.rest(ctx, sleep, busy, done)
	}
	return nil
}

// rest waits for the time to pass or for something to happen, and takes note of every request that has ended.
func (l *Loop) rest(ctx context.Context, sleep time.Duration, busy map[string]bool, done <-chan string) {
	if sleep > 0 {
		select {
		case job := <-done:
			delete(busy, job)
		case <-time.After(sleep):
		case <-l.nudge:
		case <-ctx.Done():
		}
	}
	for {
		select {
		case job := <-done:
			delete(busy, job)
		default:
			return
		}
	}
}

// hasTime reports whether a request that began now could end, and be settled, before the invocation does.
func (l *Loop) hasTime(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return !ok || time.Until(deadline) > l.gate.Settings.RequestTimeout.Duration*5/4
}

// lingering returns a context that ends a little after ctx, so that on Ctrl-C a reply on its way is still recorded.
func lingering(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return later, func() { stop(); cancel() }
}

// next returns the earliest time at which one of the chosen waits ends.
func (o Outlook) next(chosen func(gate.Wait) bool) (next time.Time, ok bool) {
	for _, w := range o.Waits {
		if chosen(w) && !w.Until.IsZero() && (!ok || w.Until.Before(next)) {
			next, ok = w.Until, true
		}
	}
	return next, ok
}
