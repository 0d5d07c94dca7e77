package ledger

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/store/table"
)

// Lane is a part of a vendor's queue. Lanes are served in the order of their names, and within one, jobs go by due
// time. Whatever blocks the first job of a lane blocks the rest.
type Lane string

// The lanes.
const (
	ResumedLane Lane = "1-resumed" // checks that may be paid for already
	UploadLane  Lane = "2-uploads"
	ScanLane    Lane = "3-scans"

	SurveyLane Lane = "1-survey"
	RetestLane Lane = "2-retests"
	TestLane   Lane = "3-tests"
	ScoreLane  Lane = "4-scores"
)

// Name is the lane without its rank.
func (l Lane) Name() string { return string(l[2:]) }

// Entry is a job's place in a queue. An active job has one unless it holds a slot.
type Entry struct {
	Job  string    `json:"job"`
	Lane Lane      `json:"lane"`
	Due  time.Time `json:"due"`
	// Reason is the failure that is holding the job up, if any.
	Reason string `json:"reason,omitempty"`
	// Contract identifies the contract under which the job ended in error, if it has.
	Contract string `json:"contract,omitempty"`
}

func lane(j check.Job) Lane {
	switch {
	case j.Kind != check.KindCheck:
		return map[check.Kind]Lane{
			check.KindSurvey: SurveyLane, check.KindRetest: RetestLane, check.KindTest: TestLane, check.KindScores: ScoreLane,
		}[j.Kind]
	case j.Parked:
		return ResumedLane
	case j.Upload:
		return UploadLane
	}
	return ScanLane
}

func queuePK(v check.Vendor, source string) string {
	if v == check.Silktide {
		source = "" // websites belong to no source
	}
	return fmt.Sprintf("queue#%s#%s", v, source)
}

const errorsPK = "errors"

type placed struct {
	key   table.Key
	entry Entry
}

// entries returns where a job is listed: in its sources' queues while it waits, and among the errors if it can be
// retried.
func entries(j check.Job) []placed {
	e := Entry{Job: j.ID, Lane: lane(j), Due: j.Due.UTC().Truncate(time.Millisecond), Reason: j.Reason, Contract: j.Contract}
	sk := fmt.Sprintf("%s#%014d#%s", e.Lane, e.Due.UnixMilli(), j.ID)
	switch {
	case j.State == check.Errored && (j.Kind == check.KindCheck || j.Kind == check.KindRetest):
		return []placed{{table.Key{PK: errorsPK, SK: j.ID}, e}}
	case !j.Active() || j.HoldsSlot():
		return nil
	case j.Kind != check.KindCheck:
		return []placed{{table.Key{PK: queuePK(j.Vendor(), ""), SK: sk}, e}}
	}
	all := make([]placed, len(j.Sources))
	for i, source := range j.Sources {
		all[i] = placed{table.Key{PK: queuePK(j.Vendor(), source), SK: sk}, e}
	}
	return all
}

// moveEntries returns the writes that move a job's entries. The job's own condition guards them.
func moveEntries(was, job check.Job) []table.Write {
	var writes []table.Write
	before, after := entries(was), entries(job)
	for _, old := range before {
		if !slices.ContainsFunc(after, func(p placed) bool { return p.key == old.key }) {
			writes = append(writes, table.Unset(old.key))
		}
	}
	for _, p := range after {
		if !slices.Contains(before, p) {
			writes = append(writes, table.Set(p.key, p.entry))
		}
	}
	return writes
}

// Heads returns the first entry of each lane of a vendor's queue, passing over jobs that skip names.
// A short queue takes one query, and a long one no more than it has lanes and one.
func (l *Ledger) Heads(ctx context.Context, v check.Vendor, skip func(job string) bool) ([]Entry, error) {
	var heads []Entry
	served := func(e Entry) bool { return len(heads) > 0 && heads[len(heads)-1].Lane == e.Lane }
	for r := (table.Range{PK: queuePK(v, l.Source), Limit: 16}); ; {
		items, err := l.Table.Query(ctx, r)
		if err != nil {
			return nil, err
		}
		var last Entry
		for _, item := range items {
			record, err := table.Decode[Entry](item)
			if err != nil {
				return nil, err
			}
			if last, r.After = record.Value, item.Key.SK; !served(last) && !skip(last.Job) {
				heads = append(heads, last)
			}
		}
		if len(items) < r.Limit || served(last) && (last.Lane == ScanLane || last.Lane == ScoreLane) {
			return heads, nil
		}
		if served(last) {
			r.After = string(last.Lane) + "$" // past every key of the lane
		}
	}
}

// Queue yields the whole of a vendor's queue. It is for people who ask; no scheduled work reads it all.
func (l *Ledger) Queue(ctx context.Context, v check.Vendor) iter.Seq2[Entry, error] {
	return values[Entry](ctx, l.Table, table.Range{PK: queuePK(v, l.Source), Limit: pageSize}, nil)
}

// Errors yields the checks and the batches of URLs that ended in error.
func (l *Ledger) Errors(ctx context.Context) iter.Seq2[Entry, error] {
	return values[Entry](ctx, l.Table, table.Range{PK: errorsPK, Limit: pageSize}, nil)
}

// Want queues a job for this source at now, or joins the wait for it. An upload promotes a scan's job.
func (l *Ledger) Want(job *check.Job, upload bool, now time.Time) {
	if job.State == check.Done {
		job.Sources, job.Upload = nil, false
	}
	if !job.Active() {
		job.Ask(now)
	}
	if !slices.Contains(job.Sources, l.Source) {
		job.Sources = append(slices.Clone(job.Sources), l.Source)
	}
	if upload && !job.Upload {
		job.Upload, job.Queued = true, now
		if job.State == check.Queued {
			job.Due = now
		}
	}
}

// Unwant takes a queued check out of this source's queue. If no source wants it then, it is as if never asked for.
func (l *Ledger) Unwant(job *check.Job) {
	job.Sources = slices.DeleteFunc(slices.Clone(job.Sources), func(s string) bool { return s == l.Source })
	switch {
	case len(job.Sources) > 0:
	case job.Result.Object != "":
		job.Finish(job.Result.At)
	default:
		*job = check.Job{}
	}
}
