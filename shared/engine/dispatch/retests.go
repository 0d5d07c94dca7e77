package dispatch

import (
	"context"
	"slices"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/silktide"
)

// retest sends a batch of documents' public URLs. They are worked out only now, so a key that has since become
// private or excluded is not sent.
func (w websites) retest(job check.Job) step {
	var urls []string
	sections := map[check.Section]bool{}
	for _, key := range job.Keys {
		for _, place := range w.Config.Silktide.Places(key) {
			if w.Wants(key) {
				urls, sections[place.Section] = append(urls, place.URL), true
			}
		}
	}
	slices.Sort(urls)
	return step{
		request: silktide.Update(slices.Compact(urls)),
		prepare: func(_ context.Context, t *turn, _ *check.Request) (bool, error) {
			if len(urls) == 0 {
				*t.job = check.Job{}
			}
			return len(urls) > 0, nil
		},
		accept: func(ctx context.Context, reply []byte, sent time.Time) (transition, error) {
			if err := silktide.ReadUpdate(reply); err != nil {
				return nil, err
			}
			for section := range sections {
				if err := w.follow(ctx, section, sent); err != nil {
					return nil, err
				}
			}
			return func(_ context.Context, t *turn) error { t.job.Finish(t.now); return nil }, nil
		},
	}
}

// follow has a section's scores read once a retest has had time to settle. With only a CMS key there is no reading.
func (w websites) follow(ctx context.Context, s check.Section, requested time.Time) error {
	if key, err := w.Keys.Get(ctx, check.SilktideKey); err != nil || key.Value == "" {
		return err
	}
	return w.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		site, err := tx.Website(ctx, s)
		if err != nil || !site.RetestRequested.Before(requested) {
			return err
		}
		job, err := tx.Job(ctx, check.ScoresJob(s))
		if err != nil {
			return err
		}
		site.Section, site.RetestRequested = s, requested
		job.Kind, job.Section = check.KindScores, s
		job.Ask(w.Clock.Now().Add(w.Config.Silktide.Settle.Duration))
		return nil
	})
}
