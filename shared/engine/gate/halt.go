package gate

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"tidegate/shared/check"
)

// Halt stops every call that needs a credential, because a person has something to put right.
type Halt struct {
	Reason string    `json:"reason"`
	Since  time.Time `json:"since"`
	// Tried is when a request was last let through.
	Tried time.Time `json:"tried"`
	// Job is the job that met the fault. While it holds a slot it is the only probe, so a probe buys no new check.
	Job string `json:"job,omitempty"`
	// Route, if set, is a route that was refusing every job. Any success on it lifts the halt.
	Route string `json:"route,omitempty"`
	// Setup identifies the settings under which it began. Any other settings lift it.
	Setup string `json:"setup"`
}

// Halt returns the halt on a credential's calls, if there is one.
func (s *State) Halt(c check.Credential) (Halt, bool) {
	halt, stored := s.health.Value.Halts[c]
	return halt, stored && halt.Setup == s.gate.Setup
}

// Halts returns a wait for each halt that stands.
func (s *State) Halts() []Wait {
	var waits []Wait
	for _, c := range check.Credentials {
		if halt, halted := s.Halt(c); halted {
			waits = append(waits, s.haltWait(halt))
		}
	}
	return waits
}

func (s *State) haltWait(h Halt) Wait {
	return Wait{Halted, h.Tried.Add(30 * s.gate.Settings.Retry.Max.Duration), fmt.Sprintf("%s halted: %s", s.gate.Vendor, h.Reason)}
}

// SetHalt halts a credential's calls, or renews their halt with the latest reason.
func (s *State) SetHalt(c check.Credential, halt Halt, now time.Time) {
	halt.Reason, halt.Since, halt.Tried, halt.Setup = check.Line(halt.Reason, 1500), now, now, s.gate.Setup
	if standing, halted := s.Halt(c); halted {
		halt.Since = standing.Since
	}
	put(&s.health.Value.Halts, c, halt)
}

// KeyChanged makes a probe due at once if a key is newer than the last try. Keys are never stored or hashed, so the
// time of a change is all that the gate knows of them.
func (s *State) KeyChanged(c check.Credential, changed, now time.Time) {
	if halt, halted := s.Halt(c); halted && changed.After(halt.Tried) && !changed.After(now) {
		halt.Tried = time.Time{}
		put(&s.health.Value.Halts, c, halt)
	}
}

// Resume lifts every halt and an operator's pause, and lets a route that is down be tried at once. It vouches for a
// route that refused jobs alike, so those that it refuses again end in error.
func (s *State) Resume() {
	h := &s.health.Value
	h.Halts, h.Paused = nil, false
	for name, r := range h.Routes {
		if len(r.Refused) >= inARow {
			r.Cleared = r.Failures
		}
		if !s.Worked(name) {
			r.Parked = nil
		}
		r.Probe, r.Refused = time.Time{}, nil
		h.Routes[name] = r
	}
}

// Halted says so if a halt stops the job from using a credential at now.
func (s *State) Halted(c check.Credential, job string, now time.Time) Wait {
	halt, halted := s.Halt(c)
	if w := s.haltWait(halt); halted && (w.Until.After(now) || job != halt.Job && s.Holds(halt.Job)) {
		return w
	}
	return Wait{}
}

// stopped covers the waits that a fault or a person causes, as against a limit.
func (s *State) stopped(a Ask, now time.Time) Wait {
	halted := s.Halted(a.Credential, a.Job, now)
	switch {
	case a.Manual:
		return Wait{}
	case halted.Blocks() || s.Holds(a.Job):
		return halted
	}
	return cmp.Or(s.operatorPause(), s.down(a, now))
}

// Obstacles returns what would keep new work waiting until a person acts or a new day begins.
func (s *State) Obstacles(now time.Time) []Wait {
	waits := append(s.Halts(), s.operatorPause(), s.overBudget(Ask{Charge: s.gate.Vendor == check.Silvertext}, now))
	return slices.DeleteFunc(waits, func(w Wait) bool { return !w.Blocks() })
}

func (s *State) operatorPause() Wait {
	if !s.Paused() {
		return Wait{}
	}
	return Wait{Cause: Paused, Reason: fmt.Sprintf("%s is paused; `tidegate resume` lets it go on", s.gate.Vendor)}
}
