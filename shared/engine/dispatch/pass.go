package dispatch

import (
	"context"
	"fmt"
	"slices"

	"tidegate/shared/check"
	"tidegate/shared/engine/gate"
	"tidegate/shared/engine/ledger"
)

// candidate is a job that a pass looks at: the first of a lane, or a holder of a slot.
type candidate struct {
	job        string
	holder     bool
	credential check.Credential
	// early is what it waits for until it is due, which is at early.Until.
	early gate.Wait
}

// pass goes through the queue's lanes and then the slots, so that starts go before polls, and claims the first job
// that can take a step. It hands the claim to launch. With no launch it only looks.
func (l *Loop) pass(ctx context.Context, busy map[string]bool, launch func(*claim)) (Outlook, error) {
	o := Outlook{At: l.Clock.Now()}
	tx := l.Ledger.Begin()
	state, err := tx.Gate(ctx, l.gate)
	if err != nil {
		return o, err
	}
	o.holders, o.loop = state.Holders(), state.Loop()
	o.health = Health{InFlight: state.InFlight(), Halted: len(state.Halts()) > 0}
	for _, c := range check.Credentials {
		if _, halted := state.Halt(c); halted && launch != nil {
			key, err := l.Keys.Get(ctx, c)
			if err != nil {
				return o, err
			}
			state.KeyChanged(c, key.Changed, l.Clock.Now())
		}
	}
	candidates, err := l.candidates(ctx, state, func(job string) bool { return busy[job] || l.foreign(job) })
	if err != nil {
		return o, err
	}
	for _, c := range candidates {
		now, wait := l.Clock.Now(), c.early
		if halted := state.Halted(c.credential, c.job, now); halted.Blocks() && l.Only == "" {
			wait = halted
		} else if !c.early.Until.After(now) {
			if wait, err = l.try(ctx, &turn{tx: tx, gate: state}, c, launch); err != nil || !wait.Blocks() {
				o.moved = true
				return o, err
			}
		}
		o.Waits = append(o.Waits, wait)
	}
	if full := state.Full(); full.Blocks() && l.Only != "" && len(busy) == 0 && !state.Holds(l.Only) {
		o.Waits = append(o.Waits, full)
	}
	return o, nil
}

func (l *Loop) foreign(job string) bool { return l.Only != "" && job != l.Only }

func (l *Loop) candidates(ctx context.Context, state *gate.State, skip func(string) bool) ([]candidate, error) {
	credential, working := check.SilktideKey, "website tests to end"
	if l.gate.Vendor == check.Silvertext {
		credential, working = check.SilvertextKey, "the checks in flight"
	}
	var heads []ledger.Entry
	if l.gate.Vendor == check.Silktide || !state.Full().Blocks() { // every check needs a slot
		var err error
		if heads, err = l.Ledger.Heads(ctx, l.gate.Vendor, skip); err != nil {
			return nil, err
		}
	}
	if len(heads) > 1 && heads[0].Lane == ledger.ResumedLane && state.WantsFreshProbe() {
		heads = append(heads[1:], heads[0])
	}

	var all []candidate
	for _, e := range heads {
		c := candidate{job: e.Job, credential: credential, early: gate.Wait{Cause: gate.Scheduled, Until: e.Due, Reason: scheduled[e.Lane]}}
		if e.Lane == ledger.RetestLane {
			c.credential = check.CMSKey
		}
		if e.Reason != "" {
			c.early.Cause, c.early.Reason = gate.Failing, fmt.Sprintf("another try after: %s", e.Reason)
		}
		all = append(all, c)
	}
	for _, h := range state.Holders() {
		if !skip(h.Job) {
			all = append(all, candidate{h.Job, true, credential, gate.Wait{Cause: gate.Working, Until: h.Due, Reason: working}})
		}
	}
	if _, halted := state.Halt(credential); halted { // the probes go round, whichever lane or slot a job is in
		slices.SortStableFunc(all, func(a, b candidate) int { return a.early.Until.Compare(b.early.Until) })
	}
	return all, nil
}

// scheduled says what the first job of a lane is waiting for when it is not yet due.
var scheduled = map[ledger.Lane]string{
	ledger.ResumedLane: "a parked check's turn",
	ledger.UploadLane:  "a queued check's turn",
	ledger.ScanLane:    "a queued check's turn",
	ledger.SurveyLane:  "the next look at the website tests",
	ledger.RetestLane:  "cdn_delay, before public URLs are sent",
	ledger.TestLane:    "a website test's turn",
	ledger.ScoreLane:   "scores to settle after a retest",
}
