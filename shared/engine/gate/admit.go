package gate

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/config"
	"tidegate/shared/store/table"
)

// Every request rewrites its window, and DynamoDB bills a write by the kilobyte, so that record is kept under one.
const (
	requestRuns = 128
	startRuns   = 1000
)

// Ask is a request that wants to pass.
type Ask struct {
	check.Call
	Job    string
	Slot   bool // the job needs a slot, unless it holds one
	Charge bool // the start has not been taken from the budget yet
	Upload bool // it may use the reserve
	// Manual means that a person asked for this very request, which halts and an operator's pause do not stop.
	Manual bool
}

// Blocked returns the first reason why the request cannot be sent at now.
func (s *State) Blocked(ctx context.Context, a Ask, now time.Time) (Wait, error) {
	if w := cmp.Or(s.stopped(a, now), s.overBudget(a, now), s.noSlot(a), s.paused(a, now), s.noStart(a, now)); w.Blocks() {
		return w, nil
	}
	if err := s.loadWindow(ctx, a.Window); err != nil {
		return Wait{}, err
	}
	limit := s.gate.Requests.Count
	if a.Poll {
		limit -= min(2, limit/10) // a poll leaves room for the result and the start that may follow it
	}
	return waitUntil(now, s.requests.Value.Next(limit, s.gate.span(s.gate.Requests)), Limited,
		fmt.Sprintf("the limit of %d requests in %v", s.gate.Requests.Count, s.gate.Requests.Per)), nil
}

// Admit takes all that the request needs, or says why not and takes nothing. Its slot comes with the job's own change
// of state. The permits are good until useBy, once the state's writes are committed; none is ever given back.
func (s *State) Admit(ctx context.Context, a Ask, now, useBy time.Time) (Wait, error) {
	if w, err := s.Blocked(ctx, a, now); w.Blocks() || err != nil {
		return w, err
	}
	span := s.gate.span(s.gate.Requests)
	s.requests.Value.Take(now, useBy, span, requestRuns)
	s.requests.Expires = useBy.Add(span + 24*time.Hour)
	if a.Paid {
		s.starts.Value.Take(now, useBy.Add(s.gate.slack()), s.gate.span(s.gate.Starts), startRuns)
	}
	if a.Charge {
		s.budget.Value.charge(now)
	}
	s.admitted(a, now)
	return Wait{}, nil
}

// Pass waits for a request's permits and takes them, for a request that belongs to no job.
func (g *Gate) Pass(ctx context.Context, c check.Call) error {
	for {
		var wait Wait
		useBy := g.Clock.Now().Add(g.slack())
		err := g.Update(ctx, func(s *State) (err error) {
			wait, err = s.Admit(ctx, Ask{Call: c, Manual: true}, g.Clock.Now(), useBy)
			return err
		})
		if err != nil || !wait.Blocks() && g.Clock.Now().Before(useBy) {
			return err
		}
		select {
		case <-time.After(wait.Until.Sub(g.Clock.Now())):
		case <-ctx.Done():
			return fmt.Errorf("gave up waiting for %s", wait)
		}
	}
}

// Renew takes the request permit of a start again, after a stall has made it miss useBy, and reports whether the
// start may still be sent. The hourly permit is the scarce one, so it is logged with slack for this.
func (g *Gate) Renew(ctx context.Context, c check.Call, useBy time.Time) bool {
	ctx, cancel := context.WithTimeout(ctx, useBy.Add(g.slack()).Sub(g.Clock.Now()))
	defer cancel()
	paid := c.Paid
	c.Paid = false
	return paid && ctx.Err() == nil && g.Pass(ctx, c) == nil && ctx.Err() == nil
}

// slack is ample time for one commit.
func (g *Gate) slack() time.Duration { return g.Settings.RequestTimeout.Duration / 10 }

// span is how long a permit counts: the period, and the margin for clocks and for time on the wire.
func (g *Gate) span(r config.Rate) time.Duration { return r.Per.Duration + g.Margin.Duration }

func (s *State) loadWindow(ctx context.Context, name string) (err error) {
	key := table.Key{PK: s.gate.windowsPK(), SK: name}
	if s.requests == nil || s.requests.Key != key {
		s.requests, err = table.Read[Window](ctx, s.gate.Table, key)
	}
	return err
}

func (g *Gate) windowsPK() string { return "window#" + string(g.Vendor) }

func (s *State) noSlot(a Ask) Wait {
	if a.Slot && !s.Holds(a.Job) {
		return s.Full()
	}
	return Wait{}
}

func (s *State) noStart(a Ask, now time.Time) Wait {
	if !a.Paid {
		return Wait{}
	}
	g := s.gate
	limit := g.startsFor(a.Upload)
	reason := fmt.Sprintf("the limit of %d starts in %v", g.Starts.Count, g.Starts.Per)
	if limit < g.Starts.Count {
		reason += fmt.Sprintf(", of which scans may use %d", limit)
	}
	return waitUntil(now, s.starts.Value.Next(limit, g.span(g.Starts)), Limited, reason)
}

// startsFor returns how many starts of a window work may use: all for an upload, and for a scan all but the reserve.
func (g *Gate) startsFor(upload bool) int {
	if g.Reserves && !upload {
		return max(g.Starts.Count-g.UploadReserve, 1)
	}
	return g.Starts.Count
}

// Meter is how much of a limit is in use.
type Meter struct {
	Name  string `json:"name"`
	Used  int    `json:"used"`
	Limit int    `json:"limit"`
	Per   string `json:"per"`
}

// Meters returns the start window, if the vendor has one, and each request window that is in use.
func (s *State) Meters(ctx context.Context, now time.Time) ([]Meter, error) {
	g := s.gate
	meter := func(name string, w Window, r config.Rate) Meter {
		return Meter{name, w.Used(now, g.span(r)), r.Count, r.Per.String()}
	}
	meters := []Meter{}
	if g.Starts.Count > 0 {
		meters = append(meters, meter("starts", s.starts.Value, g.Starts))
	}
	for window, err := range table.Records[Window](ctx, g.Table, table.Range{PK: g.windowsPK(), Limit: 500}) {
		if err != nil {
			return nil, err
		}
		if m := meter(window.Key.SK, window.Value, g.Requests); m.Used > 0 || g.Starts.Count > 0 {
			meters = append(meters, m)
		}
	}
	return meters, nil
}
