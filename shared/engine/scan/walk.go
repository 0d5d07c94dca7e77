// Package scan is the nightly walk of a source: it queues what is new, changed or due again, drops what has vanished,
// and downloads nothing that is unchanged.
package scan

import (
	"context"
	"errors"
	"iter"

	"tidegate/shared/check"
	"tidegate/shared/engine/intake"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/store/blob"
)

// Pair is what the source and the ledger each hold for one key. One of the two may be zero.
type Pair struct {
	Key    string
	Object blob.Object
	Record check.Document
}

// Pairs yields every key after the given one that has an object or a record, by merging the two ordered listings.
// That takes a call for each page, and none for a document.
func Pairs(ctx context.Context, in *intake.Intake, after string) iter.Seq2[Pair, error] {
	return ledger.Join(in.Source.List(ctx, in.Prefix, after), func(o blob.Object) string { return o.Key }, in.Ledger.Documents(ctx, after),
		func(key string, object blob.Object, record check.Document) Pair { return Pair{key, object, record} })
}

// Walk is one pass over a source. Walks are safe to repeat and to overlap.
type Walk struct {
	*intake.Intake
	// Origin says how an object that needs attention is taken in.
	Origin func(blob.Object) intake.Origin
	// Passed, if set, is told each key that has been dealt with, and stops the walk by returning an error.
	Passed func(key string) error
	// Unreachable is told of each object that could not be reached. The walk goes on.
	Unreachable func(error)
}

// Run walks the keys after the given one, and then does the housekeeping that falls to every scan.
func (w Walk) Run(ctx context.Context, after string) error {
	for pair, err := range Pairs(ctx, w.Intake, after) {
		if err == nil && !w.settled(pair) {
			err = w.Take(ctx, pair.Key, w.Origin(pair.Object))
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if errors.As(err, new(intake.SourceError)) {
			w.Unreachable(err)
			err = nil
		}
		if err == nil && w.Passed != nil {
			err = w.Passed(pair.Key)
		}
		if err != nil {
			return err
		}
	}
	if err := w.retryUnderNewContract(ctx); err != nil {
		return err
	}
	return w.sweep(ctx)
}

// settled reports whether a key needs nothing.
func (w Walk) settled(p Pair) bool {
	if p.Object.Key == "" || !w.Tracks(p.Key) {
		return p.Record.Key == ""
	}
	return w.Describes(p.Record, p.Object) && !w.Due(p.Record, w.Clock.Now())
}
