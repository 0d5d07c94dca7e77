package gate

import "time"

// crowd is the state after a 409: someone else holds slots on the account, so only so many are Ours. A start beyond
// those is a trial, and one may go at Trial.
type crowd struct {
	Ours  int       `json:"ours,omitempty"`
	Trial time.Time `json:"trial"`
}

// others counts the slots that jobs other than the given one have.
func (s *State) others(job string) int {
	if h := s.holder(job); h != nil && !h.Vacated {
		return s.InFlight() - 1
	}
	return s.InFlight()
}

// Crowded stores a 409 to a job's start.
func (s *State) Crowded(job string, now time.Time) {
	s.health.Value.Crowd = crowd{Ours: s.others(job), Trial: now.Add(20 * s.gate.PollEvery.Duration)}
}

func (s *State) isTrial(a Ask) bool {
	c := s.health.Value.Crowd
	return a.Paid && !c.Trial.IsZero() && s.others(a.Job) >= c.Ours
}

// Uncrowded notes that a start was accepted. After a trial, the next may go at once.
func (s *State) Uncrowded(now time.Time) {
	c := &s.health.Value.Crowd
	switch {
	case s.Full().Blocks():
		*c = crowd{}
	case !c.Trial.IsZero() && s.InFlight() > c.Ours:
		*c = crowd{Ours: s.InFlight(), Trial: now}
	}
}
