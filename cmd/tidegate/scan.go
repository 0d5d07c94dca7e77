package main

import (
	"context"
	"slices"

	"tidegate/shared/app/builtin"
	"tidegate/shared/app/local"
	"tidegate/shared/check"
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
	on, err := in.On(ctx)
	if err != nil {
		return err
	}
	// Nothing is sent, so no key is needed.
	on.Remotes = slices.DeleteFunc(in.Config.Remotes(), func(r check.Remote) bool { return !r.Service().Enabled })
	readers := openReaders(out)
	defer readers.Close()
	walk := local.New(in.Installation, on, builtin.Readers(readers), nil)
	walk.Workers = readers.Size() + 1
	unreachable, err := walk.Walk(ctx)
	var status error
	for _, problem := range unreachable {
		out.warn("%v", problem)
		status = exit(exitUnable)
	}
	if err == nil {
		err = in.folder.remember(ctx, in.Data)
	}
	if err != nil {
		return err
	}
	out.say("The folder has been walked. `tidegate run%s %s` sends what is queued.", in.flags, in.folder.path)
	return status
}
