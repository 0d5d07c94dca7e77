// Package s3 keeps objects in an S3 bucket.
package s3

import (
	"context"
	"fmt"
	"io"
	"iter"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"tidegate/shared/store/blob"
)

// Client is the part of *s3.Client that a Bucket calls.
type Client interface {
	s3.ListObjectVersionsAPIClient
	HeadObject(context.Context, *s3.HeadObjectInput, ...func(*s3.Options)) (*s3.HeadObjectOutput, error)
	GetObject(context.Context, *s3.GetObjectInput, ...func(*s3.Options)) (*s3.GetObjectOutput, error)
	ListObjectsV2(context.Context, *s3.ListObjectsV2Input, ...func(*s3.Options)) (*s3.ListObjectsV2Output, error)
	PutObject(context.Context, *s3.PutObjectInput, ...func(*s3.Options)) (*s3.PutObjectOutput, error)
	DeleteObject(context.Context, *s3.DeleteObjectInput, ...func(*s3.Options)) (*s3.DeleteObjectOutput, error)
}

// Bucket is a blob.Store in S3. An object's version is its ETag.
type Bucket struct {
	client Client
	name   string
}

// New returns the bucket of the given name, which must exist.
func New(client Client, name string) *Bucket { return &Bucket{client: client, name: name} }

// Stat implements blob.Source. S3's reply has no body, so a missing bucket looks like a missing object.
func (b *Bucket) Stat(ctx context.Context, key string) (blob.Object, error) {
	out, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.name, Key: &key})
	if err != nil {
		return blob.Object{}, b.readError(ctx, key, err)
	}
	return describe(key, out.ETag, out.ContentLength, out.LastModified), nil
}

// Open implements blob.Source.
func (b *Bucket) Open(ctx context.Context, key string) (io.ReadCloser, blob.Object, error) {
	out, err := b.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.name, Key: &key}, func(o *s3.Options) {
		o.DisableLogOutputChecksumValidationSkipped = true // older and multipart uploads have no checksum to validate
	})
	if err != nil {
		return nil, blob.Object{}, b.readError(ctx, key, err)
	}
	return unpack(out.Body, aws.ToString(out.ContentEncoding)), describe(key, out.ETag, out.ContentLength, out.LastModified), nil
}

// List implements blob.Source. It asks for a page only when the listing reaches it.
func (b *Bucket) List(ctx context.Context, prefix, after string) iter.Seq2[blob.Object, error] {
	return b.list(ctx, prefix, after, 1000)
}

func (b *Bucket) list(ctx context.Context, prefix, after string, pageSize int32) iter.Seq2[blob.Object, error] {
	// XML cannot carry every character that a key can.
	input := &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: &prefix, MaxKeys: &pageSize, EncodingType: types.EncodingTypeUrl}
	if after != "" {
		input.StartAfter = &after
	}
	return func(yield func(blob.Object, error) bool) {
		for pages := s3.NewListObjectsV2Paginator(b.client, input); pages.HasMorePages(); {
			objects, err := nextPage(ctx, pages)
			if err != nil {
				yield(blob.Object{}, b.wrap("list", prefix, classify(err)))
				return
			}
			for _, object := range objects {
				if !yield(object, nil) {
					return
				}
			}
		}
	}
}

func nextPage(ctx context.Context, pages *s3.ListObjectsV2Paginator) ([]blob.Object, error) {
	page, err := pages.NextPage(ctx)
	if err != nil {
		return nil, err
	}
	objects := make([]blob.Object, len(page.Contents))
	for i, entry := range page.Contents {
		key := aws.ToString(entry.Key)
		if page.EncodingType == types.EncodingTypeUrl {
			if key, err = url.QueryUnescape(key); err != nil { // S3 writes a space as +
				return nil, err
			}
		}
		objects[i] = describe(key, entry.ETag, entry.Size, entry.LastModified)
	}
	return objects, nil
}

// Put implements blob.Store.
func (b *Bucket) Put(ctx context.Context, key string, content io.ReadSeeker) error {
	contentType := blob.ContentType(key)
	_, err := b.client.PutObject(ctx, &s3.PutObjectInput{Bucket: &b.name, Key: &key, Body: content, ContentType: &contentType})
	return b.wrap("write", key, classify(err))
}

// Delete implements blob.Store.
func (b *Bucket) Delete(ctx context.Context, key string) error {
	_, err := b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.name, Key: &key})
	return b.wrap("delete", key, classify(err))
}

func describe(key string, etag *string, size *int64, modified *time.Time) blob.Object {
	return blob.Object{Key: key, Version: strings.Trim(aws.ToString(etag), `"`), Size: aws.ToInt64(size), Modified: aws.ToTime(modified)}
}

func (b *Bucket) wrap(verb, key string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %q in bucket %s: %w", verb, key, b.name, err)
}
