package dynamo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/smithy-go"

	"tidegate/shared/store/table"
)

// Commit implements table.Table. A single write avoids a transaction, which costs twice as much.
func (t *Table) Commit(ctx context.Context, writes ...table.Write) error {
	err := table.Validate(writes)
	switch {
	case err != nil || len(writes) == 0:
		return err
	case len(writes) == 1:
		err = t.writeOne(ctx, writes[0])
	default:
		err = t.transact(ctx, writes)
	}
	if isConflict(err) {
		err = table.ErrConflict
	}
	if err != nil {
		return fmt.Errorf("commit %q to table %s: %w", writes[0].Key, t.name, err)
	}
	return nil
}

func (t *Table) writeOne(ctx context.Context, w table.Write) (err error) {
	expression, values := condition(w)
	if w.Delete {
		_, err = t.client.DeleteItem(ctx, &dynamodb.DeleteItemInput{
			TableName: &t.name, Key: encodeKey(w.Key), ConditionExpression: expression, ExpressionAttributeValues: values,
		})
	} else {
		_, err = t.client.PutItem(ctx, &dynamodb.PutItemInput{
			TableName: &t.name, Item: encode(w), ConditionExpression: expression, ExpressionAttributeValues: values,
		})
	}
	return err
}

// transact relies on the SDK to give all its attempts one ClientRequestToken, so that DynamoDB applies them once.
func (t *Table) transact(ctx context.Context, writes []table.Write) error {
	items := make([]types.TransactWriteItem, len(writes))
	for i, w := range writes {
		expression, values := condition(w)
		if w.Delete {
			items[i].Delete = &types.Delete{
				TableName: &t.name, Key: encodeKey(w.Key), ConditionExpression: expression, ExpressionAttributeValues: values,
			}
		} else {
			items[i].Put = &types.Put{
				TableName: &t.name, Item: encode(w), ConditionExpression: expression, ExpressionAttributeValues: values,
			}
		}
	}
	_, err := t.client.TransactWriteItems(ctx, &dynamodb.TransactWriteItemsInput{TransactItems: items}, retryThrottledItems)
	return err
}

// condition returns the condition expression of a write, if it has one. A put also accepts its own version, which
// only an earlier attempt at the same put can have stored. So a retry after a lost reply succeeds and changes nothing.
func condition(w table.Write) (*string, attributes) {
	switch {
	case w.If == table.Any:
		return nil, nil
	case w.Delete && w.If == table.Absent:
		return aws.String("attribute_not_exists(v)"), nil
	case w.Delete:
		return aws.String("v = :old"), attributes{":old": text(w.If)}
	case w.If == table.Absent:
		return aws.String("attribute_not_exists(v) OR v = :new"), attributes{":new": text(w.Version)}
	default:
		return aws.String("v = :old OR v = :new"), attributes{":old": text(w.If), ":new": text(w.Version)}
	}
}

func isConflict(err error) bool {
	if cancelledFor(err, "ConditionalCheckFailed", "TransactionConflict") {
		return true
	}
	e, ok := errors.AsType[smithy.APIError](err)
	return ok && slices.Contains(
		[]string{"ConditionalCheckFailedException", "TransactionConflictException", "TransactionInProgressException"}, e.ErrorCode())
}

// cancelledFor reports whether err is a transaction cancelled for one of the reasons.
func cancelledFor(err error, reasons ...string) bool {
	e, ok := errors.AsType[*types.TransactionCanceledException](err)
	return ok && slices.ContainsFunc(e.CancellationReasons, func(r types.CancellationReason) bool {
		return slices.Contains(reasons, aws.ToString(r.Code))
	})
}

// retryThrottledItems has the client treat a transaction that was cancelled because one of its items was throttled as
// it treats any throttled call. The SDK does not look at the reasons, and would give up at once.
func retryThrottledItems(o *dynamodb.Options) {
	o.Retryer = itemRetryer{o.Retryer}
}

type itemRetryer struct{ aws.Retryer }

func (r itemRetryer) IsErrorRetryable(err error) bool {
	return r.Retryer.IsErrorRetryable(asThrottle(err))
}

// RetryDelay is measured in seconds after a throttle, and in hundredths of a second after other errors.
func (r itemRetryer) RetryDelay(attempt int, err error) (time.Duration, error) {
	return r.Retryer.RetryDelay(attempt, asThrottle(err))
}

func (r itemRetryer) GetRetryToken(ctx context.Context, err error) (func(error) error, error) {
	return r.Retryer.GetRetryToken(ctx, asThrottle(err))
}

// asThrottle returns an error that the SDK knows for a throttle if one of a transaction's items was throttled, and
// otherwise err.
func asThrottle(err error) error {
	if cancelledFor(err, "ThrottlingError", "ProvisionedThroughputExceeded") && !isConflict(err) {
		return &types.ThrottlingException{}
	}
	return err
}
