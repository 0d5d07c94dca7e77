package gate

import (
	"fmt"
	"slices"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/config/setting"
)

// inARow is how many different jobs must fail alike before the fault is taken to be the vendor's, not theirs.
const inARow = 3

// Checks is the route that stands for a paid check as a whole. It works when a check ends with a result.
const Checks = "check"

// route is the record of one kind of request, which tells a bad job from a bad vendor.
type route struct {
	// Worked identifies the address, method and path with which the route last succeeded.
	Worked string `json:"worked,omitempty"`
	// Failures counts strikes, and Cleared is that count at the latest success. Counters need no clocks to agree.
	Failures int    `json:"failures,omitempty"`
	Cleared  int    `json:"cleared,omitempty"`
	Streak   streak `json:"streak,omitzero"`
}

// streak is the jobs that have failed alike since the route's latest success. With inARow of them the route is closed:
// it lets only a probe through now and then, until one succeeds.
type streak struct {
	Symptom Symptom   `json:"symptom"`
	Reason  string    `json:"reason"`
	Jobs    []string  `json:"jobs"`
	Since   time.Time `json:"since"`
	Tried   time.Time `json:"tried"`
	Setup   string    `json:"setup"` // as in a Halt
}

// Symptom is a way in which jobs can fail alike.
type Symptom string

// The symptoms.
const (
	Outage  Symptom = "outage"  // no answer, or a 5xx
	Refusal Symptom = "refusal" // a 4xx, with the same reason
	Waste   Symptom = "waste"   // a check was paid for, and gave no result
)

func (s *State) route(name string) route {
	r := s.health.Value.Routes[name]
	if r.Streak.Setup != s.gate.Setup {
		r.Streak = streak{}
	}
	return r
}

func (g *Gate) stamp(c check.Call) string {
	return setting.Fingerprint([]string{g.Address(), c.Method, c.Template})
}

// Succeeded notes that a call has worked. If it was admitted under a halt, as its probe, the fault is gone.
func (s *State) Succeeded(c check.Call, probe bool) {
	h := &s.health.Value
	s.clear(c.Route, s.gate.stamp(c))
	put(&h.Used, c.Credential, true)
	if _, halted := s.Halt(c.Credential); probe || !halted {
		delete(h.Halts, c.Credential)
	}
}

// Completed notes that a check has ended with a result.
func (s *State) Completed() {
	s.clear(Checks, "")
	s.health.Value.Proven = s.gate.Contract
}

func (s *State) clear(name, worked string) {
	failures := s.route(name).Failures
	put(&s.health.Value.Routes, name, route{Worked: worked, Failures: failures, Cleared: failures})
}

// Proven reports whether a check has ended with a result under the present contract.
func (s *State) Proven() bool { return s.health.Value.Proven == s.gate.Contract }

// Worked reports whether a call's route has ever worked with its present address, method and path.
func (s *State) Worked(c check.Call) bool { return s.route(c.Route).Worked == s.gate.stamp(c) }

// Used reports whether a credential has ever worked.
func (s *State) Used(c check.Credential) bool { return s.health.Value.Used[c] }

// Vouched reports whether an operator has resumed the vendor since a check was accepted, and the vendor may well have
// forgotten that check: it is older than its key, or the route has worked in some form.
func (s *State) Vouched(c check.Call, accepted time.Time) bool {
	resumed := s.health.Value.Resumed
	return resumed.After(accepted) && (s.route(c.Route).Worked != "" || resumed.Sub(accepted) > s.gate.KeyLifetime)
}

// Closed reports whether a route is closed.
func (s *State) Closed(name string) bool { return len(s.route(name).Streak.Jobs) >= inARow }

// AnyClosed reports whether any route is.
func (s *State) AnyClosed() bool { return len(s.closedRoutes()) > 0 }

// Strike notes that a job has failed on a route, and reports whether the job itself is to blame: it has failed before,
// other jobs have got through since, and the route is open.
func (s *State) Strike(name string, trouble *check.Trouble) (ownFault bool) {
	r := s.route(name)
	if trouble.Strike > 0 && r.Cleared >= trouble.Strike && !s.Closed(name) {
		return true
	}
	r.Failures++
	trouble.Strike = r.Failures
	put(&s.health.Value.Routes, name, r)
	return false
}

// Failed adds a job to a route's streak. If that closes the route, it returns the streak's jobs.
func (s *State) Failed(name, job string, symptom Symptom, reason string, now time.Time) (closedBy []string) {
	r := s.route(name)
	if r.Streak.Symptom != symptom || symptom == Refusal && r.Streak.Reason != reason {
		r.Streak = streak{Symptom: symptom, Setup: s.gate.Setup}
	}
	r.Streak.Reason = reason
	if len(r.Streak.Jobs) < inARow && !slices.Contains(r.Streak.Jobs, job) {
		r.Streak.Jobs, r.Streak.Since, r.Streak.Tried = append(r.Streak.Jobs, job), now, now
		if len(r.Streak.Jobs) == inARow {
			closedBy = r.Streak.Jobs
		}
	}
	put(&s.health.Value.Routes, name, r)
	return closedBy
}

// reopenRoutes vouches for each closed route. Jobs that it refuses again then end in error.
func (s *State) reopenRoutes() {
	for name, r := range s.health.Value.Routes {
		if r.Streak.Symptom == Refusal && len(r.Streak.Jobs) == inARow {
			r.Cleared = r.Failures
		}
		r.Streak = streak{}
		s.health.Value.Routes[name] = r
	}
}

func (s *State) closedRoutes() []string {
	var names []string
	for name := range s.health.Value.Routes {
		if s.Closed(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// routeWait says why a route is closed, and when the next probe may go. An outage is probed often at first, since a few
// documents that always fail look just like one. Each probe of waste is paid for, so those become rare.
func (s *State) routeWait(name string) Wait {
	k, retry := s.route(name).Streak, s.gate.Retry
	age := max(k.Tried.Sub(k.Since), 0)
	switch k.Symptom {
	case Outage:
		every := min(max(age/8, 2*retry.First.Duration), 8*retry.Max.Duration)
		return Wait{Failing, k.Tried.Add(every), fmt.Sprintf("%s, which seems to be down: %s", s.gate.Name, k.Reason)}
	case Waste:
		return s.haltWait(fmt.Sprintf("%d checks in a row were paid for and gave no result (%s). "+
			"If the fault is their own, `tidegate resume` goes on with the rest.", inARow, k.Reason), k.Tried.Add(min(age, 24*time.Hour)))
	default:
		return s.haltWait(fmt.Sprintf("%d %s requests in a row were refused alike (%s). If base_url or a contract.%[2]s setting is wrong, correct it in tidegate.yaml; "+
			"the work is kept. If the fault is their own, `tidegate resume` ends them in error and goes on.", inARow, name, k.Reason), k.Tried)
	}
}

// inTheWay returns the closed routes that a request from the queue needs. A paid start needs all of them, or it would
// buy a check that cannot be collected.
func (s *State) inTheWay(a Ask) []string {
	if s.Holds(a.Job) {
		return nil
	}
	return slices.DeleteFunc(s.closedRoutes(), func(name string) bool { return !a.Paid && name != a.Route })
}

func (s *State) closed(a Ask, now time.Time) Wait {
	for _, name := range s.inTheWay(a) {
		r, wait := s.route(name), s.routeWait(name)
		// A new check may probe a later route only if it can hope to be collected. Otherwise the parked checks do.
		hopeless := name != a.Route && (r.Streak.Symptom == Refusal || r.Streak.Symptom == Outage && r.Worked == "")
		if hopeless {
			return Wait{Cause: wait.Cause, Reason: wait.Reason}
		}
		if wait.Until.After(now) {
			return wait
		}
	}
	return Wait{}
}

func (s *State) triedRoute(name string, at time.Time) {
	r := s.route(name)
	r.Streak.Tried = at
	s.health.Value.Routes[name] = r
}
