// Package local is `tidegate run` without its terminal: the functions' intake and dispatch, in one process, until the
// work is done.
package local

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"tidegate/shared/check"
	"tidegate/shared/engine/dispatch"
	"tidegate/shared/engine/gate"
	"tidegate/shared/engine/intake"
	"tidegate/shared/engine/scan"
	"tidegate/shared/store/blob"
)

// Run is one run. Everything that it does is stored as it goes, so whatever ends it, the next carries on.
type Run struct {
	in      *intake.Intake
	loops   []*dispatch.Loop
	walking atomic.Bool
}

// New prepares a run of the services that in has on. in.Source is nil if there is no folder. maxChecks, if not nil,
// caps the checks that the run pays for.
func New(in *intake.Intake, maxChecks *int) *Run {
	r := &Run{in: in}
	if in.Services.Checks && in.Source != nil {
		loop := in.Loop(check.Silvertext)
		loop.MaxChecks = maxChecks
		r.loops = append(r.loops, loop)
	}
	if in.Services.Scores || in.Services.Retests {
		r.loops = append(r.loops, in.Loop(check.Silktide))
	}
	in.Queued = r.nudge
	return r
}

func (r *Run) nudge() {
	for _, loop := range r.loops {
		loop.Nudge()
	}
}

// Unfinished is what a run could not do.
type Unfinished struct {
	// Waits says why work is left in the queue.
	Waits []gate.Wait
	// Unreachable holds the errors of the files that could not be opened.
	Unreachable []error
}

// Do walks the folder while the vendors' loops work off what it finds.
func (r *Run) Do(ctx context.Context) (left Unfinished, err error) {
	if r.in.Services.Scores {
		if err := r.in.ContinueRound(ctx); err != nil {
			return left, err
		}
	}
	if err := r.forgetRemoved(ctx); err != nil && ctx.Err() == nil {
		return left, err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	walked := make(chan struct{})
	r.walking.Store(true)
	group.Go(func() error {
		defer func() {
			close(walked)
			r.walking.Store(false)
			r.nudge()
		}()
		if r.in.Source == nil {
			return nil
		}
		return Walk(groupCtx, r.in, func(err error) { left.Unreachable = append(left.Unreachable, err) })
	})
	var mu sync.Mutex
	for _, loop := range r.loops {
		group.Go(func() error {
			waits, err := loop.Drain(groupCtx, walked)
			mu.Lock()
			defer mu.Unlock()
			left.Waits = append(left.Waits, waits...)
			return err
		})
	}
	if err := group.Wait(); ctx.Err() == nil || !errors.Is(err, ctx.Err()) {
		return left, err
	}
	return left, nil
}

// Walk queues a folder's work. No event tells of a local change, so each one has its public URL retested.
func Walk(ctx context.Context, in *intake.Intake, unreachable func(error)) error {
	return scan.Walk{
		Intake: in, Unreachable: unreachable,
		Origin: func(blob.Object) intake.Origin { return intake.Origin{Retest: true} },
	}.Run(ctx, "")
}

// forgetRemoved drops the files that have gone since an earlier run queued them, so that none is sent.
func (r *Run) forgetRemoved(ctx context.Context) error {
	if r.in.Source == nil {
		return nil
	}
	for pair, err := range scan.Pairs(ctx, r.in, "") {
		if err == nil && pair.Object.Key == "" {
			err = r.in.Take(ctx, pair.Key, intake.Origin{})
		}
		if err != nil && !errors.As(err, new(intake.SourceError)) { // the walk reports those
			return err
		}
	}
	return nil
}

// Progress is how far a run has come.
type Progress struct {
	Done int
	dispatch.Backlog
	// Walking means that more work may yet be found.
	Walking bool
	// Wait is what the run is waiting for, if anything.
	Wait gate.Wait
}

// Progress measures the run. It is safe to call while Do runs.
func (r *Run) Progress(ctx context.Context) (Progress, error) {
	p := Progress{Walking: r.walking.Load()}
	var all dispatch.Outlook
	for _, loop := range r.loops {
		backlog, err := loop.Backlog(ctx)
		if err != nil {
			return p, err
		}
		p.Done += loop.Tally().Finished
		p.Queued += backlog.Queued
		p.InFlight += backlog.InFlight
		p.Left = max(p.Left, backlog.Left)
		if o := loop.Outlook(); o != nil && backlog.Queued+backlog.InFlight > 0 {
			all.Waits = slices.Concat(all.Waits, o.Waits)
		}
	}
	p.Wait = all.Why()
	return p, nil
}
