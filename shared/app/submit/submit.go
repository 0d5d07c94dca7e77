// Package submit is the submit function: it takes in uploads, walks the nightly scan, and starts what it has queued
// if the gate allows.
package submit

import (
	"context"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"tidegate/shared/check"
	"tidegate/shared/config"
	"tidegate/shared/engine/dispatch"
	"tidegate/shared/engine/intake"
	"tidegate/shared/engine/metrics"
	"tidegate/shared/engine/scan"
	"tidegate/shared/store/blob"
)

// Event is a batch of uploads, the nightly schedule's event, or, if it is empty, the minute schedule's.
type Event struct {
	Records []events.SQSMessage `json:"Records,omitempty"`
	Scan    time.Time           `json:"scan,omitzero"`
}

// Handler serves submit's events. Its Env's Config is read anew for each invocation that has work.
type Handler struct {
	dispatch.Env
	Documents blob.Source
	Bucket    string // the name of Documents
	Extract   intake.Extract
	// Zone is the nightly schedule's, which decides what a date is.
	Zone *time.Location
}

// Handle serves one event. It names the messages of a batch that must be delivered again.
func (h Handler) Handle(ctx context.Context, event Event) (response events.SQSEventResponse, err error) {
	call := invocation{Handler: h, metrics: metrics.Set{}}
	defer func() {
		call.metrics.Note(err)
		call.metrics.Emit(ctx, h.Log)
	}()

	// The last tenth of the invocation is kept for saving its place and starting what it has queued.
	work := ctx
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		work, cancel = context.WithTimeout(ctx, time.Until(deadline)*9/10)
		defer cancel()
	}
	if len(event.Records) > 0 {
		response, err = call.uploads(work, event.Records)
	} else {
		err = call.scan(work, event.Scan)
	}
	if call.queued {
		call.start(ctx)
	}
	return response, err
}

// invocation is a Handler with what one event adds to it.
type invocation struct {
	Handler
	metrics metrics.Set
	queued  bool
}

func (c *invocation) intake(ctx context.Context) (in *intake.Intake, err error) {
	if c.Config, err = config.Load(ctx, c.Data); err != nil {
		return nil, err
	}
	services, err := c.Services(ctx)
	return &intake.Intake{
		Env: c.Env, Services: services, Source: c.Documents, Extract: c.Extract,
		Queued: func() { c.queued = services.Checks },
	}, err
}

func (c *invocation) scan(ctx context.Context, scheduled time.Time) error {
	if !scheduled.IsZero() {
		if err := scan.Schedule(ctx, c.Ledger, scheduled, c.Zone); err != nil {
			return err
		}
	}
	scans, claimed, err := scan.Claim(ctx, c.Ledger, c.Zone)
	if err != nil {
		return err
	}
	if c.metrics[metrics.ScanAgeHours] = int(time.Since(scans.Fresh).Hours()); !claimed {
		return nil
	}
	in, err := c.intake(ctx)
	if err != nil {
		return err // the lease lapses, and a later tick tries again
	}
	return scan.Continue(ctx, in, scans, func(err error) {
		c.metrics.Note(err)
		c.Log.Error("the scan passed over a document", "error", err)
	})
}

// start spares new work the wait for the next poll. The work is safely queued whatever happens here.
func (c *invocation) start(ctx context.Context) {
	loop := c.Loop(check.Silvertext)
	if err := loop.Kick(ctx); err != nil {
		c.Log.Warn("queued work is left for poll to start", "error", err)
	}
	loop.Tally().AddTo(c.metrics)
}
