package s3

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/smithy-go"

	"tidegate/shared/store/blob"
)

// classify turns S3's errors into the port's, and leaves any other as it is.
func classify(err error) error {
	if e, ok := errors.AsType[smithy.APIError](err); ok {
		switch e.ErrorCode() {
		case "NoSuchKey", "NotFound": // the SDK's word for a 404 with no body
			return blob.ErrNotFound
		case "InvalidObjectState": // also a 403
			return blob.ErrArchived
		}
	}
	if e, ok := errors.AsType[*awshttp.ResponseError](err); ok && e.HTTPStatusCode() == http.StatusForbidden {
		return fmt.Errorf("%w: %w", blob.ErrDenied, err)
	}
	return err
}

// readError explains a failed read. To a role that may list only under a prefix, S3 can answer 403 for a key that
// does not exist. A listing tells the two apart: of all the keys that begin with a key, it sorts first.
func (b *Bucket) readError(ctx context.Context, key string, err error) error {
	err = classify(err)
	if errors.Is(err, blob.ErrDenied) {
		switch listed, listErr := b.isListed(ctx, key); {
		case listErr == nil && !listed:
			err = blob.ErrNotFound
		case listErr != nil && !errors.Is(listErr, blob.ErrDenied):
			err = listErr // a passing fault must not be reported as a denial
		}
	}
	return b.wrap("read", key, err)
}

func (b *Bucket) isListed(ctx context.Context, key string) (bool, error) {
	for first, err := range b.list(ctx, key, "", 1) {
		return first.Key == key, err
	}
	return false, nil
}
