package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/gate"
	"tidegate/shared/store/table"
)

// retestLifetime is how long a batch of URLs is remembered once it has been sent.
const retestLifetime = 90 * 24 * time.Hour

// Tx is a set of records that are read, changed in place through the pointers that it hands out, and committed
// together. Each write is conditional on the version that was read. A record that is set to its zero value is deleted.
type Tx struct {
	ledger    *Ledger
	gate      *gate.State
	jobs      []*tracked[check.Job]
	documents []*tracked[check.Document]
	websites  []*tracked[check.Website]
	extra     []table.Write
}

// tracked is a record with the value that it had when it was read.
type tracked[T any] struct {
	*table.Record[T]
	was T
}

func track[T any](ctx context.Context, tx *Tx, list *[]*tracked[T], key table.Key, fill func(*T)) (*T, error) {
	if i := slices.IndexFunc(*list, func(r *tracked[T]) bool { return r.Key == key }); i >= 0 {
		return &(*list)[i].Value, nil
	}
	record, err := table.Read[T](ctx, tx.ledger.Table, key)
	if err != nil {
		return nil, err
	}
	fill(&record.Value)
	*list = append(*list, &tracked[T]{record, record.Value})
	return &record.Value, nil
}

// Begin returns an empty Tx. Most callers want Update.
func (l *Ledger) Begin() *Tx { return &Tx{ledger: l} }

// Update runs change and commits, and does both again if another writer was in the way. Since a commit can be applied
// and still report a conflict, change must do nothing more when it finds its own work done.
func (l *Ledger) Update(ctx context.Context, change func(*Tx) error) error {
	return table.Retry(ctx, func() error {
		tx := l.Begin()
		if err := change(tx); err != nil {
			return err
		}
		return tx.Commit(ctx)
	})
}

// Job returns a job to read or change.
func (tx *Tx) Job(ctx context.Context, id string) (*check.Job, error) {
	return track(ctx, tx, &tx.jobs, jobKey(id), func(j *check.Job) { j.ID = id })
}

// Document returns a document to read or change.
func (tx *Tx) Document(ctx context.Context, key string) (*check.Document, error) {
	return track(ctx, tx, &tx.documents, table.Key{PK: tx.ledger.documentsPK(), SK: key}, func(d *check.Document) { d.Key = key })
}

// Website returns a section to read or change. One that is not followed has a zero Section.
func (tx *Tx) Website(ctx context.Context, s check.Section) (*check.Website, error) {
	return track(ctx, tx, &tx.websites, websiteKey(s), func(*check.Website) {})
}

// Gate returns a vendor's gate to read or change. A Tx that gives a job a slot, or takes one away, must have it.
func (tx *Tx) Gate(ctx context.Context, g *gate.Gate) (_ *gate.State, err error) {
	if tx.gate == nil {
		tx.gate, err = g.Load(ctx)
	}
	return tx.gate, err
}

// Commit applies the changes, if there are any. After an error the Tx must not be used again.
func (tx *Tx) Commit(ctx context.Context) error {
	writes, err := tx.Writes()
	if err != nil || len(writes) == 0 {
		return err
	}
	return tx.ledger.Table.Commit(ctx, writes...)
}

// Writes returns what Commit would write, and takes it as written.
func (tx *Tx) Writes() ([]table.Write, error) {
	writes := tx.extra
	tx.extra = nil
	var changed Change

	linked, left := map[string]bool{}, map[string]bool{}
	for _, d := range tx.documents {
		if !d.Changed() {
			continue
		}
		key := d.Key.SK
		writes = append(writes, save(d, d.Value == check.Document{} || d.Value == check.Document{Key: key}))
		writes = append(writes, tx.ledger.relink(key, d.was.Job, d.Value.Job)...)
		if d.Value.Job != d.was.Job {
			if linked[d.Value.Job] = true; d.was.Job != "" && !left[d.was.Job] {
				left[d.was.Job] = true
				writes = append(writes, Orphan{Job: d.was.Job, Due: time.Now()}.put())
			}
		}
		if reported(d.was) != reported(d.Value) {
			changed.Documents = append(changed.Documents, key)
		}
		d.was = d.Value
	}

	for _, j := range tx.jobs {
		// A job that gains a document is written even if it is unchanged, so that it cannot be dropped as unwanted
		// at the same moment.
		if !j.Changed() && !linked[j.was.ID] {
			continue
		}
		if j.Value.Kind == check.KindRetest && !j.Value.Active() {
			j.Expires = j.Value.Ended.Add(retestLifetime)
		}
		writes = append(writes, save(j, j.Value.State == ""))
		writes = append(writes, moveEntries(j.was, j.Value)...)
		if err := tx.moveSlot(j.was, j.Value); err != nil {
			return nil, err
		}
		if j.was.State != "" && (j.was.Active() != j.Value.Active() || j.was.Spawned != j.Value.Spawned || j.was.Result != j.Value.Result) {
			changed.Jobs = append(changed.Jobs, j.was.ID)
		}
		j.was = j.Value
	}

	for _, w := range tx.websites {
		if w.Changed() {
			writes = append(writes, save(w, w.Value == check.Website{}))
			changed.Websites = append(changed.Websites, cmp.Or(w.was.Section, w.Value.Section))
			w.was = w.Value
		}
	}

	if tx.gate != nil {
		writes = append(writes, tx.gate.Writes()...)
	}
	return append(writes, tx.ledger.record(changed)...), nil
}

func save[T any](r *tracked[T], gone bool) table.Write {
	if gone {
		return r.Delete()
	}
	return r.Put()
}

// reported returns the part of a document that a report shows.
func reported(d check.Document) check.Document {
	d.Key, d.Since, d.Attempted, d.Attempts = "", time.Time{}, "", 0
	return d
}

// moveSlot keeps the list of holders in step with a job, in the job's own commit.
func (tx *Tx) moveSlot(was, job check.Job) error {
	switch {
	case was.HoldsSlot() == job.HoldsSlot() && (!job.HoldsSlot() || was.Due.Equal(job.Due)):
	case tx.gate == nil:
		return fmt.Errorf("job %s changed its slot without its gate", was.ID)
	case job.HoldsSlot():
		tx.gate.Hold(job.ID, job.Due)
	default:
		tx.gate.Release(was.ID)
	}
	return nil
}
