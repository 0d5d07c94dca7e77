package dispatch

import (
	"slices"
	"time"

	"tidegate/shared/engine/gate"
)

// Outlook is what a pass over the slots and the queue found.
type Outlook struct {
	At time.Time
	// Waits says why each job that was looked at cannot go on yet.
	Waits []gate.Wait
	// Busy counts this loop's requests that are under way.
	Busy int

	holders []gate.Holder
	health  Health
	loop    string // the newest Tick
	// moved means that the pass changed something, and stopped there.
	moved bool
}

// next returns the earliest time at which one of the chosen waits ends.
func (o Outlook) next(chosen func(gate.Wait) bool) (next time.Time, ok bool) {
	for _, w := range o.Waits {
		if chosen(w) && !w.Until.IsZero() && (!ok || w.Until.Before(next)) {
			next, ok = w.Until, true
		}
	}
	return next, ok
}

// waiting reports whether there is work that time alone could move on.
func (o Outlook) waiting() bool {
	return slices.ContainsFunc(o.Waits, func(w gate.Wait) bool { return !w.Final() })
}

// explained reports whether there is a good reason for making no progress.
func (o Outlook) explained() bool {
	return slices.ContainsFunc(o.Waits, func(w gate.Wait) bool { return w.Cause == gate.Limited || w.Cause == gate.Scheduled })
}

// Why returns the wait that a person would most want to hear of, or the zero Wait if there is none.
func (o Outlook) Why() gate.Wait {
	for _, cause := range []gate.Cause{gate.Halted, gate.Paused, gate.Spent, gate.Limited, gate.Failing, gate.Scheduled, gate.Working} {
		if i := slices.IndexFunc(o.Waits, func(w gate.Wait) bool { return w.Cause == cause }); i >= 0 {
			return o.Waits[i]
		}
	}
	return gate.Wait{}
}
