package silktide

import (
	"context"
	"fmt"
	"strconv"

	"tidegate/shared/check"
	"tidegate/shared/engine/ledger"
)

// The kinds of job, each with a lane of its own.
const (
	kindSurvey check.Kind = "survey" // list the websites, to begin a round and to see which tests have ended
	kindRetest check.Kind = "retest" // send a batch of public URLs to be retested
	kindTest   check.Kind = "test"   // test a website
	kindScores check.Kind = "scores" // read a section's scores

	surveyLane check.Lane = "1-survey"
	retestLane check.Lane = "2-retests"
	testLane   check.Lane = "3-tests"
	scoreLane  check.Lane = "4-scores"
)

var lanes = map[check.Kind]check.Lane{kindSurvey: surveyLane, kindRetest: retestLane, kindTest: testLane, kindScores: scoreLane}

// progress is what a job has to remember.
type progress struct {
	Round    check.Round   `json:"round,omitempty"`
	Spawned  check.Round   `json:"spawned,omitempty"`   // survey: the latest round whose jobs all exist
	Section  check.Section `json:"section,omitzero"`    // test and scores
	TestedAt string        `json:"tested_at,omitempty"` // test: what the list said before it
	Seen     bool          `json:"seen,omitempty"`      // test: the list has shown it under way
	Keys     []string      `json:"keys,omitempty"`      // retest: the documents
}

func progressOf(job check.Job) progress { return check.ReadProgress[progress](job.Progress) }

// set makes a job one of Silktide's, of the given kind and with the given progress.
func set(job *check.Job, kind check.Kind, p progress) {
	job.Vendor, job.Kind, job.Lane, job.Nightly, job.Progress = Name, kind, lanes[kind], kind != kindRetest, check.ProgressOf(p)
}

// SurveyJob is the id of the one job that lists the websites.
const SurveyJob = "survey"

// TestJob returns the id of the job that tests a website.
func TestJob(website int) string { return "test-" + strconv.Itoa(website) }

// ScoresJob returns the id of the job that reads a section's scores.
func ScoresJob(s check.Section) string { return fmt.Sprintf("scores-%d-%d", s.Website, s.ID) }

// Survey is how the listing of the websites stands.
type Survey struct {
	// Status is StatusPending, StatusError, or none once they have been listed. Reason explains an error.
	Status check.Status
	Reason string
	// Round is the latest that has been asked for. Unreached means that some websites have yet to be entered in it.
	Round     check.Round
	Unreached bool
}

// ReadSurvey returns how the listing of the websites stands.
func ReadSurvey(ctx context.Context, l *ledger.Ledger) (Survey, error) {
	job, err := l.Job(ctx, SurveyJob)
	p := progressOf(job)
	s := Survey{Round: p.Round}
	switch {
	case job.State == check.Errored:
		s.Status, s.Reason = check.StatusError, job.Reason
	case job.Active() && p.Spawned != p.Round:
		s.Status = check.StatusPending
	}
	s.Unreached = s.Status != "" && p.Spawned != p.Round
	return s, err
}

// WebsiteStatus says whether a section is StatusChecked, StatusPending or StatusError, and for an error, why.
func WebsiteStatus(ctx context.Context, l *ledger.Ledger, site check.Website) (check.Status, string, error) {
	if site.Read >= site.Asked && !site.ReadAt.IsZero() {
		return check.StatusChecked, "", nil
	}
	for _, id := range []string{TestJob(site.Section.Website), ScoresJob(site.Section)} {
		job, err := l.Job(ctx, id)
		if err != nil {
			return "", "", err
		}
		if job.State == check.Errored && progressOf(job).Round >= site.Asked {
			return check.StatusError, job.Reason, nil
		}
	}
	return check.StatusPending, "", nil
}
