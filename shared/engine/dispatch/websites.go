package dispatch

import (
	"context"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/silktide"
)

// endlessTest is how long a website's test may take before it ends in error.
const endlessTest = 48 * time.Hour

// websites is the work of Silktide: a survey begins a round and watches its tests, a test leads to scores, and a
// batch of retested URLs leads to scores too.
type websites struct {
	*Loop
	client silktide.Client
}

func (w websites) step(job check.Job, _ time.Time) step {
	switch job.Kind {
	case check.KindSurvey:
		return w.survey(job)
	case check.KindTest:
		return step{request: w.client.Test(job.Section.Website), slot: true, prepare: w.prepareTest, accept: acceptTest}
	case check.KindRetest:
		return w.retest(job)
	default:
		return scores(job)
	}
}

// prepareTest never repeats a start that may have been accepted, since it has no idempotency key. The job keeps its
// slot and waits for the survey to say whether it was.
func (w websites) prepareTest(_ context.Context, t *turn, _ *check.Request) (bool, error) {
	job := t.job
	switch end := job.Start.Sent.Add(endlessTest); {
	case job.State != check.Running && !job.Start.Unsure:
		return true, nil
	case t.now.Before(end):
		job.Parked, job.Due = false, end
		t.gate.Hold(job.ID, end)
	default:
		w.fail(t, "the website's test had not ended after two days")
	}
	return false, nil
}

func acceptTest(_ context.Context, reply []byte, _ time.Time) (transition, error) {
	return func(_ context.Context, t *turn) error {
		testing(t.job, t.now)
		return nil
	}, silktide.ReadTest(reply)
}

func testing(job *check.Job, now time.Time) {
	job.State, job.Reason, job.Due = check.Running, "", job.Start.Sent.Add(endlessTest)
	job.Start.Unsure, job.Start.Accepted = false, now
}

func scores(job check.Job) step {
	return step{request: silktide.Scores(job.Section), accept: func(_ context.Context, reply []byte, _ time.Time) (transition, error) {
		scores, err := silktide.ReadScores(reply)
		return func(ctx context.Context, t *turn) error {
			site, err := t.tx.Website(ctx, job.Section)
			if err == nil && site.Section == job.Section { // it is still followed
				// The round is the one that the request was sent in: a later one wants a later reading.
				t.tx.AddReading(site, job.Round, check.Reading{At: t.now, Scores: scores})
			}
			t.job.Finish(t.now)
			return err
		}, err
	}}
}

// askScores has a section's scores read for a round, once.
func (w websites) askScores(ctx context.Context, tx *ledger.Tx, s check.Section, round check.Round) error {
	job, err := tx.Job(ctx, check.ScoresJob(s))
	if err == nil && job.Round < round {
		job.Kind, job.Section, job.Round = check.KindScores, s, round
		job.Ask(w.Clock.Now())
	}
	return err
}
