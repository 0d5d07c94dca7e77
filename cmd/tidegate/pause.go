package main

import (
	"context"

	"tidegate/shared/app/operate"
	"tidegate/shared/check"
	"tidegate/shared/engine/dispatch"
)

// vendorFlags are those of pause and resume.
type vendorFlags struct {
	targetFlags
	Vendor check.Vendor `arg:"" optional:"" enum:"silvertext,silktide,both" default:"both" help:"silvertext, silktide or both."`
}

type pauseCommand struct{ vendorFlags }

func (pauseCommand) Help() string {
	return `Uploads and scans are still queued.

    tidegate pause --stack tidegate silvertext`
}

func (c pauseCommand) Run(ctx context.Context, out *console) error {
	return c.order(ctx, out, operate.Pause, "is paused")
}

type resumeCommand struct{ vendorFlags }

func (resumeCommand) Help() string {
	return `If the cause of a halt is still there, the vendor halts again.

    tidegate resume --stack tidegate`
}

func (c resumeCommand) Run(ctx context.Context, out *console) error {
	return c.order(ctx, out, operate.Resume, "is resumed")
}

func (f vendorFlags) order(ctx context.Context, out *console, do func(context.Context, dispatch.Env, check.Vendor) error, done string) error {
	in, err := f.openAnyway(ctx, "")
	if err != nil {
		return err
	}
	defer in.Close()
	for _, v := range check.Vendors {
		if f.Vendor != v && f.Vendor != "both" {
			continue
		}
		if err := do(ctx, in.Env, v); err != nil {
			return err
		}
		out.say("%s %s.", v, done)
	}
	return nil
}
