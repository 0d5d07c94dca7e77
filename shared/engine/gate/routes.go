package gate

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"tidegate/shared/check"
)

// inARow is how many different jobs must fail alike before the fault is taken to be the vendor's, not theirs.
const inARow = 3

// route is the record of one kind of request, which tells a bad job from a bad vendor. It compares counters, not
// times, so it needs no clocks to agree, and a success writes nothing unless there was a failure before it.
type route struct {
	// Worked identifies the address and contract under which the route last succeeded.
	Worked string `json:"worked,omitempty"`
	// Failures counts parkings and refusals, and Cleared is that count at the latest success.
	Failures int `json:"failures,omitempty"`
	Cleared  int `json:"cleared,omitempty"`

	// Parked and Refused are the jobs that failed since the latest success; Refusal is what the latter were told.
	Parked  []string `json:"parked,omitempty"`
	Refused []string `json:"refused,omitempty"`
	Refusal string   `json:"refusal,omitempty"`

	// Probe is when the next request may try a route that is down, and Outage is what the last one met.
	Probe  time.Time `json:"probe,omitzero"`
	Outage string    `json:"outage,omitempty"`
}

func (r route) down() bool { return len(r.Parked) >= inARow }

// Succeeded notes that a call has worked. If it was admitted under a halt, as its probe, the fault is gone.
func (s *State) Succeeded(c check.Call, probe bool) {
	h := &s.health.Value
	failures := h.Routes[c.Route].Failures
	put(&h.Routes, c.Route, route{Worked: s.gate.Wire, Failures: failures, Cleared: failures})
	put(&h.Used, c.Credential, true)
	if halt, halted := s.Halt(c.Credential); probe || !halted || halt.Route == c.Route {
		delete(h.Halts, c.Credential)
	}
}

// Worked reports whether a route has ever worked under the present contract.
func (s *State) Worked(name string) bool { return s.health.Value.Routes[name].Worked == s.gate.Wire }

// Used reports whether a credential has ever worked.
func (s *State) Used(c check.Credential) bool { return s.health.Value.Used[c] }

// Down reports whether a route is in an outage.
func (s *State) Down(name string) bool { return s.health.Value.Routes[name].down() }

// OwnFault reports whether a job that has failed again is itself to blame: other jobs got through on the route
// since its last strike, and the route is not down.
func (s *State) OwnFault(name string, strike int) bool {
	r := s.health.Value.Routes[name]
	return strike > 0 && r.Cleared >= strike && !r.down()
}

// Strike notes that a job has failed on a route, and returns its strike, for OwnFault.
func (s *State) Strike(name string) int {
	r := s.health.Value.Routes[name]
	r.Failures++
	put(&s.health.Value.Routes, name, r)
	return r.Failures
}

// Parked notes that a job has spent its attempts on a route, and returns its strike.
func (s *State) Parked(name, job, reason string, now time.Time) int {
	s.Strike(name)
	r := s.health.Value.Routes[name]
	r.Parked = join(r.Parked, job)
	if r.down() {
		r.Probe, r.Outage = now.Add(s.probeEvery(r)), reason
	}
	put(&s.health.Value.Routes, name, r)
	return r.Failures
}

// Refused notes that a route refused a job, and returns its strike. Once enough jobs in a row have been refused
// alike to blame the vendor or the contract, it also returns those jobs.
func (s *State) Refused(name, job, reason string) (strike int, alike []string) {
	s.Strike(name)
	r := s.health.Value.Routes[name]
	if r.Refusal != reason {
		r.Refusal, r.Refused = reason, nil
	}
	if r.Refused = join(r.Refused, job); len(r.Refused) >= inARow {
		alike = r.Refused
	}
	put(&s.health.Value.Routes, name, r)
	return r.Failures, alike
}

func join(jobs []string, job string) []string {
	if len(jobs) >= inARow || slices.Contains(jobs, job) {
		return jobs
	}
	return append(jobs, job)
}

// probeEvery grows from retry.max to eight times that.
func (s *State) probeEvery(r route) time.Duration {
	return s.gate.Settings.Retry.Max.Duration << min(max(r.Failures-r.Cleared-inARow, 0)/inARow, 3)
}

// outages returns the routes that are down and that work taken from the queue would need. A paid start needs all of
// them, or it would buy a check that cannot be collected.
func (s *State) outages(a Ask) []string {
	routes := s.health.Value.Routes
	if s.Holds(a.Job) {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(routes)), func(name string) bool {
		return !routes[name].down() || !a.Paid && name != a.Route
	})
}

func (s *State) down(a Ask, now time.Time) Wait {
	for _, name := range s.outages(a) {
		switch r := s.health.Value.Routes[name]; {
		case name != a.Route && !s.Worked(name): // the parked checks probe it; a new one might never be collected
			return Wait{Cause: Failing, Reason: fmt.Sprintf("contract.%s to work once, or for `tidegate resume`: %s", name, r.Outage)}
		case r.Probe.After(now):
			return Wait{Failing, r.Probe, fmt.Sprintf("%s, which seems to be down: %s", s.gate.Vendor, r.Outage)}
		}
	}
	return Wait{}
}

func (s *State) probeOutages(a Ask, now time.Time) {
	for _, name := range s.outages(a) {
		r := s.health.Value.Routes[name]
		r.Probe = now.Add(max(s.probeEvery(r), s.gate.Settings.RequestTimeout.Duration))
		s.health.Value.Routes[name] = r
	}
}

// WantsFreshProbe reports whether the next probe of an outage should be a job that has not failed yet. Every other
// one is, since a few documents that always fail look just like an outage.
func (s *State) WantsFreshProbe() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.health.Value.Routes)), func(r route) bool {
		return r.down() && r.Failures%2 == 1
	})
}
