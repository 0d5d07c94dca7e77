package gate

import (
	"time"

	"tidegate/shared/check"
)

// crowd is the state after a 409: someone else holds slots on the account. A trial is a start that finds out whether
// they still do.
type crowd struct {
	// Trial is when the next may go.
	Trial time.Time `json:"trial"`
	// Freed counts our own finishes, each of which admits one start before then.
	Freed int `json:"freed,omitempty"`
}

func (g *Gate) crowdPause() time.Duration { return 20 * g.PollEvery.Duration }

// Crowded stores a 409.
func (s *State) Crowded(now time.Time) {
	c := &s.health.Value.Crowd
	c.Trial = check.Later(c.Trial, now.Add(s.gate.crowdPause()))
}

// crowded reports whether a 409 is recent enough to matter.
func (s *State) crowded(now time.Time) bool {
	return now.Before(s.health.Value.Crowd.Trial.Add(s.gate.crowdPause()))
}

// Vacate notes that the vendor has ended a holder's check, which makes room for one more however crowded the account
// is. Doing it twice makes room for one.
func (s *State) Vacate(job string, now time.Time) {
	h := s.holder(job)
	if h == nil || h.Vacated {
		return
	}
	h.Vacated = true
	if c := &s.health.Value.Crowd; s.crowded(now) {
		c.Freed = min(c.Freed+1, s.gate.InFlight)
	}
}

// IsTrial reports whether a paid start admitted at now would be a trial.
func (s *State) IsTrial(now time.Time) bool { return s.crowded(now) && s.health.Value.Crowd.Freed == 0 }

// TrialPassed lets the next trial go at once, and forgets the 409 when every slot is ours again.
func (s *State) TrialPassed(now time.Time) {
	s.health.Value.Crowd.Trial = now
	if s.Full().Blocks() {
		s.health.Value.Crowd = crowd{}
	}
}

func (s *State) noTrial(a Ask, now time.Time) Wait {
	if !a.Paid || !s.IsTrial(now) {
		return Wait{}
	}
	return waitUntil(now, s.health.Value.Crowd.Trial, Limited, "a slot that another client of the account holds")
}

func (s *State) enterCrowd(a Ask, now time.Time) {
	switch {
	case a.Paid && s.IsTrial(now):
		s.Crowded(now)
	case a.Paid && s.crowded(now):
		s.health.Value.Crowd.Freed--
	}
}
