package gate

import (
	"slices"
	"time"
)

// pace remembers how long recent checks took, so that no request is spent on a check that cannot have ended.
type pace struct {
	// Millis holds the ages at which checks were found to have ended.
	Millis []int64 `json:"millis,omitempty"`
	// Early counts the latest checks in a row that had ended by their first poll.
	Early int `json:"early,omitempty"`
}

const (
	paceSamples = 32
	// longestQuiet bounds, in polling intervals, the wait for a first poll, and so what a wrong guess can cost.
	longestQuiet = 40
)

// FirstPoll returns how long after its start a check is first polled: when the quickest sixteenth of the recent ones
// had ended.
func (s *State) FirstPoll() time.Duration {
	every := s.gate.PollEvery.Duration
	samples := slices.Sorted(slices.Values(s.pace.Value.Millis))
	if len(samples) < min(s.gate.InFlight, paceSamples) {
		return every
	}
	return min(max(every, time.Duration(samples[len(samples)/16])*time.Millisecond), longestQuiet*every)
}

// Typical returns how long recent checks took on average, or 0 if none has ended.
func (s *State) Typical() time.Duration {
	var mean time.Duration
	samples := s.pace.Value.Millis
	for _, millis := range samples {
		mean += time.Duration(millis) * time.Millisecond / time.Duration(len(samples))
	}
	return mean
}

// Ended notes the age at which a poll found that a holder's check had ended.
func (s *State) Ended(job string, age time.Duration) {
	p, every, polls := &s.pace.Value, s.gate.PollEvery.Duration, 0
	if h := s.holder(job); h != nil {
		polls = h.Polls
	}
	if polls <= 1 {
		// It may have ended long before. Guess lower, and more boldly each time, or checks that have become
		// quicker would never be noticed.
		age = min(age, s.FirstPoll()) - every/2<<min(p.Early, 12)
		p.Early++
	} else {
		// Time in which nobody was polling, as in a halt, says nothing about the check.
		age, p.Early = min(age, s.FirstPoll()+2*every*time.Duration(polls)), 0
	}
	p.Millis = append(p.Millis[max(len(p.Millis)+1-paceSamples, 0):], max(age, 0).Milliseconds())
}

// Polled claims an admitted poll by moving its holder's due time, so that overlapping loops do not double it.
// When requests run short every holder's interval stretches alike.
func (s *State) Polled(job string, now time.Time) (due time.Time) {
	g := s.gate
	every := g.PollEvery.Duration
	span := g.span(g.Requests)
	if 10*s.slots.Value.Requests.Used(now, span) > 9*g.Requests.Count {
		// Each check that starts needs two requests that are not polls. Those that are being polled share the rest.
		spare := max(g.Requests.Count-2*s.starts.Value.Used(now, span), 1)
		polled := 1
		for _, h := range s.slots.Value.Holders {
			if h.Polls > 0 && !h.Vacated && h.Job != job {
				polled++
			}
		}
		every = max(every, span*time.Duration(polled)/time.Duration(spare))
	}
	s.Hold(job, now.Add(every))
	s.holder(job).Polls++
	return now.Add(every)
}
