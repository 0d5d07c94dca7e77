package intake

import (
	"context"
	"fmt"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/store/blob"
)

// Due reports whether any of a document's results may be old enough to be checked again.
func (in *Intake) Due(doc check.Document, now time.Time) bool {
	for _, link := range doc.Links {
		if !link.Off && link.Job != "" && in.Scope.Stale(link.Since, now) {
			return true
		}
	}
	return false
}

// outgrown reports whether a dated link has had its time, so that the document is to be checked as it now reads.
func (in *Intake) outgrown(doc check.Document) bool {
	for _, link := range doc.Links {
		if !link.Off && link.Dated && in.Scope.Stale(link.Since, in.Clock.Now()) {
			return true
		}
	}
	return false
}

// Needs reports whether a text's job must be queued for the text to have a result that is good at now.
func (in *Intake) Needs(s check.Service, job check.Job, now time.Time) bool {
	switch job.State {
	case check.Done:
		return in.Scope.Stale(job.Result.At, now) || s.Revives(job, now)
	case check.Errored:
		return s.Revives(job, now)
	default:
		return true
	}
}

// link returns a version's link for each remote checker, and stores the text for those that will send it.
//
// A file that has not changed keeps the links that it has, though this release may read other text from it. So an
// upgrade, or switching a checker off and on, pays for nothing.
func (in *Intake) link(ctx context.Context, doc check.Document, unchanged bool, text string) (map[check.Vendor]check.Link, error) {
	links := map[check.Vendor]check.Link{}
	if unchanged {
		for name, link := range doc.Links {
			link.Off = true
			links[name] = link
		}
	}
	for _, remote := range in.Remotes {
		name, id := remote.Service().Name, remote.JobID(doc.Key, text)
		link := links[name]
		keep, err := in.keeps(ctx, remote, link)
		switch {
		case err != nil:
			return nil, err
		case keep && link.Job != id:
			link.Off, link.Dated = false, true
			links[name] = link
		case text == "":
			delete(links, name)
		default:
			links[name] = check.Link{Job: id, Stamp: remote.Stamp()}
			if err := blob.Write(ctx, in.Data, ledger.TextObject(id), []byte(text)); err != nil {
				return nil, fmt.Errorf("storing the text of %s: %w", doc.Key, err)
			}
		}
	}
	if len(links) == 0 {
		return nil, nil
	}
	return links, nil
}

// keeps reports whether a link leads to work that is under way, or that has ended and is not due again.
func (in *Intake) keeps(ctx context.Context, remote check.Remote, link check.Link) (bool, error) {
	if link.Job == "" || link.Stamp != remote.Stamp() {
		return false, nil
	}
	job, err := in.Ledger.Job(ctx, link.Job)
	return job.Active() || job.State != "" && !in.Scope.Stale(job.Ended, in.Clock.Now()), err
}

// queue wants the job of each of a document's links, unless it has a result that is still good.
func (in *Intake) queue(ctx context.Context, tx *ledger.Tx, doc *check.Document, v *version, origin Origin) error {
	now := in.Clock.Now()
	for _, remote := range in.Remotes {
		service := remote.Service()
		link := doc.Links[service.Name]
		if link.Job == "" {
			continue
		}
		job, err := tx.Job(ctx, link.Job)
		if err != nil {
			return err
		}
		link.Since = job.Ended
		if in.Needs(service, *job, now) {
			if !job.Active() {
				job.Vendor, job.Kind, job.Document = service.Name, check.KindCheck, doc.Key
			}
			if v != nil && service.Characters.Count > 0 {
				job.Size = v.size
			}
			// A document that was uploaded keeps its place ahead of scan work if it has to be read again.
			in.Ledger.Want(job, origin.Upload || v != nil && v.resumes, now)
			link.Since = job.Queued
		}
		doc.Links[service.Name] = link
	}
	return nil
}
