package gate

import (
	"fmt"
	"time"
)

// Wait says why something cannot be sent yet. Its zero value means that it can.
type Wait struct {
	Cause  Cause     `json:"cause"`
	Until  time.Time `json:"until,omitzero"` // zero if no clock can tell
	Reason string    `json:"reason"`
}

// Cause is the kind of a wait.
type Cause string

// The causes.
const (
	Working   Cause = "working"   // the vendor is at work, or all the slots are taken
	Limited   Cause = "limit"     // a window is full, or the vendor asked for a pause
	Scheduled Cause = "scheduled" // the work's time has not come
	Failing   Cause = "failing"   // requests have failed, and will be repeated
	Spent     Cause = "budget"
	Halted    Cause = "halted"
	Paused    Cause = "paused" // by an operator, or by the vendor for so long that nobody should sit it out
)

// Blocks reports whether there is anything to wait for.
func (w Wait) Blocks() bool { return w.Cause != "" }

// Final reports whether the wait lasts until a person acts or a new day begins, so that nobody should sit it out.
func (w Wait) Final() bool { return w.Cause == Spent || w.Cause == Halted || w.Cause == Paused }

func (w Wait) String() string {
	switch {
	case w.Cause == Spent && !w.Until.IsZero():
		return fmt.Sprintf("%s; work resumes at %s", w.Reason, w.Until.UTC().Format("2006-01-02 15:04 UTC"))
	case w.Final():
		return w.Reason
	case w.Until.IsZero() || w.Cause == Working:
		return "waiting for " + w.Reason
	}
	return fmt.Sprintf("waiting for %s (until %s)", w.Reason, stamp(w.Until))
}

func waitUntil(now, until time.Time, cause Cause, reason string) Wait {
	if !until.After(now) {
		return Wait{}
	}
	return Wait{cause, until, reason}
}

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") }

func longer(a, b Wait) Wait {
	if b.Until.After(a.Until) {
		return b
	}
	return a
}
