package gate_test

import (
	"flag"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"tidegate/shared/engine/gate"
)

var epoch = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestNoIntervalHoldsMoreThanTheLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit, maxRuns := rapid.IntRange(1, 30).Draw(t, "limit"), rapid.IntRange(1, 40).Draw(t, "maxRuns")
		span := time.Duration(rapid.Int64Range(1, int64(time.Minute)).Draw(t, "span"))
		var w gate.Window
		var sends []time.Time
		now := epoch
		for range 150 {
			now = now.Add(time.Duration(rapid.Int64Range(0, int64(span)/int64(limit)).Draw(t, "pause")))
			if next := w.Next(1, limit, span); next.After(now) {
				now = next
			}
			grace := time.Duration(rapid.Int64Range(0, int64(span)).Draw(t, "grace"))
			w.Take(1, now, now.Add(grace), span, maxRuns)
			sends = append(sends, now.Add(time.Duration(rapid.Int64Range(0, int64(grace)).Draw(t, "delay"))))

			stored, err := w.MarshalText()
			require.NoError(t, err)
			require.NoError(t, w.UnmarshalText(stored))
		}
		for _, from := range sends {
			within := 0
			for _, at := range sends {
				if !at.Before(from) && at.Sub(from) <= span {
					within++
				}
			}
			require.LessOrEqual(t, within, limit)
		}
	})
}

func TestPermitIsFreeAsSoonAsTheOldestHasAged(t *testing.T) {
	var w gate.Window
	for i := range 3 {
		require.Zero(t, w.Next(1, 3, time.Minute))
		at := epoch.Add(time.Duration(i) * time.Second)
		w.Take(1, at, at, time.Minute, 10)
	}
	require.WithinDuration(t, epoch.Add(time.Minute), w.Next(1, 3, time.Minute), time.Millisecond)
	require.WithinDuration(t, epoch.Add(62*time.Second), w.Next(1, 1, time.Minute), time.Millisecond, "a lowered limit holds at once")
}

func TestClockThatIsBehindDoesNotTakeTheLogBack(t *testing.T) {
	var w gate.Window
	w.Take(1, epoch, epoch, time.Minute, 10)
	behind := epoch.Add(-10 * time.Second)
	w.Take(1, behind, behind, time.Minute, 10)
	require.Equal(t, 2, w.Used(epoch.Add(59*time.Second), time.Minute))
}

func TestDamagedWindowIsRefused(t *testing.T) {
	for name, text := range map[string]string{
		"not base64": "!", "a time with no count": "AQ", "a count of none": "AQA", "an endless varint": "////////////////",
	} {
		require.Error(t, new(gate.Window).UnmarshalText([]byte(text)), name)
	}
}

func FuzzWindow(f *testing.F) {
	var w gate.Window
	for i := range 5 {
		at := epoch.Add(time.Duration(i*i) * time.Second)
		w.Take(1, at, at, time.Minute, 3)
		text, _ := w.MarshalText()
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var w, again gate.Window
		if w.UnmarshalText(text) != nil {
			return
		}
		before := w.Used(epoch, time.Minute)
		w.Take(1, epoch, epoch, time.Minute, 2)
		stored, err := w.MarshalText()
		require.NoError(t, err)
		require.NoError(t, again.UnmarshalText(stored))
		require.Equal(t, before+1, again.Used(epoch, time.Minute))
	})
}
