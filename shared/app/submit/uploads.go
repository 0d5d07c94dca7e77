package submit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	"github.com/aws/aws-lambda-go/events"

	"tidegate/shared/engine/intake"
	"tidegate/shared/store/blob"
)

// maxKey is the longest key that S3 allows.
const maxKey = 1024

// notification is the part of an S3 event from EventBridge that matters. Its key is kept as it came, which is why
// events.S3Object, which unescapes keys, is not used.
type notification struct {
	Event  string `json:"Event"`
	Detail struct {
		Bucket struct {
			Name string `json:"name"`
		} `json:"bucket"`
		Object struct {
			Key string `json:"key"`
		} `json:"object"`
	} `json:"detail"`
}

// uploads takes in each message's key. One that fails is delivered again, and does not stop the others.
func (c *invocation) uploads(ctx context.Context, messages []events.SQSMessage) (events.SQSEventResponse, error) {
	response := events.SQSEventResponse{BatchItemFailures: []events.SQSBatchItemFailure{}}
	in, err := c.intake(ctx)
	if err != nil {
		return response, err
	}
	for _, message := range messages {
		if err := c.upload(ctx, in, message.Body); err != nil {
			c.metrics.Note(err)
			c.Log.Error("an upload will be delivered again", "message", message.MessageId, "error", err)
			response.BatchItemFailures = append(response.BatchItemFailures, events.SQSBatchItemFailure{ItemIdentifier: message.MessageId})
		}
	}
	return response, nil
}

func (c *invocation) upload(ctx context.Context, in *intake.Intake, body string) error {
	var n notification
	switch err := json.Unmarshal([]byte(body), &n); {
	case err != nil:
		return fmt.Errorf("the message is not an event: %w", err)
	case n.Event == "s3:TestEvent":
		return nil
	case n.Detail.Object.Key == "":
		return errors.New("the message is not an S3 event from EventBridge: it has no detail.object.key")
	case n.Detail.Bucket.Name != c.Bucket:
		c.Log.Warn("ignored an event from another bucket", "bucket", n.Detail.Bucket.Name)
		return nil
	}
	keys, err := c.meanings(ctx, in, n.Detail.Object.Key)
	for _, key := range keys {
		err = errors.Join(err, in.Take(ctx, key, intake.Origin{Upload: true, Retest: true}))
	}
	return err
}

// meanings returns the keys that an event may be about. Sources disagree on whether EventBridge encodes a key as S3's
// own notifications do, so the decoded key is tried too when no document has the raw one. The raw one stays in the
// list, since it may just have been deleted.
func (c *invocation) meanings(ctx context.Context, in *intake.Intake, raw string) ([]string, error) {
	decoded, err := url.QueryUnescape(raw)
	switch {
	case err != nil || decoded == raw:
		return []string{raw}, nil //nolint:nilerr // a key that cannot be decoded was not encoded
	case len(raw) > maxKey || !in.Tracks(raw):
		return []string{decoded}, nil
	}
	_, err = c.Documents.Stat(ctx, raw)
	if errors.Is(err, blob.ErrNotFound) {
		return []string{raw, decoded}, nil
	}
	return []string{raw}, err
}
