package gate

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"slices"
	"time"
)

// Window is a sliding log of permits. It stays within a limit whatever the phase or kind of the vendor's own window.
type Window struct{ runs []run }

// run is some permits at one time. Runs are in rising order of time.
type run struct {
	at    int64 // Unix milliseconds
	count int64
}

// Next returns the earliest time at which n more permits leave no more than limit of them in any interval of span.
func (w Window) Next(n, limit int, span time.Duration) time.Time {
	var seen int64
	for _, r := range slices.Backward(w.runs) {
		seen += r.count
		if seen+int64(n) > int64(limit) {
			return time.UnixMilli(r.at + 1).Add(span)
		}
	}
	return time.Time{}
}

// Used returns how many permits still count at now.
func (w Window) Used(now time.Time, span time.Duration) int {
	var used int64
	for _, r := range w.live(now, span) {
		used += r.count
	}
	return int(used)
}

func (w Window) live(now time.Time, span time.Duration) []run {
	oldest := now.Add(-span).UnixMilli()
	first := slices.IndexFunc(w.runs, func(r run) bool { return r.at >= oldest })
	if first < 0 {
		return nil
	}
	return w.runs[first:]
}

// Take logs n permits that will be used no later than useBy, and forgets those that no longer count. To stay within
// maxRuns it moves permits later, never earlier, so a window may count high and never counts low.
func (w *Window) Take(n int, now, useBy time.Time, span time.Duration, maxRuns int) {
	runs := slices.Clone(w.live(now, span))
	at := useBy.Add(time.Millisecond - 1).UnixMilli()
	if last := len(runs) - 1; last >= 0 && runs[last].at >= at { // stored time never goes back
		runs[last].count += int64(n)
	} else {
		runs = append(runs, run{at, int64(n)})
	}
	for len(runs) > maxRuns {
		delay := func(i int) int64 { return (runs[i+1].at - runs[i].at) * runs[i].count }
		cheapest := 0
		for i := range len(runs) - 1 {
			if delay(i) < delay(cheapest) {
				cheapest = i
			}
		}
		runs[cheapest+1].count += runs[cheapest].count
		runs = slices.Delete(runs, cheapest, cheapest+1)
	}
	w.runs = runs
}

// MarshalText writes each run as two varints, its distance from the run before and its count, in base64.
func (w Window) MarshalText() ([]byte, error) {
	packed := make([]byte, 0, 4*len(w.runs)+8)
	var before int64
	for _, r := range w.runs {
		packed = binary.AppendUvarint(packed, uint64(r.at-before))
		packed = binary.AppendUvarint(packed, uint64(r.count))
		before = r.at
	}
	return base64.RawStdEncoding.AppendEncode(nil, packed), nil
}

// UnmarshalText reads what MarshalText wrote. It refuses anything else, because a misread window could count low.
func (w *Window) UnmarshalText(text []byte) error {
	const lastTime, mostPermits = 1 << 46, 1 << 31
	packed, err := base64.RawStdEncoding.AppendDecode(nil, text)
	if err != nil {
		return err
	}
	next := func(most int64) int64 {
		value, n := binary.Uvarint(packed)
		if n <= 0 || value == 0 || value > uint64(most) {
			err, packed = errors.New("not a window of permits"), nil
			return 0
		}
		packed = packed[n:]
		return int64(value)
	}
	runs := make([]run, 0, len(packed)/3+1)
	for at := int64(0); len(packed) > 0; {
		at += next(lastTime - at)
		runs = append(runs, run{at, next(mostPermits)})
	}
	if err == nil {
		w.runs = runs
	}
	return err
}
