// Package dynamo keeps a table in DynamoDB. The table has the string keys pk and sk, and may name expires as its
// time-to-live attribute.
package dynamo

import (
	"context"
	"fmt"
	"math"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"tidegate/shared/store/table"
)

// Client is the part of *dynamodb.Client that a Table calls. Its retryer bounds the retries of throttled calls.
type Client interface {
	GetItem(context.Context, *dynamodb.GetItemInput, ...func(*dynamodb.Options)) (*dynamodb.GetItemOutput, error)
	Query(context.Context, *dynamodb.QueryInput, ...func(*dynamodb.Options)) (*dynamodb.QueryOutput, error)
	PutItem(context.Context, *dynamodb.PutItemInput, ...func(*dynamodb.Options)) (*dynamodb.PutItemOutput, error)
	DeleteItem(context.Context, *dynamodb.DeleteItemInput, ...func(*dynamodb.Options)) (*dynamodb.DeleteItemOutput, error)
	TransactWriteItems(context.Context, *dynamodb.TransactWriteItemsInput, ...func(*dynamodb.Options)) (*dynamodb.TransactWriteItemsOutput, error)
}

// Table is a table.Table in DynamoDB.
type Table struct {
	client Client
	name   string
}

// New returns the table of the given name, which must exist.
func New(client Client, name string) *Table { return &Table{client: client, name: name} }

// Get implements table.Table.
func (t *Table) Get(ctx context.Context, key table.Key) (table.Item, error) {
	out, err := t.client.GetItem(ctx, &dynamodb.GetItemInput{TableName: &t.name, Key: encodeKey(key), ConsistentRead: aws.Bool(true)})
	if err != nil {
		return table.Item{}, fmt.Errorf("get %q from table %s: %w", key, t.name, err)
	}
	return decode(key, out.Item), nil
}

// Query implements table.Table. DynamoDB cuts a reply off at 1 MB, so it may take several calls.
func (t *Table) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	var items []table.Item
	for r.Limit > 0 {
		out, err := t.client.Query(ctx, t.queryInput(r))
		if err != nil {
			return nil, fmt.Errorf("query %q in table %s: %w", r.PK, t.name, err)
		}
		for _, item := range out.Items {
			items = append(items, decode(table.Key{PK: r.PK, SK: textOf(item, "sk")}, item))
		}
		if len(out.LastEvaluatedKey) == 0 {
			break
		}
		r.After = textOf(out.LastEvaluatedKey, "sk")
		r.Limit -= len(out.Items)
	}
	return items, nil
}

func (t *Table) queryInput(r table.Range) *dynamodb.QueryInput {
	condition, values := "pk = :pk", attributes{":pk": text(r.PK)}
	if r.After != "" {
		values[":after"] = text(r.After)
		if r.Descending {
			condition += " AND sk < :after"
		} else {
			condition += " AND sk > :after"
		}
	}
	return &dynamodb.QueryInput{
		TableName:                 &t.name,
		KeyConditionExpression:    &condition,
		ExpressionAttributeValues: values,
		ScanIndexForward:          aws.Bool(!r.Descending),
		Limit:                     aws.Int32(int32(min(r.Limit, math.MaxInt32))),
		ConsistentRead:            aws.Bool(true),
	}
}

type attributes = map[string]types.AttributeValue

func text[S ~string](s S) types.AttributeValue { return &types.AttributeValueMemberS{Value: string(s)} }

// textOf returns a string attribute, or "" if there is none.
func textOf(item attributes, name string) string {
	if s, ok := item[name].(*types.AttributeValueMemberS); ok {
		return s.Value
	}
	return ""
}

func encodeKey(key table.Key) attributes { return attributes{"pk": text(key.PK), "sk": text(key.SK)} }

func encode(w table.Write) attributes {
	item := encodeKey(w.Key)
	item["v"], item["data"] = text(w.Version), text(w.Data)
	if !w.Expires.IsZero() {
		item["expires"] = &types.AttributeValueMemberN{Value: fmt.Sprint(w.Expires.Unix())}
	}
	return item
}

func decode(key table.Key, item attributes) table.Item {
	return table.Item{Key: key, Version: table.Version(textOf(item, "v")), Data: textOf(item, "data")}
}
