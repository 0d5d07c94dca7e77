package ledger

import (
	"context"
	"encoding/json"

	"tidegate/shared/check"
	"tidegate/shared/engine/contract"
	"tidegate/shared/store/blob"
)

// JobFolder is the prefix of a job's objects in the data store.
func JobFolder(job string) string { return "jobs/" + job + "/" }

// TextObject names the text that a check sends.
func TextObject(job string) string { return JobFolder(job) + "text.txt" }

// ReplyObject names the raw reply to one of a job's requests.
func ReplyObject(job check.Job, route string) string {
	if job.Start.Key != "" {
		route += "-" + job.Start.Key
	}
	return JobFolder(job.ID) + route + ".json"
}

// ReadResult returns a stored result as the given contract reads it, so a corrected contract applies to old results
// at no cost. The error is a *contract.Mismatch if the reply does not fit.
func ReadResult(ctx context.Context, data blob.Source, stored check.Stored, c contract.Result) (check.Result, error) {
	body, err := blob.Read(ctx, data, stored.Object)
	if err != nil {
		return check.Result{}, err
	}
	if !stored.Imported {
		return c.Read(body)
	}
	var result check.Result
	err = json.Unmarshal(body, &result)
	return result, err
}

// Import makes a result from elsewhere the result of a check, unless the check has one or is under way.
func (l *Ledger) Import(ctx context.Context, data blob.Store, id string, result check.Result, stored check.Stored) error {
	body, err := json.Marshal(result)
	if err != nil {
		return err
	}
	stored.Object, stored.Imported = JobFolder(id)+"imported.json", true
	return l.Update(ctx, func(tx *Tx) error {
		job, err := tx.Job(ctx, id)
		if err != nil || job.State != "" && job.State != check.Queued || job.Result.Object != "" {
			return err
		}
		job.Kind, job.Result = check.KindCheck, stored
		job.Finish(stored.At)
		return blob.Write(ctx, data, stored.Object, body)
	})
}
