package dispatch

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"tidegate/shared/check"
	"tidegate/shared/engine/ledger"
)

// sections returns the sections of a website that are followed.
func (w websites) sections(website int) []check.Section {
	configured := w.Config.Silktide.Websites
	if len(configured) == 0 {
		return []check.Section{{Website: website}}
	}
	var sections []check.Section
	for _, site := range configured {
		if site.ID == website {
			sections = append(sections, site.Target())
		}
	}
	return sections
}

// spawn makes the jobs of the survey's round, unless it has them, and stops following sections that are no longer
// wanted. Doing it twice does nothing more.
func (w websites) spawn(ctx context.Context, survey check.Job, list listing) error {
	if survey.Spawned == survey.Round {
		return nil
	}
	names := map[check.Section]string{}
	for _, site := range w.Config.Silktide.Websites {
		names[site.Target()] = cmp.Or(site.Name, names[site.Target()], list[site.ID].Name)
	}
	if len(names) == 0 {
		for id, site := range list {
			names[check.Section{Website: id}] = site.Name
		}
	}

	var group errgroup.Group
	group.SetLimit(8)
	for _, s := range slices.SortedFunc(maps.Keys(names), check.Section.Compare) {
		group.Go(func() error {
			return w.Ledger.Update(ctx, func(tx *ledger.Tx) error { return w.begin(ctx, tx, s, names[s], survey.Round, list) })
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}

	for site, err := range w.Ledger.Websites(ctx) {
		if _, wanted := names[site.Section]; err == nil && !wanted {
			err = w.Ledger.Update(ctx, func(tx *ledger.Tx) error {
				stored, err := tx.Website(ctx, site.Section)
				if err == nil {
					*stored = check.Website{} // its readings stay, should it come back
				}
				return err
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// begin enters a section in a round: its website is tested first, or else its scores are read at once.
func (w websites) begin(ctx context.Context, tx *ledger.Tx, s check.Section, name string, round check.Round, list listing) error {
	site, err := tx.Website(ctx, s)
	if err != nil {
		return err
	}
	site.Section, site.Name, site.Asked = s, cmp.Or(name, site.Name), max(site.Asked, round)
	if !w.Config.Silktide.Retests(s.Website) {
		return w.askScores(ctx, tx, s, round)
	}

	test, err := tx.Job(ctx, check.TestJob(s.Website))
	if err != nil {
		return err
	}
	switch listed, ok := list[s.Website]; {
	case test.Round >= round && test.State == check.Done:
		return w.askScores(ctx, tx, s, round)
	case test.Round >= round:
	case test.Active() && test.State != check.Queued: // a test that is under way serves this round too
		test.Round = round
	default:
		*test = check.Job{ID: test.ID, Kind: check.KindTest, Section: check.Section{Website: s.Website}, Round: round, TestedAt: listed.TestedAt}
		if test.Ask(w.Clock.Now()); !ok {
			test.Fail(notListed, w.gate.Wire, w.Clock.Now())
		}
	}
	return nil
}

// BeginRound asks for a round of website scores, unless that one or a later has been asked for.
func (e Env) BeginRound(ctx context.Context, round check.Round) error {
	return e.askSurvey(ctx, func(job *check.Job) bool {
		later := round > job.Round
		job.Round = max(job.Round, round)
		return later
	})
}

// ContinueRound begins a round, unless a recent one still has work left. It then goes on with that one, under the
// present configuration, so that a run which was cut short does not test any website twice.
func (e Env) ContinueRound(ctx context.Context) error {
	heads, err := e.Ledger.Heads(ctx, check.Silktide, func(string) bool { return false })
	if err != nil {
		return err
	}
	unfinished := slices.ContainsFunc(heads, func(e ledger.Entry) bool { return e.Lane != ledger.RetestLane })
	return e.askSurvey(ctx, func(job *check.Job) bool {
		if now := e.Clock.Now(); !unfinished || job.Round < check.NewRound(now.Add(-24*time.Hour)) {
			job.Round = max(job.Round, check.NewRound(now))
		}
		job.Spawned = ""
		return true
	})
}

// askSurvey makes the survey due now, if set says so.
func (e Env) askSurvey(ctx context.Context, set func(*check.Job) bool) error {
	return e.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		job, err := tx.Job(ctx, check.SurveyJob)
		if err != nil || !set(job) {
			return err
		}
		if job.Kind = check.KindSurvey; !job.Active() {
			job.Ask(e.Clock.Now())
		}
		job.Due = e.Clock.Now()
		return nil
	})
}
