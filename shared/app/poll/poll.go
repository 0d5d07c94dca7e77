// Package poll is the poll function: it drives what is in flight, and refills a slot the moment it frees.
package poll

import (
	"context"
	"errors"
	"sync"

	"tidegate/shared/check"
	"tidegate/shared/config"
	"tidegate/shared/engine/dispatch"
	"tidegate/shared/engine/metrics"
)

// Handler serves the minute schedule. Its Env's Config is read anew for each invocation.
type Handler struct{ dispatch.Env }

// Handle runs each vendor's loop, side by side, so that neither can hold the other up.
func (h Handler) Handle(ctx context.Context) (err error) {
	set := metrics.Set{}
	defer func() {
		set.Note(err)
		set.Emit(ctx, h.Log)
	}()
	if h.Config, err = config.Load(ctx, h.Data); err != nil {
		return err
	}

	var loops sync.WaitGroup
	var mu sync.Mutex
	set.Flag(metrics.Halted, false)
	set.Flag(metrics.Stalled, false)
	for _, v := range check.Vendors {
		if !h.Gate(v).Settings.Enabled {
			continue
		}
		loops.Go(func() {
			loop := h.Loop(v)
			health, loopErr := loop.Tick(ctx)
			mu.Lock()
			defer mu.Unlock()
			err = errors.Join(err, loopErr)
			loop.Tally().AddTo(set)
			set[metrics.InFlight] += health.InFlight
			set.Flag(metrics.Halted, health.Halted)
			set.Flag(metrics.Stalled, health.Stalled || loopErr != nil)
		})
	}
	loops.Wait()
	return err
}
