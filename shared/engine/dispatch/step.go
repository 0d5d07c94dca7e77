package dispatch

import (
	"context"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/gate"
	"tidegate/shared/engine/ledger"
)

// work is what one vendor's jobs do when all goes well. What happens otherwise is the same for all, in settle.go.
type work interface {
	// step returns what a job does next.
	step(job check.Job, now time.Time) step
}

// step is one request of a job's life.
type step struct {
	request check.Request
	slot    bool // the job needs a slot
	charge  bool // the start must be taken from the budget

	// prepare, if set, runs once the gate would let the request through, and before it takes any permit. It may
	// complete the request and change the job. It returns false if it has dealt with the job and no request is
	// needed, and must then have changed something.
	prepare func(ctx context.Context, t *turn, r *check.Request) (send bool, err error)

	// accept reads a successful reply to a request that was sent at the given time, stores what must outlive the
	// process, and returns what becomes of the job. Its error is a *contract.Mismatch if the reply does not fit.
	accept func(ctx context.Context, reply []byte, sent time.Time) (transition, error)
}

// transition changes a job. It may be run more than once, each time on records freshly read.
type transition func(ctx context.Context, t *turn) error

// turn is a job and its gate, open for one commit.
type turn struct {
	tx   *ledger.Tx
	gate *gate.State
	job  *check.Job
	now  time.Time
}

// park frees the job's slot, if it has one, and brings it back after retry.max, doubling to an hour. It keeps its key
// and its id.
func (l *Loop) park(t *turn, reason string) {
	job := t.job
	job.Parked, job.Reason = job.State != check.Queued, reason
	job.Due = t.now.Add(doubled(l.gate.Settings.Retry.Max.Duration, job.Trouble.Parkings, time.Hour))
	job.Trouble.Attempts = 0
	job.Trouble.Parkings++
}

func (l *Loop) fail(t *turn, reason string) { t.job.Fail(reason, l.gate.Wire, t.now) }

// lease is how long a claimed request may take before its job is anyone's again.
func (l *Loop) lease() time.Duration { return 2 * l.gate.Settings.RequestTimeout.Duration }

func doubled(first time.Duration, times int, most time.Duration) time.Duration {
	return min(first<<min(times, 20), most)
}
