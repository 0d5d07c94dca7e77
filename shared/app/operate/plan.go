package operate

import (
	"context"
	"maps"
	"math"
	"path"
	"slices"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/intake"
	"tidegate/shared/engine/scan"
	"tidegate/shared/extract"
)

// Plan is what a scan would do.
type Plan struct {
	Folders []Folder `json:"folders"`
	Total   Folder   `json:"total"`
	// Checks is the most that would be paid for. Copies of a text and unreadable files, which only reading finds,
	// make it fewer.
	Checks int `json:"checks"`
	// Days is how many days the limits and budgets would spread them over. It is 0 if a budget lets none start.
	Days      int       `json:"days"`
	DoneAbout time.Time `json:"done_about,omitzero"`
}

// Folder counts the objects that lie directly in one folder.
type Folder struct {
	Folder    string `json:"folder"`
	Send      int    `json:"send"`      // new, changed, due again or still queued
	Unchanged int    `json:"unchanged"` // costs nothing
	Skipped   int    `json:"skipped"`   // of a type or size that is not read
	Excluded  int    `json:"excluded"`
	Vanished  int    `json:"vanished"`
	Public    int    `json:"public"` // under a website's prefix, so its URL goes to Silktide when it changes
}

// MakePlan compares the source with the ledger. It downloads nothing, changes nothing and calls no vendor.
func MakePlan(ctx context.Context, in *intake.Intake) (Plan, error) {
	now := time.Now()
	queued := map[string]bool{}
	for e, err := range in.Ledger.Queue(ctx, check.Silvertext) {
		if err != nil {
			return Plan{}, err
		}
		queued[e.Job] = true
	}

	plan := Plan{Folders: []Folder{}}
	folders := map[string]*Folder{}
	for p, err := range scan.Pairs(ctx, in, "") {
		if err != nil {
			return Plan{}, err
		}
		if extract.Ignored(p.Key) {
			continue
		}
		name := path.Dir(p.Key) + "/"
		if folders[name] == nil {
			folders[name] = &Folder{Folder: name}
		}
		for _, f := range []*Folder{folders[name], &plan.Total} {
			f.count(in, p, queued[p.Record.Job], now)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		plan.Folders = append(plan.Folders, *folders[name])
	}

	state, err := in.Gate(check.Silvertext).Load(ctx)
	if plan.Checks = plan.Total.Send; err != nil || plan.Checks == 0 {
		return plan, err
	}
	if left, ever := state.Forecast(0, plan.Checks, now); ever {
		plan.Days, plan.DoneAbout = max(int(math.Ceil(left.Hours()/24)), 1), now.Add(left).UTC().Truncate(time.Minute)
	}
	return plan, nil
}

func (f *Folder) count(in *intake.Intake, p scan.Pair, queued bool, now time.Time) {
	switch {
	case p.Object.Key == "":
		f.Vanished++
		return
	case !in.Tracks(p.Key):
		f.Excluded++
		return
	case !in.Services.Checks || intake.Refuse(p.Object) != nil:
		f.Skipped++
	case queued || !in.Describes(p.Record, p.Object) || in.Due(p.Record, now):
		f.Send++
	default:
		f.Unchanged++
	}
	if len(in.Config.Silktide.Places(p.Key)) > 0 {
		f.Public++
	}
}
