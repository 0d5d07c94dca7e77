package publish

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/contract"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/report"
	"tidegate/shared/store/blob"
)

// documentHistory is how many results' scores a document keeps.
const documentHistory = 12

// row is a document's line in the index: what the ledger said of it when it was last read, and what only the index
// remembers.
type row struct {
	// Key is in bytes because a file's name need not be UTF-8, and JSON would change one that is not.
	Key    []byte         `json:"key"`
	Record check.Document `json:"record"`
	Job    jobState       `json:"job,omitzero"`
	Retest report.Retest  `json:"retest,omitzero"`
	// Stale means that the ledger has to be read again, and Touched that it was the feed that said so.
	Stale   bool `json:"stale,omitempty"`
	Touched bool `json:"touched,omitempty"`

	// Current is the latest result that the document has had. It outlasts a spell without one.
	Current  *result         `json:"current,omitempty"`
	Previous *result         `json:"previous,omitempty"`
	Older    []check.Reading `json:"older,omitempty"`

	Mark mark[check.Result] `json:"mark,omitzero"`
	// Settled identifies the last upload that got a verdict, and Batch is the announcement that it belongs in.
	Settled string `json:"settled,omitempty"`
	Batch   int    `json:"batch,omitempty"`
	// Page is the fingerprint of the page that was last written.
	Page string `json:"page,omitempty"`

	size int // in the index that it was read from
	// listed means that Record has just been read, and gone that the ledger has none.
	listed, gone bool
}

// jobState is the part of a check's job that a report needs.
type jobState struct {
	State  check.State  `json:"state"`
	Reason string       `json:"reason,omitempty"`
	Result check.Stored `json:"result,omitzero"`
	Upload bool         `json:"upload,omitempty"`
}

func (j jobState) active() bool { return check.Job{State: j.State}.Active() }

// result is a stored reply as a contract read it.
type result struct {
	Stored check.Stored `json:"stored"`
	// From is when it became the document's, which is after its check if the text had been seen before.
	From     time.Time `json:"from"`
	Contract string    `json:"contract"`
	// Value is the last reading that worked, and Problem is why the latest did not.
	Value   *check.Result `json:"value,omitempty"`
	Problem string        `json:"problem,omitempty"`
}

// mark keeps a value as it was at the last digest. An epoch is the time from one digest to the next.
type mark[T any] struct {
	Epoch  int `json:"epoch"`
	Before *T  `json:"before,omitempty"` // nil if there was none
}

// changing notes that a value is about to be replaced. Only the first change of an epoch counts.
func (m *mark[T]) changing(epoch int, old *T) {
	if m.Epoch != epoch {
		*m = mark[T]{epoch, old}
	}
}

// readLedger brings the row's record and jobs up to date.
func (r *row) readLedger(ctx context.Context, l *ledger.Ledger) error {
	if !r.listed {
		record, exists, err := l.Document(ctx, string(r.Key))
		if err != nil {
			return err
		}
		r.Record, r.gone = record, !exists
	}
	r.Job, r.Retest = jobState{}, report.Retest{}
	if r.Record.Links[check.FirstChecker].Job != "" {
		job, err := l.Job(ctx, r.Record.Links[check.FirstChecker].Job)
		if err != nil {
			return err
		}
		r.Job = jobState{job.State, job.Reason, job.Result, job.Upload}
	}
	if r.Record.Retest != "" {
		switch job, err := l.Job(ctx, r.Record.Retest); {
		case err != nil:
			return err
		case job.Active():
			r.Retest = report.Retest{Status: report.RetestPending}
		case job.State == check.Done:
			r.Retest = report.Retest{Status: report.RetestRequested, At: job.Ended.UTC()}
		case job.State == check.Errored:
			r.Retest = report.Retest{Status: report.RetestError, Reason: job.Reason}
		}
	}
	return nil
}

// hasResult reports whether the ledger gives the document's present version a result.
func (r *row) hasResult() bool {
	return r.Record.Refusal == "" && r.Job.State != check.Errored && r.Job.Result.Object != ""
}

// advance makes the job's result the current one, if it is not yet. A reply that could never be read does not
// displace the previous result.
func (r *row) advance(epoch int) {
	stored := r.Job.Result
	if !r.hasResult() || r.Current != nil && r.Current.Stored.Object == stored.Object && r.Current.Stored.At.Equal(stored.At) {
		return
	}
	from := stored.At
	if r.Current != nil && r.Current.Value != nil {
		if r.Previous != nil {
			r.Older = last(append(r.Older, r.Previous.reading()), documentHistory-2)
		}
		if r.Previous = r.Current; from.Before(r.Previous.From) {
			from = time.Now()
		}
	}
	r.Current = &result{Stored: stored, From: from}
	r.Mark.changing(epoch, r.Previous.value())
}

func last[T any](all []T, n int) []T { return all[max(len(all)-n, 0):] }

func (r *result) value() *check.Result {
	if r == nil {
		return nil
	}
	return r.Value
}

func (r *result) reading() check.Reading {
	return check.Reading{At: r.From.UTC(), Scores: r.Value.Scores}
}

// read interprets the stored reply. One that is lost or does not fit is a problem of its document, not of the report.
func (r *result) read(ctx context.Context, data blob.Source, c check.Remote) error {
	value, err := ledger.ReadResult(ctx, data, r.Stored, c)
	_, mismatch := errors.AsType[*contract.Mismatch](err)
	_, damaged := errors.AsType[*json.SyntaxError](err)
	switch {
	case err == nil:
		r.Value, r.Problem = &value, ""
	case mismatch:
		r.Problem = err.Error()
	case damaged || errors.Is(err, blob.ErrNotFound) || errors.Is(err, blob.ErrArchived):
		r.Problem = "its stored result cannot be read: " + err.Error()
	default:
		return err
	}
	return nil
}

// document returns the row as a report shows it, compared against a baseline if there is one.
func (r *row) document(rules report.Rules, baseline *report.Baseline) report.Document {
	d := report.NewDocument(string(r.Key))
	d.Hash, d.Version, d.Modified, d.Retest = r.Record.Links[check.FirstChecker].Job, r.Record.Version, r.Record.Modified.UTC(), r.Retest
	switch {
	case r.Record.Refusal != "":
		d.Status, d.Reason = r.Record.Refusal.Status(), r.Record.Reason
	case r.Job.State == check.Errored:
		d.Status, d.Reason = check.StatusError, r.Job.Reason
	case !r.hasResult():
	case r.Current.Problem != "":
		d.Status, d.Reason = check.StatusError, r.Current.Problem
	default:
		d.CheckedAt, d.PaidTwice = r.Current.Stored.At.UTC(), r.Current.Stored.PaidTwice
		var previous *check.Result
		previous, d.History = r.past(baseline)
		d.History = last(append(slices.Clone(d.History), r.Current.reading()), documentHistory)
		c := report.Check{Status: check.StatusChecked, Hash: d.Hash, CheckedAt: d.CheckedAt, PaidTwice: d.PaidTwice}
		rules.AssessDocument(&d, report.Outcome{Checker: "silvertext", Check: c, Current: r.Current.Value, Previous: previous})
	}
	return d
}

// past returns the result to compare the current one against, and the scores that came before the current ones.
func (r *row) past(baseline *report.Baseline) (*check.Result, []check.Reading) {
	if baseline == nil {
		if r.Previous == nil {
			return nil, nil
		}
		return r.Previous.Value, append(slices.Clone(r.Older), r.Previous.reading())
	}
	switch earlier, known := baseline.Documents[string(r.Key)]; {
	case !known || earlier.Previous("silvertext") == nil:
		return nil, nil
	case earlier.Results["silvertext"].Hash == r.Record.Links[check.FirstChecker].Job:
		return r.Current.Value, earlier.History[:max(len(earlier.History)-1, 0)]
	default:
		return earlier.Previous("silvertext"), earlier.History
	}
}

// holdsUpScan reports whether the document is waiting for a check that is a scan's work.
func (r *row) holdsUpScan(status check.Status) bool {
	if status == check.StatusPending {
		return !r.Record.Upload
	}
	return r.Job.active() && !r.Job.Upload
}

// settle puts an upload that has just got its verdict into a batch. A later recheck of it is no news.
func (r *row) settle(status check.Status, batch int) {
	verdict := r.Record.Version
	if status == check.StatusError {
		verdict += " error"
	}
	if !r.Record.Upload || status == check.StatusPending || r.Job.active() || verdict == r.Settled {
		return
	}
	if r.Settled = verdict; r.Touched {
		r.Batch = batch
	}
}
