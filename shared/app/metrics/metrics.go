// Package metrics writes CloudWatch metrics as log lines, in the embedded metric format. They are few, and none is
// for a document, because each is billed by the month.
package metrics

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"tidegate/shared/config"
	"tidegate/shared/engine/dispatch"
	"tidegate/shared/store/blob"
)

// Namespace and Dimension are where template.yaml's alarms and dashboard look. The logger carries the dimension's
// value, the stack's name, as an attribute.
const (
	Namespace = "Tidegate"
	Dimension = "Stack"
)

// Name is a metric.
type Name string

// The metrics.
const (
	Started      Name = "Started"
	Finished     Name = "Finished"
	Throttled    Name = "Throttled"
	InFlight     Name = "InFlight"
	Halted       Name = "Halted"
	Stalled      Name = "Stalled"
	ScanAgeHours Name = "ScanAgeHours"
	ConfigBroken Name = "ConfigBroken"
	AccessDenied Name = "AccessDenied"
	// BacklogAgeMinutes tells a stack that is paused or out of budget from one that has nothing to do.
	BacklogAgeMinutes Name = "BacklogAgeMinutes"
)

// Set is the metrics of one invocation.
type Set map[Name]int

// Flag raises a metric to 1 if the condition holds, and otherwise makes sure that it is reported.
func (s Set) Flag(name Name, raised bool) {
	if s[name] += 0; raised {
		s[name] = 1
	}
}

// Add adds what a loop has done.
func (s Set) Add(t dispatch.Tally) {
	s[Started] += t.Started
	s[Finished] += t.Finished
	s[Throttled] += t.Throttled
}

// Note counts an error that has an alarm of its own.
func (s Set) Note(err error) {
	switch {
	case errors.Is(err, config.ErrBroken):
		s[ConfigBroken]++
	case errors.Is(err, blob.ErrDenied):
		s[AccessDenied]++
	}
}

// Emit writes the set as one line, if it has anything. log must write JSON.
func (s Set) Emit(ctx context.Context, log *slog.Logger) {
	type metric struct{ Name Name }
	type directive struct {
		Namespace  string
		Dimensions [][]string
		Metrics    []metric
	}
	if len(s) == 0 {
		return
	}
	d := directive{Namespace: Namespace, Dimensions: [][]string{{Dimension}}}
	var attrs []slog.Attr
	for _, name := range slices.Sorted(maps.Keys(s)) {
		d.Metrics = append(d.Metrics, metric{name})
		attrs = append(attrs, slog.Int(string(name), s[name]))
	}
	log.LogAttrs(ctx, slog.LevelInfo, "metrics", append(attrs,
		slog.Group("_aws", slog.Int64("Timestamp", time.Now().UnixMilli()), slog.Any("CloudWatchMetrics", []directive{d})))...)
}
