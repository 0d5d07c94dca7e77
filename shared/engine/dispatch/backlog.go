package dispatch

import (
	"context"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/gate"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/store/table"
)

// Look returns why work cannot go on at this moment. It returns the zero Wait if some can, or there is none.
// It changes nothing.
func (l *Loop) Look(ctx context.Context) (gate.Wait, error) {
	var o Outlook
	err := table.Retry(ctx, func() (err error) {
		o, err = l.pass(ctx, nil, nil)
		return err
	})
	if o.moved {
		return gate.Wait{}, err
	}
	return o.Why(), err
}

// Backlog is a vendor's unfinished work.
type Backlog struct {
	Queued, InFlight int
	Lanes            map[ledger.Lane]int
	// Left is about how long it will take, or 0 if there is no telling.
	Left time.Duration
}

// Backlog counts the vendor's queue. It reads all of it, so it is for people who ask, never for a schedule.
func (l *Loop) Backlog(ctx context.Context) (Backlog, error) {
	state, err := l.gate.Load(ctx)
	if err != nil {
		return Backlog{}, err
	}
	now := l.Clock.Now()
	b := Backlog{InFlight: state.InFlight(), Lanes: map[ledger.Lane]int{}}
	for e, err := range l.Ledger.Queue(ctx, l.gate.Vendor) {
		if err != nil {
			return Backlog{}, err
		}
		b.Queued++
		b.Lanes[e.Lane]++
		b.Left = max(b.Left, e.Due.Sub(now))
	}
	if l.gate.Vendor == check.Silvertext {
		forecast, _ := state.Forecast(b.Lanes[ledger.UploadLane], b.Lanes[ledger.ScanLane], now)
		b.Left = max(b.Left, forecast)
	}
	return b, nil
}
