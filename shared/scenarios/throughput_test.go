package scenarios

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidegate/shared/app/operate"
	"tidegate/shared/checkers/silvertext"
	"tidegate/shared/sandbox"
)

// workload is a backlog that arrives all at once.
type workload struct {
	name              string
	documents         int
	shortest, longest time.Duration
	held              int     // slots that another client holds throughout
	target            float64 // of the ceiling
}

var workloads = []workload{
	{"Checks of 60 to 120 s, 150 documents", 150, time.Minute, 2 * time.Minute, 0, 0.97},
	{"Checks of 5 to 20 s, 150 documents", 150, 5 * time.Second, 20 * time.Second, 0, 0.82},
	{"The hourly limit binds: 5 to 20 s, 700 documents", 700, 5 * time.Second, 20 * time.Second, 0, 0.98},
	{"Another client holds two slots: 60 to 120 s, 90 documents", 90, time.Minute, 2 * time.Minute, 2, 0.90},
}

// durations returns how long each check takes, in the order of their starts, so that every client meets the same.
func (l workload) durations(seed int) []time.Duration {
	d, all := newDice(seed), make([]time.Duration, l.documents)
	for i := range all {
		all[i] = d.between(l.shortest, l.longest)
	}
	return all
}

// vendor returns the workload's Silvertext, running speed times faster than life.
func (l workload) vendor(seed int, speed time.Duration) *sandbox.Silvertext {
	left := l.durations(seed)
	vendor := sandbox.NewSilvertext(sandbox.SilvertextOptions{
		Requests: sandbox.Limit{Per: time.Minute / speed}, Starts: sandbox.Limit{Per: time.Hour / speed},
		Duration: func(string) (d time.Duration) { d, left = left[0], left[1:]; return d / speed },
	})
	vendor.HoldSlots(l.held)
	return vendor
}

// ceiling returns when the last start would be, for a client with no latency that knows when each check ends.
func (l workload) ceiling(seed int) time.Duration {
	free := make([]time.Duration, 5-l.held)
	var starts []time.Duration
	for i, d := range l.durations(seed) {
		slices.Sort(free)
		start := free[0]
		if i >= 300 {
			start = max(start, starts[i-300]+time.Hour)
		}
		starts, free[0] = append(starts, start), start+d
	}
	return starts[len(starts)-1]
}

// score is how a client did.
type score struct {
	share              float64 // of the ceiling
	throttled          float64 // 429s
	conflictsPerMinute float64
}

func (l workload) score(seed int, stats sandbox.SilvertextStats, began time.Time, speed int) score {
	took := stats.Starts[l.documents-1].Sub(began) * time.Duration(speed)
	return score{l.ceiling(seed).Seconds() / took.Seconds(), float64(stats.RateLimited), float64(stats.Conflicts) / took.Minutes()}
}

func (s score) String() string {
	text := fmt.Sprintf("%.3f", s.share)
	if s.throttled > 0 {
		text += fmt.Sprintf(", %.0f 429s", s.throttled)
	}
	if s.conflictsPerMinute > 0 {
		text += fmt.Sprintf(", %.1f 409s a minute", s.conflictsPerMinute)
	}
	return text
}

// client works off a backlog, at least as far as its last start. It returns when it began.
type client func(w *world, keys []string) time.Time

// scheduledHandlers has the backlog in its queue at a tick, as the baselines have it in hand. Later ticks come up to
// 59 s late.
func scheduledHandlers(w *world, keys []string) time.Time {
	require.NoError(w, operate.Pause(w.ctx, w.operator(), w.service(silvertext.Name)))
	w.put(keys...)
	require.NoError(w, w.deliver(keys...))
	require.NoError(w, operate.Resume(w.ctx, w.operator(), w.service(silvertext.Name)))

	d, began := newDice(0), time.Now()
	w.startWith(func() []time.Duration { return []time.Duration{min(d.between(0, 59*time.Second), time.Since(began))} })
	w.until(5*time.Hour, "all have started", func() bool { return w.silvertext.Stats().Charges == len(keys) })
	return began
}

func (l workload) measure(t *testing.T, seed int, run client) (s score) {
	simulate(t, func(w *world) {
		w.silvertext = l.vendor(seed, 1)
		w.vendors = w.silvertext
		began := run(w, names("", l.documents))
		s = l.score(seed, w.silvertext.Stats(), began, 1)
	})
	return s
}

func (l workload) require(t *testing.T, s score) {
	t.Helper()
	require.GreaterOrEqual(t, s.share, l.target, l.name)
	require.Zero(t, s.throttled, l.name)
	require.LessOrEqual(t, s.conflictsPerMinute, float64(l.held)*0.7, l.name)
}

// Time is virtual here, so this holds on any machine.
func TestScheduledHandlersRunNearTheCeiling(t *testing.T) {
	t.Parallel()
	for _, l := range size(workloads[:2], workloads) {
		t.Run(l.name, func(t *testing.T) { l.require(t, l.measure(t, 1, scheduledHandlers)) })
	}
}
