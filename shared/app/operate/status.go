// Package operate is what an operator asks of an installation: its status, a plan, a diagnosis, and the few orders
// that change its work. It is the same for a stack and for a state folder.
package operate

import (
	"context"
	"fmt"
	"strings"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/dispatch"
	"tidegate/shared/engine/gate"
	"tidegate/shared/engine/ledger"
)

// Status is how an installation stands.
type Status struct {
	Vendors []VendorStatus `json:"vendors"`
	// Errors counts the jobs that ended in error, and that `retry` would take up.
	Errors int          `json:"errors"`
	Scan   *ledger.Scan `json:"scan,omitempty"`
	// Next is what to run, if anything needs it.
	Next []Advice `json:"next"`
}

// Advice is a command of tidegate's, and when to run it.
type Advice struct {
	Command string `json:"command"`
	When    string `json:"when"`
}

// VendorStatus is how one vendor's work stands.
type VendorStatus struct {
	Vendor  check.Vendor   `json:"vendor"`
	Queued  int            `json:"queued"`
	Queue   map[string]int `json:"queue"`
	Slots   int            `json:"slots"`
	Holders []JobStatus    `json:"holders"`
	Windows []gate.Meter   `json:"windows"`
	Budgets []Budget       `json:"budgets"`
	// Waiting is why work is not moving at this moment. It is nil if there is none, or some is due.
	Waiting *gate.Wait `json:"waiting,omitempty"`
	// Obstacles are the halts, the operator's pause and the spent budget, whether or not work is behind them.
	Obstacles []gate.Wait `json:"obstacles"`
	DoneAbout time.Time   `json:"done_about,omitzero"`
}

// Budget is how much of one is spent.
type Budget struct {
	Name  string `json:"name"`
	Spent int    `json:"spent"`
	Limit string `json:"limit"`
}

// JobStatus is how one job stands.
type JobStatus struct {
	ID       string      `json:"id"`
	State    check.State `json:"state"`
	Parked   bool        `json:"parked,omitempty"`
	Document string      `json:"document,omitempty"`
	VendorID string      `json:"vendor_id,omitempty"`
	Since    time.Time   `json:"since,omitzero"`
	Reason   string      `json:"reason,omitempty"`
}

func jobStatus(j check.Job) JobStatus {
	s := JobStatus{ID: j.ID, State: j.State, Parked: j.Parked, Document: j.Document, VendorID: j.Start.ID, Since: j.Ended, Reason: j.Reason}
	if j.Active() {
		s.Since = check.Later(j.Queued, j.Start.Sent)
	}
	return s
}

// ReadStatus returns how an installation stands. It calls no vendor and reads no key.
func ReadStatus(ctx context.Context, env dispatch.Env) (Status, error) {
	s := Status{Next: []Advice{}}
	for _, v := range check.Vendors {
		vendor, err := vendorStatus(ctx, env, v)
		if err != nil {
			return s, err
		}
		s.Vendors = append(s.Vendors, vendor)
		s.Next = append(s.Next, advise(env, vendor)...)
	}
	for _, err := range env.Ledger.Errors(ctx) {
		if err != nil {
			return s, err
		}
		s.Errors++
	}
	if s.Errors > 0 {
		s.Next = append(s.Next, Advice{"retry", fmt.Sprintf("to try again what ended in error (%d)", s.Errors)})
	}
	scans, err := env.Ledger.Scans(ctx)
	if scans.Current.ID != "" {
		s.Scan = &scans.Current
	}
	return s, err
}

func vendorStatus(ctx context.Context, env dispatch.Env, v check.Vendor) (VendorStatus, error) {
	g, loop, now := env.Gate(v), env.Loop(v), time.Now()
	s := VendorStatus{Vendor: v, Slots: g.InFlight, Queue: map[string]int{}, Holders: []JobStatus{}, Budgets: []Budget{}}
	state, err := g.Load(ctx)
	if err != nil {
		return s, err
	}
	s.Obstacles = append([]gate.Wait{}, state.Obstacles(now)...)
	if !g.Settings.Enabled {
		s.Obstacles = append(s.Obstacles, gate.Wait{Cause: gate.Spent, Reason: string(v) + ".enabled is false in tidegate.yaml"})
	}
	if s.Windows, err = state.Meters(ctx, now); err != nil {
		return s, err
	}
	if today, month := state.Spending(now); v == check.Silvertext {
		s.Budgets = []Budget{{"today", today, g.Daily.String()}, {"this month", month, g.Monthly.String()}}
	}
	for _, h := range state.Holders() {
		if h.Vacated {
			continue
		}
		job, err := env.Ledger.Job(ctx, h.Job)
		if err != nil {
			return s, err
		}
		s.Holders = append(s.Holders, jobStatus(job))
	}

	backlog, err := loop.Backlog(ctx)
	if err != nil {
		return s, err
	}
	s.Queued = backlog.Queued
	for lane, n := range backlog.Lanes {
		s.Queue[lane.Name()] = n
	}
	if backlog.Left > 0 && len(state.Halts()) == 0 && !state.Paused() {
		s.DoneAbout = now.Add(backlog.Left).UTC().Truncate(time.Second)
	}
	if wait, err := loop.Look(ctx); err != nil {
		return s, err
	} else if wait.Blocks() {
		s.Waiting = &wait
	}
	return s, nil
}

func advise(env dispatch.Env, s VendorStatus) []Advice {
	var advice []Advice
	for _, w := range s.Obstacles {
		switch w.Cause {
		case gate.Halted:
			advice = append(advice, Advice{"doctor", "to test the keys and the contract"},
				Advice{"resume", "once the cause is gone; a new key or configuration needs no resume"})
		case gate.Paused:
			advice = append(advice, Advice{"resume", "to let " + string(s.Vendor) + " go on"})
		default:
		}
	}
	if s.Waiting != nil && s.Waiting.Cause == gate.Failing {
		advice = append(advice, Advice{"doctor", "to see whether " + string(s.Vendor) + " answers"})
	}
	if !env.Unattended && len(s.Obstacles) == 0 && s.Queued+len(s.Holders) > 0 {
		advice = append(advice, Advice{"run", "to carry on, unless a run is under way"})
	}
	return advice
}

// DocumentStatus is how one document stands.
type DocumentStatus struct {
	Key     string       `json:"key"`
	Status  check.Status `json:"status"` // before thresholds, which only a report applies
	Reason  string       `json:"reason,omitempty"`
	Version string       `json:"version,omitempty"`
	Job     *JobStatus   `json:"job,omitempty"`
	// Ahead counts the jobs before it in the queue.
	Ahead   int        `json:"ahead"`
	Waiting *gate.Wait `json:"waiting,omitempty"`
	Next    []Advice   `json:"next"`
}

// ReadDocument returns how one document stands.
func ReadDocument(ctx context.Context, env dispatch.Env, key string) (DocumentStatus, error) {
	doc, err := document(ctx, env, key)
	s := DocumentStatus{Key: key, Status: check.StatusPending, Version: doc.Version, Next: []Advice{}}
	if doc.Refusal != "" {
		s.Status, s.Reason = doc.Refusal.Status(), doc.Reason
	}
	if err != nil || doc.Job == "" {
		return s, err
	}
	job, err := env.Ledger.Job(ctx, doc.Job)
	s.Job, s.Reason = new(jobStatus(job)), job.Reason
	switch job.State {
	case check.Errored:
		s.Status, s.Next = check.StatusError, []Advice{{"retry", "to try it again"}}
	case check.Done:
		s.Status = check.StatusChecked
	default:
	}
	if err != nil || !job.Active() {
		return s, err
	}

	vendor, err := vendorStatus(ctx, env, check.Silvertext)
	s.Waiting, s.Next = vendor.Waiting, append(s.Next, advise(env, vendor)...)
	if err != nil || job.HoldsSlot() {
		return s, err
	}
	for e, err := range env.Ledger.Queue(ctx, check.Silvertext) {
		if err != nil || e.Job == job.ID {
			return s, err
		}
		s.Ahead++
	}
	return s, nil
}

// document returns a document that is known, or says why it is not.
func document(ctx context.Context, env dispatch.Env, key string) (check.Document, error) {
	doc, known, err := env.Ledger.Document(ctx, key)
	switch {
	case err != nil || known:
		return doc, err
	case !strings.HasPrefix(key, env.Prefix):
		return doc, fmt.Errorf("%s is not under the stack's prefix, %s: give its whole key", key, env.Prefix)
	case !env.Wants(key):
		return doc, fmt.Errorf("%s is left out by documents.include or documents.exclude", key)
	}
	return doc, fmt.Errorf("no document %s is known: give its whole key as the report shows it, or run `tidegate scan` if it is new", key)
}
