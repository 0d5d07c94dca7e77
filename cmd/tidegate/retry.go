package main

import (
	"context"

	"tidegate/shared/app/operate"
)

type retryCommand struct {
	targetFlags
	Keys []string `arg:"" optional:"" name:"key" help:"The documents. With none, every job that ended in error."`
}

func (retryCommand) Help() string {
	return `A check that the vendor still has is collected, not paid for again.

    tidegate retry --stack tidegate
    tidegate retry --stack tidegate inbox/policies/leave.docx`
}

func (c retryCommand) Run(ctx context.Context, out *console) error {
	in, err := c.open(ctx, "")
	if err != nil {
		return err
	}
	defer in.Close()
	if len(c.Keys) == 0 {
		n, err := operate.RetryAll(ctx, in.Env)
		out.say("Jobs queued again: %d.", n)
		return err
	}
	for _, key := range c.Keys {
		what, err := operate.Retry(ctx, in.Env, key)
		if err != nil {
			return err
		}
		out.say("%s %s.", key, what)
	}
	return nil
}
