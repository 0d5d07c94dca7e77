package gate

import "time"

// Forecast returns about how long it will take to finish the checks in flight and to start and finish those that are
// queued, going by the slots, the start window and the budgets. Until a check has ended it cannot allow for how long
// they take. ever is false if a budget lets none start.
func (s *State) Forecast(uploads, scans int, now time.Time) (left time.Duration, ever bool) {
	g := s.gate
	queued, upload := uploads+scans, scans == 0
	daily, monthly := g.Share(g.Daily, upload), g.Share(g.Monthly, upload)
	if queued > 0 && (daily == 0 || monthly == 0) {
		return 0, false
	}
	typical, span, hourly := s.Typical(), g.span(g.Starts), g.startsFor(upload)
	// work is how long n checks take with no budget in the way, if used starts are already in the window.
	work := func(n, used int) time.Duration {
		bySlots := typical * time.Duration(n) / time.Duration(g.InFlight)
		if windows := (n + used - 1) / hourly; n > 0 && windows > 0 {
			last := (n+used-1)%hourly + 1
			return max(bySlots, span*time.Duration(windows)+typical*time.Duration(last)/time.Duration(g.InFlight))
		}
		return bySlots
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
