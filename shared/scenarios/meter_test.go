package scenarios

import (
	"context"
	"log/slog"
	"maps"
	"strings"
	"sync"

	"tidegate/shared/app/metrics"
	"tidegate/shared/store/table"
)

// meter counts what AWS would bill, by function.
type meter struct {
	mu     sync.Mutex
	counts usage
}

// usage maps "function what" to an amount.
type usage map[string]float64

func (m *meter) count(function, what string, n float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.counts[function+" "+what] += n
}

// reset returns the usage so far, and starts again from nothing.
func (m *meter) reset() usage {
	m.mu.Lock()
	defer m.mu.Unlock()
	u := maps.Clone(m.counts)
	clear(m.counts)
	return u
}

// of sums the amounts whose names hold any of the given parts.
func (u usage) of(parts ...string) (sum float64) {
	for name, n := range u {
		for _, part := range parts {
			if strings.Contains(name, part) {
				sum += n
				break
			}
		}
	}
	return sum
}

// itemBytes is an item's size as DynamoDB counts it, with its attributes' names and its version.
func itemBytes(key table.Key, data string) int { return len(key.PK) + len(key.SK) + len(data) + 40 }

// read counts a consistent read: a unit for each 4 KB begun.
func (m *meter) read(function string, items ...table.Item) {
	size := 0
	for _, item := range items {
		size += itemBytes(item.Key, item.Data)
	}
	m.count(function, "read-units", float64(size/4096+1))
}

// write counts a commit, applied or not: a unit for each KB begun of each item, and twice that in a transaction.
func (m *meter) write(function string, writes []table.Write) {
	units := 0
	for _, w := range writes {
		units += itemBytes(w.Key, w.Data)/1024 + 1
	}
	m.count(function, "write-units", float64(units*min(len(writes), 2)))
}

// logbook is the functions' log. It keeps the latest value of each metric, and counts the lines.
type logbook struct {
	world    *world
	function string
}

func (logbook) Enabled(context.Context, slog.Level) bool { return true }
func (l logbook) WithAttrs([]slog.Attr) slog.Handler     { return l }
func (l logbook) WithGroup(string) slog.Handler          { return l }

func (l logbook) Handle(_ context.Context, r slog.Record) error {
	l.world.meter.count(l.function, "log-lines", 1)
	l.world.mu.Lock()
	defer l.world.mu.Unlock()
	line := l.function + " " + r.Time.UTC().Format("02 15:04:05.000 ") + r.Message
	r.Attrs(func(a slog.Attr) bool {
		if a.Value.Kind() == slog.KindInt64 && r.Message == "metrics" {
			l.world.metrics[metrics.Name(a.Key)] = int(a.Value.Int64())
		} else if r.Level > slog.LevelInfo {
			line += " " + a.String()
		}
		return true
	})
	if r.Level > slog.LevelInfo {
		l.world.warnings = append(l.world.warnings, line)
	}
	return nil
}
