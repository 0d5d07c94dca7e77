package main

import (
	"context"
	"errors"
	"strings"
	"time"

	"tidegate/shared/app/operate"
)

type doctorCommand struct {
	targetFlags
	output
	SpendOne bool          `help:"Also run one paid check, and show each raw reply beside what the contract made of it."`
	Timeout  time.Duration `default:"5m" help:"Give up after this long."`
}

func (doctorCommand) Help() string {
	return `Without --spend-one it spends nothing.

    tidegate doctor
    tidegate doctor --stack tidegate --spend-one`
}

func (c doctorCommand) Run(ctx context.Context, out *console) error {
	in, err := c.openAnyway(ctx, "")
	if err != nil {
		return err
	}
	defer in.Close()
	ctx, stop := context.WithCancel(ctx)
	defer time.AfterFunc(c.Timeout, stop).Stop()

	doctor := &operate.Doctor{Installation: in.Installation}
	var exchanges []operate.Exchange
	if doctor.Expect("configuration", in.broken, "valid: %s", in.configName) {
		if in.stack != nil {
			examineBucket(ctx, doctor, in)
			doctor.Stack(ctx, *in.stack)
		}
		doctor.Vendors(ctx)
		if c.SpendOne {
			exchanges = doctor.SpendOne(ctx)
		}
	}

	data := struct {
		Healthy   bool                `json:"healthy"`
		Diagnoses []operate.Diagnosis `json:"diagnoses"`
		Exchanges []operate.Exchange  `json:"exchanges,omitempty"`
	}{doctor.Healthy(), doctor.Diagnoses, exchanges}
	err = show(out, c.output, in.simulated, data, func() {
		for _, e := range exchanges {
			out.say("%s", e.Request)
			out.say("  reply %d: %s", e.Status, e.Reply)
			out.say("  read as:   %s", e.Reading)
		}
		var rows [][]string
		for _, d := range doctor.Diagnoses {
			for line := range strings.SplitSeq(d.Detail, "\n") {
				rows = append(rows, []string{string(d.Level), d.Subject, line})
			}
		}
		out.table(rows)
	})
	if err == nil && !data.Healthy {
		return exit(exitUnable)
	}
	return err
}

func examineBucket(ctx context.Context, doctor *operate.Doctor, in *installation) {
	doctor.Bucket(ctx)
	sends, err := in.stack.SendsEvents(ctx)
	if err == nil && !sends {
		err = errors.New(in.stack.DocumentsBucket + " does not send its events to EventBridge, so uploads wait for the nightly scan; " +
			"docs/deploying.md says how to turn that on and keep the bucket's other notifications")
	}
	doctor.Expect("uploads", err, "%s sends its events to EventBridge", in.stack.DocumentsBucket)
}
