package main

import (
	"context"

	"tidegate/shared/app/local"
	"tidegate/shared/engine/scan"
)

type scanCommand struct {
	targetFlags
	Folder string `arg:"" optional:"" help:"The folder of documents (default: that of the latest run)."`
}

func (scanCommand) Help() string {
	return `A stack begins within a minute, and does all that the nightly scan does. A state folder is brought up to date at once,
and its work waits for the next "tidegate run".

    tidegate scan --stack tidegate`
}

func (c scanCommand) Run(ctx context.Context, out *console) error {
	in, err := c.open(ctx, c.Folder)
	if err != nil {
		return err
	}
	defer in.Close()
	if in.stack != nil {
		id, err := scan.Request(ctx, in.Ledger)
		if err == nil {
			out.say("Scan %s begins within a minute, or when the one under way has been walked. Follow it with `tidegate status%s`.", id, in.flags)
		}
		return err
	}

	if err := in.folder.usable(in.Config.Documents.Exclude); err != nil {
		return err
	}
	services, err := in.Services(ctx)
	if err != nil {
		return err
	}
	services.Checks = in.Config.Silvertext.Enabled // nothing is sent, so no key is needed
	extractor := newExtractor()
	defer extractor.Close()
	taker := in.intake(services)
	taker.Extract = extractor.Text
	var status error
	err = local.Walk(ctx, taker, func(err error) { out.warn("%v", err); status = exit(exitUnable) })
	if err == nil {
		err = in.folder.remember(ctx, in.Data)
	}
	if err != nil {
		return err
	}
	out.say("The folder has been walked. `tidegate run%s %s` sends what is queued.", in.flags, in.folder.path)
	return status
}
