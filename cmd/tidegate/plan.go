package main

import (
	"context"
	"strconv"

	"tidegate/shared/app/operate"
	"tidegate/shared/engine/dispatch"
)

type planCommand struct {
	targetFlags
	output
	Folder string `arg:"" optional:"" help:"The folder of documents (default: that of the latest run)."`
}

func (planCommand) Help() string {
	return `It calls no vendor, downloads nothing and needs no key. With --config it tries a configuration before it is pushed.

    tidegate plan ./documents
    tidegate plan --stack tidegate --config tidegate.yaml`
}

func (c planCommand) Run(ctx context.Context, out *console) error {
	in, err := c.open(ctx, c.Folder)
	if err != nil {
		return err
	}
	defer in.Close()
	if in.stack == nil {
		if err := in.folder.usable(in.Config.Documents.Exclude); err != nil {
			return err
		}
	}
	taker := in.intake(dispatch.Services{Checks: in.Config.Silvertext.Enabled})
	for _, problem := range in.Config.Astray(in.Prefix) {
		out.warn("%v", problem)
	}
	plan, err := operate.MakePlan(ctx, taker)
	if err != nil {
		return err
	}
	return show(out, c.output, in.simulated, plan, func() {
		rows := [][]string{{"folder", "send", "unchanged", "skipped", "excluded", "vanished", "public"}}
		plan.Total.Folder = "total"
		for _, f := range append(plan.Folders, plan.Total) {
			row := []string{f.Folder}
			for _, n := range []int{f.Send, f.Unchanged, f.Skipped, f.Excluded, f.Vanished, f.Public} {
				row = append(row, strconv.Itoa(n))
			}
			rows = append(rows, row)
		}
		out.table(rows)
		switch budgets := in.Config.Silvertext; {
		case plan.Checks == 0:
			out.say("Nothing would be sent.")
		case plan.Days == 0:
			out.say("Up to %d checks would be queued, and none would start: a budget is 0.", plan.Checks)
		default:
			out.say("Up to %d checks, over %d day(s), done about %s (daily_budget %v, monthly_budget %v).",
				plan.Checks, plan.Days, moment(plan.DoneAbout), budgets.DailyBudget, budgets.MonthlyBudget)
		}
	})
}
