package submit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/aws/aws-lambda-go/events"

	"tidegate/shared/engine/intake"
)

// notification is the part of an S3 event from EventBridge that matters. Its key is taken to be raw, which is why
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
	return in.Take(ctx, n.Detail.Object.Key, intake.Origin{Upload: true, Retest: true})
}
