package gate

import (
	"fmt"
	"strings"
	"time"

	"tidegate/shared/check"
)

// Halt stops every call that needs a credential, because a person has something to put right. Now and then one request
// is let through as a probe, and its success lifts the halt.
type Halt struct {
	Reason string `json:"reason"`
	// Tried is when a request was last let through.
	Tried time.Time `json:"tried"`
	// Job is the job that met the fault. While it holds a slot it is the only probe, so a probe buys no new check.
	Job string `json:"job,omitempty"`
	// Setup identifies the settings under which it began. Any other settings lift it.
	Setup string `json:"setup"`
}

// NoKey begins the reason of a halt for want of a key. It stands only for a key that has been used: a vendor that has
// never had one is simply off.
const NoKey = "there is work to do and no key"

// Halt returns the halt on a credential's calls, if there is one.
func (s *State) Halt(c check.Credential) (Halt, bool) {
	halt, stored := s.health.Value.Halts[c]
	return halt, stored && halt.Setup == s.gate.Setup && (s.Used(c) || !strings.HasPrefix(halt.Reason, NoKey))
}

// Halts returns a wait for each halt that stands, and for each route that is closed until a person acts.
func (s *State) Halts() []Wait {
	var waits []Wait
	for _, c := range s.gate.Credentials {
		if halt, halted := s.Halt(c); halted {
			waits = append(waits, s.haltWait(halt.Reason, halt.Tried))
		}
	}
	for _, name := range s.closedRoutes() {
		if wait := s.routeWait(name); wait.Cause == Halted {
			waits = append(waits, wait)
		}
	}
	return waits
}

func (s *State) haltWait(reason string, tried time.Time) Wait {
	return Wait{Halted, tried.Add(30 * s.gate.Retry.Max.Duration), fmt.Sprintf("%s halted: %s", s.gate.Name, reason)}
}

// SetHalt halts a credential's calls, or renews their halt with the latest reason. job is Halt.Job.
func (s *State) SetHalt(c check.Credential, job, reason string, now time.Time) {
	put(&s.health.Value.Halts, c, Halt{Reason: check.Line(reason, 1500), Tried: now, Job: job, Setup: s.gate.Setup})
}

// Halted says so if a halt stops the job from using a credential at now.
func (s *State) Halted(c check.Credential, job string, now time.Time) Wait {
	halt, halted := s.Halt(c)
	if !halted {
		return Wait{}
	}
	if w := s.haltWait(halt.Reason, halt.Tried); w.Until.After(now) || job != halt.Job && s.Holds(halt.Job) {
		return w
	}
	return Wait{}
}

// KeyChanged makes a probe due at once if a key is newer than the last try. Keys are never stored or hashed, so the
// time of a change is all that the gate knows of them.
func (s *State) KeyChanged(c check.Credential, changed, now time.Time) {
	if changed.After(now) {
		return
	}
	if halt, halted := s.Halt(c); halted && changed.After(halt.Tried) {
		s.triedHalt(c, time.Time{})
	}
	for _, name := range s.closedRoutes() {
		if changed.After(s.route(name).Streak.Tried) {
			s.triedRoute(name, time.Time{})
		}
	}
}

func (s *State) triedHalt(c check.Credential, at time.Time) {
	if halt, halted := s.Halt(c); halted {
		halt.Tried = at
		s.health.Value.Halts[c] = halt
	}
}
