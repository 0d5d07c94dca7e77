package intake

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/extract"
	"tidegate/shared/store/blob"
)

// mostDeaths is how often reading one version may kill the process before that version is given up.
const mostDeaths = 3

// reading is what came of one version of an object: the job for its text, or why it has none.
type reading struct {
	object  blob.Object
	job     string
	refusal check.Refusal
	reason  string
}

// refused turns a verdict on a document into a reading. Any other error blames no document, and is returned.
func refused(object blob.Object, err error) (reading, error) {
	var unsupported *extract.Unsupported
	var unreadable *extract.Unreadable
	switch {
	case errors.As(err, &unsupported):
		return reading{object: object, refusal: check.Unsupported, reason: unsupported.Reason}, nil
	case errors.As(err, &unreadable):
		return reading{object: object, refusal: check.Unreadable, reason: unreadable.Reason}, nil
	case errors.Is(err, blob.ErrArchived):
		return reading{object: object, refusal: check.Unreadable, reason: "it is in an archive storage class; restore it and upload it again"}, nil
	}
	return reading{}, SourceError{fmt.Errorf("reading %s: %w", object.Key, err)}
}

// Refuse returns why an object is not worth downloading, if it is not.
func Refuse(object blob.Object) error {
	if object.Unfollowed {
		return &extract.Unsupported{Reason: "only a relative link to a file inside the folder is followed; put a copy here instead"}
	}
	return extract.Refuse(object.Key, object.Size)
}

// read extracts an object's text and stores it, if the object is worth downloading.
func (in *Intake) read(ctx context.Context, doc check.Document, object blob.Object) (reading, error) {
	switch err := Refuse(object); {
	case !in.Services.Checks:
		return reading{object: object, refusal: check.Unchecked, reason: "Silvertext is off, so no text is checked"}, nil
	case err != nil:
		return refused(object, err)
	case doc.Attempted == object.Version && doc.Attempts >= mostDeaths:
		return reading{object: object, refusal: check.Fatal, reason: fmt.Sprintf(
			"the process died %d times while reading it, probably out of memory; save a smaller or simpler copy", mostDeaths)}, nil
	}

	content, opened, err := in.Source.Open(ctx, doc.Key)
	if err != nil {
		return refused(object, err)
	}
	defer content.Close()

	// Running out of memory cannot be caught, so the attempt is recorded first. It is taken back on any failure that
	// the process lives through, and a new version's record starts with none.
	before := 0
	if doc.Attempted == opened.Version {
		before = doc.Attempts
	}
	if err := in.attempts(ctx, doc, opened, before+1); err != nil {
		return reading{}, err
	}
	r, err := in.store(ctx, opened, content)
	if err != nil {
		err = errors.Join(err, in.survived(ctx, doc, opened, before))
	}
	return r, err
}

// survived puts the count of attempts back to the given one, even if ctx has ended.
func (in *Intake) survived(ctx context.Context, seen check.Document, object blob.Object, deaths int) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	return in.attempts(ctx, seen, object, deaths)
}

func (in *Intake) store(ctx context.Context, object blob.Object, content io.Reader) (reading, error) {
	text, err := in.Extract(ctx, object.Key, content)
	if err != nil {
		return refused(object, err)
	}
	job := in.Config.Silvertext.Contract.Start.Hash(text, object.Key)
	if err := blob.Write(ctx, in.Data, ledger.TextObject(job), []byte(text)); err != nil {
		return reading{}, err
	}
	return reading{object: object, job: job}, nil
}

func (in *Intake) attempts(ctx context.Context, seen check.Document, object blob.Object, n int) error {
	return in.update(ctx, seen, func(_ *ledger.Tx, doc *check.Document) error {
		if doc.Attempted, doc.Attempts = object.Version, n; n == 0 {
			doc.Attempted = ""
		}
		return nil
	})
}
