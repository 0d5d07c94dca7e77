package s3

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// DeleteOldVersions removes what a bucket with versioning keeps of the objects under a prefix that were replaced or
// deleted. It returns how many versions it removed. The objects as they are now are left alone.
func (b *Bucket) DeleteOldVersions(ctx context.Context, prefix string) (int, error) {
	// All are listed first, since a listing continues from a version, which must not have gone. Delete markers go last:
	// without its marker, an old version would be the object again.
	var versions, markers []*s3.DeleteObjectInput
	input := &s3.ListObjectVersionsInput{Bucket: &b.name, Prefix: &prefix}
	for pages := s3.NewListObjectVersionsPaginator(b.client, input); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return 0, b.wrap("list the versions of", prefix, classify(err))
		}
		for _, v := range page.Versions {
			if !aws.ToBool(v.IsLatest) {
				versions = append(versions, &s3.DeleteObjectInput{Bucket: &b.name, Key: v.Key, VersionId: v.VersionId})
			}
		}
		for _, m := range page.DeleteMarkers {
			markers = append(markers, &s3.DeleteObjectInput{Bucket: &b.name, Key: m.Key, VersionId: m.VersionId})
		}
	}
	for _, old := range append(versions, markers...) {
		if _, err := b.client.DeleteObject(ctx, old); err != nil {
			return 0, b.wrap("delete a version of", aws.ToString(old.Key), classify(err))
		}
	}
	return len(versions), nil
}
