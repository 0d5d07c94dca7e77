package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"tidegate/shared/app/operate"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/report/publish"
)

type purgeCommand struct {
	targetFlags
	Out string `placeholder:"DIR" default:"tidegate-report" help:"A state folder's report, which is written again (default: tidegate-report)."`
	Key string `arg:"" help:"The document, as the report names it."`
}

func (purgeCommand) Help() string {
	return `First redact, delete or exclude the file. The text, results and findings of its earlier versions are erased, from the
reports too. So are the kept results of all other deleted or replaced versions, which are paid for again if they come back.
It exits with 1 if some text had to stay, and says why.

    tidegate purge policies/leave.docx
    tidegate purge --stack tidegate inbox/policies/leave.docx`
}

func (c purgeCommand) Run(ctx context.Context, out *console) error {
	in, err := c.open(ctx)
	if err != nil {
		return err
	}
	defer in.Close()
	if err := c.vet(ctx, in); err != nil {
		return err
	}
	purged, err := operate.Purge(ctx, in.Installation, c.Key)
	if err != nil {
		return err
	}
	if in.stack != nil {
		err = c.purgeBucket(ctx, in)
	} else {
		_, err = in.writeReport(ctx, c.Out, publish.Local{Websites: true, Purge: []string{c.Key}})
	}
	if err != nil {
		return fmt.Errorf("%w\nThe purge is not complete. It is safe to run it again", err)
	}
	return c.explain(out, purged)
}

// vet refuses a key that is surely mistyped, since purging it would look like success.
func (c purgeCommand) vet(ctx context.Context, in *installation) error {
	if in.Documents == nil {
		return errors.New("this state folder has not had a run on any documents")
	}
	_, known, err := in.Ledger.Document(ctx, c.Key)
	if err != nil || known {
		return err
	}
	if !strings.HasPrefix(c.Key, in.Prefix) {
		return fmt.Errorf("%s is not under the stack's prefix: write %s", c.Key, in.Prefix+c.Key)
	}
	below, err := filepath.Rel(in.folder.path, resolve(c.Key))
	if in.stack == nil && err == nil && filepath.IsLocal(below) && filepath.ToSlash(below) != c.Key {
		return fmt.Errorf("a key is the path below %s: write %s", in.folder.path, filepath.ToSlash(below))
	}
	return nil
}

func (c purgeCommand) purgeBucket(ctx context.Context, in *installation) error {
	s := in.stack
	reports := publish.Handler{Table: in.Ledger.Table, Data: in.Data, Bucket: s.DataBucket, BaseURL: s.ReportBaseURL, Notify: s.Notify(), Log: in.Log}
	if err := reports.Purge(ctx, c.Key); err != nil {
		return err
	}
	for _, folder := range []string{ledger.JobsFolder, publish.IndexFolder, publish.ReportsFolder} {
		if _, err := s.DeleteOldVersions(ctx, folder); err != nil {
			return err
		}
	}
	return nil
}

func (c purgeCommand) explain(out *console, p operate.Purged) error {
	if p.Known {
		out.say("%s is purged.", c.Key)
	} else {
		out.say("No document has the key %s. If one once did, what was left of it is purged.", c.Key)
	}
	if p.Present {
		out.say("The file is still there, so what it says now is still checked and kept. To erase that too, delete or exclude it, and purge again.")
	}
	switch {
	case len(p.Sharers) > 0:
		out.say("Its text is kept for other documents that have it, such as %s. Purge those too.", strings.Join(p.Sharers, ", "))
	case p.Shared:
		out.say("Its text is kept for a document in another folder. Run on that folder, and purge it there too.")
	}
	if len(p.InFlight) > 0 {
		out.say("A vendor is still at work on %s, which may be its text. Purge again when that has ended, or after `tidegate abandon`.",
			strings.Join(p.InFlight, ", "))
	}
	if p.Shared || len(p.InFlight) > 0 {
		return exit(exitProblems)
	}
	return nil
}
