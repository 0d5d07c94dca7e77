package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/gate"
)

// settle decides what a verdict does to its job and to the gate. It is the one place that switches on the answer.
func (l *Loop) settle(ctx context.Context, t *turn, c *claim, v verdict) error {
	job, call := t.job, c.request.Call
	if v.Answer == check.OK {
		l.succeeded(t, c)
		return v.accepted(ctx, t)
	}
	if c.unstarted(v) {
		l.unstart(t, v)
	}

	switch answer := l.answer(t, c, v); answer {
	case check.Unsent:
		t.putBack(t.now)
	case check.Throttled:
		if v.Wait == 0 {
			v.Wait = l.backoff(job.Trouble.Snoozes)
			job.Trouble.Snoozes++
		}
		if t.gate.Throttled(call, v.Outcome, t.now); v.Outage() {
			job.Reason = v.Reason
		}
		t.putBack(t.now.Add(v.Wait))
	case check.Crowded:
		t.gate.Crowded(t.now)
		t.putBack(t.now)
	case check.Unavailable:
		l.retry(t, call.Route, v.Reason)
	case check.Unauthorized:
		l.unauthorized(t, c, v)
	case check.Unpaid:
		l.halt(t, c, fmt.Sprintf("the account seems to be out of credit (%s). Add some, then run `tidegate resume`; no work is lost.", v.Reason))
	case check.NoRoute:
		l.halt(t, c, fmt.Sprintf("%s (%s %s) has never worked: %s. %s", call.Setting, call.Method, check.Line(call.Path, 200), v.Reason, correctIt))
	case check.Misfit:
		job.Start.Kept = cmp.Or(v.kept, job.Start.Kept)
		l.halt(t, c, v.Reason+". "+correctIt)
	case check.Refused:
		return l.refused(ctx, t, c, v)
	case check.Rejected:
		l.reject(t, c, v)
	case check.OK:
	}
	return nil
}

const correctIt = "Correct it in tidegate.yaml; what has been started is kept, and will be collected."

// answer corrects an answer by what only the gate and the job know.
func (l *Loop) answer(t *turn, c *claim, v verdict) check.Answer {
	if v.Status == http.StatusConflict && c.request.Paid && c.wasUnsure {
		return check.Crowded // whatever its code, it does not say that the earlier send came to nothing
	}
	if v.Answer != check.NoRoute && v.Answer != check.Refused {
		return v.Answer
	}
	switch worked := t.gate.Worked(c.request.Route); {
	case worked && t.job.Kind == check.KindSurvey:
		return check.Unavailable // it must not end, since nothing else polls the tests
	case worked:
		return check.Refused
	case t.job.Start.Revived:
		return check.Rejected // the vendor may have forgotten so old a check, which says nothing of the route
	case t.job.Start.ID != "":
		return check.NoRoute // or each refusal would free a slot for another check that cannot be collected
	}
	return v.Answer
}

func (l *Loop) succeeded(t *turn, c *claim) {
	t.gate.Succeeded(c.request.Call, c.probe)
	if c.trial {
		t.gate.TrialPassed(t.now)
	}
	t.job.Reason, t.job.Start.Kept, t.job.Start.Lost = "", "", false
	t.job.Trouble = check.Trouble{Parkings: t.job.Trouble.Parkings}
}

// unstarted reports whether the verdict proves that no send of this start was ever accepted.
func (c *claim) unstarted(v verdict) bool { return c.request.Start && !c.wasUnsure && !v.Doubt }

// unstart undoes what the claim assumed. The job goes back to the queue, except that one that could not reach the
// vendor keeps its slot while it tries again, or the whole queue would be run against a dead address.
func (l *Loop) unstart(t *turn, v verdict) {
	start := &t.job.Start
	t.gate.Refund(start.Charged)
	start.Unsure, start.Sent, start.Charged = false, time.Time{}, time.Time{}
	if v.Answer != check.Unavailable {
		t.job.State = check.Queued
	}
}

// putBack has the request sent again from the given time, with no attempt spent. A queued job keeps its place, since
// what holds it up holds up its whole lane; but each website's test has a path, and so a pause, of its own.
func (t *turn) putBack(due time.Time) {
	if t.job.State == check.Queued && t.job.Kind != check.KindTest {
		due = t.job.Queued
	}
	t.job.Due = due
}

func (l *Loop) halt(t *turn, c *claim, reason string) {
	halt := gate.Halt{Reason: reason}
	if t.job.Kind == check.KindCheck {
		halt.Job = t.job.ID
	}
	t.gate.SetHalt(c.request.Credential, halt, t.now)
	if t.putBack(t.now); c.probe {
		t.job.Due = t.now // to the back, so that the next probe is another job
	}
}

// unauthorized halts the vendor. But a firewall answers 403 to some texts, so a job that is forbidden again, after
// others have got through, fails alone.
func (l *Loop) unauthorized(t *turn, c *claim, v verdict) {
	if route := c.request.Route; v.Status == http.StatusForbidden && !c.probe {
		if t.gate.OwnFault(route, t.job.Trouble.Strike) {
			l.reject(t, c, v)
			return
		}
		t.job.Trouble.Strike = t.gate.Strike(route)
	}
	l.halt(t, c, fmt.Sprintf("the key in %s was refused (%s). Replace it; no work is lost.", l.Keys.Where(c.request.Credential), v.Reason))
}

// retry spends an attempt. When they are all spent the job is parked, and it fails only once it is shown to be the
// job's own fault.
func (l *Loop) retry(t *turn, route, reason string) {
	trouble := &t.job.Trouble
	switch trouble.Attempts++; {
	case trouble.Attempts < l.gate.Settings.Retry.Attempts && !t.gate.Down(route):
		t.job.Due, t.job.Reason = t.now.Add(l.backoff(trouble.Attempts-1)), reason
	case t.gate.OwnFault(route, trouble.Strike):
		l.fail(t, "the vendor kept failing on this while other work got through: "+reason)
	default:
		trouble.Strike = t.gate.Parked(route, t.job.ID, reason, t.now)
		l.park(t, reason)
	}
}

func (l *Loop) backoff(failures int) time.Duration {
	retry := l.gate.Settings.Retry
	return doubled(retry.First.Duration, failures, retry.Max.Duration) + rand.N(retry.Jitter.Duration+1)
}

// refused ends a job that the vendor refused, unless enough others were refused alike to put the fault elsewhere.
// Then it halts instead, and takes back the errors that those others were given.
func (l *Loop) refused(ctx context.Context, t *turn, c *claim, v verdict) error {
	route := c.request.Route
	if t.gate.OwnFault(route, t.job.Trouble.Strike) {
		l.reject(t, c, v)
		return nil
	}
	strike, alike := t.gate.Refused(route, t.job.ID, v.Reason)
	if alike == nil {
		l.reject(t, c, v)
		return nil
	}
	for _, id := range alike {
		other, err := t.tx.Job(ctx, id)
		if err != nil {
			return err
		}
		if other.State == check.Errored {
			other.Ask(t.now)
			other.Trouble.Strike = strike
		}
	}
	// It goes to the back, so that each probe tries another job.
	t.job.Due, t.job.Trouble.Strike = t.now, strike
	t.gate.SetHalt(c.request.Credential, gate.Halt{Route: route, Job: t.job.ID, Reason: fmt.Sprintf(
		"%d %s requests in a row were refused alike (%s). If contract.%s or base_url is wrong, correct it in tidegate.yaml; the work is kept. "+
			"If the fault is their own, `tidegate resume` ends them in error and goes on.",
		len(alike), route, v.Reason, route)}, t.now)
	return nil
}

func (l *Loop) reject(t *turn, c *claim, v verdict) {
	if c.unstarted(v) {
		t.job.Start = check.Start{}
	}
	if t.job.Start.ID != "" && t.gate.Worked(c.request.Route) {
		t.job.Start.Lost = v.Status == http.StatusNotFound || v.Status == http.StatusGone
	}
	l.fail(t, v.Reason)
}
