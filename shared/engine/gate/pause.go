package gate

import (
	"fmt"
	"maps"
	"time"

	"tidegate/shared/check"
)

// health is what the vendor's replies, and its operator, have said about it. It is rarely written.
type health struct {
	Pauses map[string]Wait           `json:"pauses,omitempty"`
	Crowd  crowd                     `json:"crowd,omitzero"`
	Halts  map[check.Credential]Halt `json:"halts,omitempty"`
	Routes map[string]route          `json:"routes,omitempty"`
	Used   map[check.Credential]bool `json:"used,omitempty"`
	Paused bool                      `json:"paused,omitempty"`
	// Loop names the newest polling loop, so that an older one can leave.
	Loop string `json:"loop,omitempty"`
}

// crowd is the state after a 409: someone else holds slots on the account.
type crowd struct {
	// Trial is when one start may find out whether they still do.
	Trial time.Time `json:"trial"`
	// Freed counts our own finishes, each of which admits one start before then.
	Freed int `json:"freed,omitempty"`
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// Throttled stores the pause that a reply asks for, so that it stops every invocation. A shorter pause never replaces
// a longer.
func (s *State) Throttled(c check.Call, o check.Outcome, now time.Time) {
	h := &s.health.Value
	maps.DeleteFunc(h.Pauses, func(_ string, w Wait) bool { return w.Until.Before(now.Add(-s.gate.Margin.Duration)) })
	pause := Wait{Limited, now.Add(o.Wait), "the pause that the vendor asked for"}
	if o.Outage() {
		pause.Cause, pause.Reason = Failing, fmt.Sprintf("%s, which is unavailable (HTTP %d)", s.gate.Vendor, o.Status)
	}
	put(&h.Pauses, c.Pause, longer(h.Pauses[c.Pause], pause))
}

func longer(a, b Wait) Wait {
	if b.Until.After(a.Until) {
		return b
	}
	return a
}

// Crowded stores a 409.
func (s *State) Crowded(now time.Time) {
	c := &s.health.Value.Crowd
	c.Trial = check.Later(c.Trial, now.Add(s.gate.crowdPause()))
}

func (g *Gate) crowdPause() time.Duration { return 20 * g.Settings.PollEvery.Duration }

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

// IsTrial reports whether a paid start admitted at now would be the one that tests a crowded account.
func (s *State) IsTrial(now time.Time) bool { return s.crowded(now) && s.health.Value.Crowd.Freed == 0 }

// TrialPassed lets the next trial go at once, and forgets the 409 when every slot is ours again.
func (s *State) TrialPassed(now time.Time) {
	s.health.Value.Crowd.Trial = now
	if s.Full().Blocks() {
		s.health.Value.Crowd = crowd{}
	}
}

func (s *State) paused(a Ask, now time.Time) Wait {
	h := s.health.Value
	if pause := longer(h.Pauses[a.Window], h.Pauses[a.Pause]); pause.Until.After(now) {
		return pause
	}
	if a.Paid && s.IsTrial(now) {
		return waitUntil(now, h.Crowd.Trial, Limited, "a slot that another client of the account holds")
	}
	return Wait{}
}

// admitted spaces out the requests that are let through one at a time.
func (s *State) admitted(a Ask, now time.Time) {
	switch {
	case a.Paid && s.IsTrial(now):
		s.Crowded(now)
	case a.Paid && s.crowded(now):
		s.health.Value.Crowd.Freed--
	}
	if halt, halted := s.Halt(a.Credential); halted {
		halt.Tried = now
		put(&s.health.Value.Halts, a.Credential, halt)
	}
	s.probeOutages(a, now)
}

// Pause stops the taking of new work from the queue, until Resume. What is in flight is still collected.
func (s *State) Pause() { s.health.Value.Paused = true }

// Paused reports whether an operator has paused the vendor.
func (s *State) Paused() bool { return s.health.Value.Paused }

// Loop returns the name of the newest polling loop.
func (s *State) Loop() string { return s.health.Value.Loop }

// SetLoop names the newest polling loop.
func (s *State) SetLoop(name string) { s.health.Value.Loop = name }
