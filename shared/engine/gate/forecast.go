package gate

import (
	"time"

	"tidegate/shared/config/setting"
)

// Load is some checks that are waiting.
type Load struct {
	Uploads, Scans int
	// Characters is the length of their texts, as far as that is known.
	Characters int
}

// Forecast returns about how long it will take to finish the checks in flight and those of a load, going by the slots,
// the windows and the budgets. Until a check has ended it cannot allow for how long they take. ever is false if a
// budget lets none start.
func (s *State) Forecast(load Load, now time.Time) (left time.Duration, ever bool) {
	g := s.gate
	queued := load.Uploads + load.Scans
	if !g.Paid() {
		return max(g.drain(queued, g.Requests), g.drain(load.Characters, g.Characters)), true
	}
	return s.paidForecast(queued, load.Scans == 0, now)
}

// drain returns how long a rate takes to let n through, of which the first window's worth go at once.
func (g *Gate) drain(n int, r setting.Rate) time.Duration {
	if r.Count == 0 {
		return 0
	}
	return time.Duration(float64(g.span(r)) * float64(max(n-r.Count, 0)) / float64(r.Count))
}

// leastRequests is what a paid check takes at the least: a start, a poll and its result.
const leastRequests = 3

func (s *State) paidForecast(queued int, upload bool, now time.Time) (left time.Duration, ever bool) {
	g := s.gate
	daily, monthly := g.Share(g.Daily, upload), g.Share(g.Monthly, upload)
	if queued > 0 && (daily == 0 || monthly == 0) {
		return 0, false
	}
	typical, span, hourly := s.Typical(), g.span(g.Starts), g.startsFor(upload)
	// work is how long n checks take with no budget in the way, if used starts are already in the window.
	work := func(n, used int) time.Duration {
		steady := max(typical*time.Duration(n)/time.Duration(g.InFlight), g.drain(n*leastRequests, g.Requests))
		if windows := (n + used - 1) / hourly; n > 0 && windows > 0 {
			last := (n+used-1)%hourly + 1
			return max(steady, span*time.Duration(windows)+typical*time.Duration(last)/time.Duration(g.InFlight))
		}
		return steady
	}

	// Spend day by day, and see when the last day's share is done.
	at, spent, used := now, s.budget.Value, s.starts.Value.Used(now, span)
	for {
		spent = spent.at(at)
		share := min(queued, max(min(daily-spent.Today, monthly-spent.ThisMonth), 0))
		spent.ThisMonth += share
		end := at.Add(work(share, used))
		if queued -= share; queued == 0 {
			if at.Equal(now) && share+len(s.Holders()) == 0 {
				return 0, true
			}
			return end.Sub(now) + typical/2, true
		}
		if at, used = spent.Day.AddDate(0, 0, 1), 0; end.After(at) {
			at = end
		}
	}
}
