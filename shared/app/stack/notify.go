package stack

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/sns"
)

// Notify returns a function that publishes on the digest topic, or nil if the stack has none.
func (s Stack) Notify() func(ctx context.Context, subject, message string) error {
	if s.DigestTopic == "" {
		return nil
	}
	client := sns.NewFromConfig(s.AWS)
	return func(ctx context.Context, subject, message string) error {
		_, err := client.Publish(ctx, &sns.PublishInput{TopicArn: &s.DigestTopic, Subject: &subject, Message: &message})
		return err
	}
}
