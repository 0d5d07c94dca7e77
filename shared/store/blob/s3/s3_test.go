package s3_test

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidegate/shared/app/stack/stacktest"
	"tidegate/shared/store/blob"
	"tidegate/shared/store/blob/blobtest"
	"tidegate/shared/store/blob/s3"
)

// open returns a bucket that holds the keys, all empty.
func open(t *testing.T, keys ...string) (*stacktest.AWS, *s3.Bucket) {
	account := stacktest.New(t)
	bucket := s3.New(sdk.NewFromConfig(account.Config()), stacktest.DataBucket)
	for _, key := range keys {
		require.NoError(t, blob.Write(t.Context(), bucket, key, nil))
	}
	return account, bucket
}

func openOnMoto(t *testing.T, config aws.Config) *s3.Bucket {
	client, name := sdk.NewFromConfig(config), strings.ToLower(rand.Text())
	_, err := client.CreateBucket(t.Context(), &sdk.CreateBucketInput{Bucket: &name})
	require.NoError(t, err)
	return s3.New(client, name)
}

// forbid answers the operations with 403 and the code.
func forbid(account *stacktest.AWS, code string, operations ...string) {
	account.Intercept(func(call stacktest.Call, w http.ResponseWriter, r *http.Request, next http.Handler) {
		if slices.Contains(operations, call.Operation) {
			call.Fail(w, http.StatusForbidden, code, "")
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

func TestConformsOnGofakes3(t *testing.T) {
	blobtest.Run(t, func(t *testing.T) blob.Store {
		_, bucket := open(t)
		return bucket
	})
}

func TestConformsOnMoto(t *testing.T) {
	config := stacktest.Moto(t)
	blobtest.Run(t, func(t *testing.T) blob.Store { return openOnMoto(t, config) })
}

func TestControlCharactersAreListedOnMoto(t *testing.T) {
	bucket, keys := openOnMoto(t, stacktest.Moto(t)), []string{"a\x01b", "a\rb", "a\x1b[0m"}
	for _, key := range keys {
		require.NoError(t, blob.Write(t.Context(), bucket, key, nil))
	}
	assert.Equal(t, keys, blobtest.Keys(t, bucket, "", ""))
}

func TestEncodedListingIsDecoded(t *testing.T) {
	account, bucket := open(t)
	account.Intercept(func(_ stacktest.Call, w http.ResponseWriter, r *http.Request, _ http.Handler) {
		assert.Equal(t, "url", r.URL.Query().Get("encoding-type"))
		_, _ = io.WriteString(w, `<ListBucketResult><EncodingType>url</EncodingType>
			<Contents><Key>a%01%0D</Key></Contents><Contents><Key>a+b%2Bc%2520.md</Key></Contents></ListBucketResult>`)
	})
	assert.Equal(t, []string{"a\x01\r", "a b+c%20.md"}, blobtest.Keys(t, bucket, "", ""))
}

func TestKeysThatNoFileCouldHaveAreKeptApart(t *testing.T) {
	keys := []string{"/a", "a", "a/", "a/../b", "a//b", "a/b", strings.Repeat("k", 1024)}
	_, bucket := open(t, keys...)
	assert.Equal(t, keys, blobtest.Keys(t, bucket, "", ""))
}

// This is not in the conformance suite because moto cannot route such a key.
func TestKeyMayHoldANewline(t *testing.T) {
	_, bucket := open(t, "two\nlines.md")
	assert.Equal(t, []string{"two\nlines.md"}, blobtest.Keys(t, bucket, "two\n", ""))
	_, err := bucket.Stat(t.Context(), "two\nlines.md")
	assert.NoError(t, err)
}

func TestVersionIsTheBareETag(t *testing.T) {
	_, bucket := open(t, "a")
	object, err := bucket.Stat(t.Context(), "a")
	require.NoError(t, err)
	assert.Equal(t, "d41d8cd98f00b204e9800998ecf8427e", object.Version) // the MD5 of nothing
}

func TestContentTypeFollowsTheExtension(t *testing.T) {
	account, bucket := open(t)
	for key, want := range map[string]string{
		"report.html": "text/html; charset=utf-8",
		"REPORT.CSV":  "text/csv; charset=utf-8",
		"report.json": "application/json",
		"search.js":   "text/javascript; charset=utf-8",
		"text.txt":    "text/plain; charset=utf-8",
		"a.html/raw":  "application/octet-stream",
	} {
		require.NoError(t, blob.Write(t.Context(), bucket, key, []byte("content")))
		out, err := sdk.NewFromConfig(account.Config()).HeadObject(t.Context(),
			&sdk.HeadObjectInput{Bucket: aws.String(stacktest.DataBucket), Key: &key})
		require.NoError(t, err)
		assert.Equal(t, want, *out.ContentType, key)
	}
}

func TestListAsksForEachPageWhenItIsReached(t *testing.T) {
	var keys []string
	for i := range 1003 {
		keys = append(keys, fmt.Sprintf("%04d", i))
	}
	account, bucket := open(t, keys...)

	var listed []string
	for object, err := range bucket.List(t.Context(), "", keys[0]) {
		require.NoError(t, err)
		require.Equal(t, 1+len(listed)/1000, len(account.Calls())-len(keys))
		listed = append(listed, object.Key)
	}
	assert.Equal(t, keys[1:], listed)
}

func TestMissingBucketIsNotAMissingObject(t *testing.T) {
	bucket := s3.New(sdk.NewFromConfig(stacktest.New(t).Config()), "misnamed")
	_, _, openErr := bucket.Open(t.Context(), "a")
	for _, err := range []error{openErr, blobtest.ListError(t.Context(), bucket), blob.Write(t.Context(), bucket, "a", nil), bucket.Delete(t.Context(), "a")} {
		assert.ErrorContains(t, err, "bucket misnamed")
		assert.NotErrorIs(t, err, blob.ErrNotFound)
	}
}

func TestForbiddenReadOfAnUnlistedKeyIsNotFound(t *testing.T) {
	account, bucket := open(t, "a.md", "a.md.bak")
	forbid(account, "AccessDenied", "HeadObject", "GetObject")

	for key, want := range map[string]error{"a.md": blob.ErrDenied, "a": blob.ErrNotFound, "b.md": blob.ErrNotFound} {
		_, err := bucket.Stat(t.Context(), key)
		assert.ErrorIs(t, err, want, key)
		_, _, err = bucket.Open(t.Context(), key)
		assert.ErrorIs(t, err, want, key)
	}
}

func TestRoleWithNoAccessIsDeniedEverything(t *testing.T) {
	account, bucket := open(t)
	forbid(account, "AccessDenied", "HeadObject", "ListObjectsV2", "PutObject", "DeleteObject")

	_, err := bucket.Stat(t.Context(), "a")
	assert.ErrorIs(t, err, blob.ErrDenied)
	assert.ErrorIs(t, blobtest.ListError(t.Context(), bucket), blob.ErrDenied)
	assert.ErrorIs(t, blob.Write(t.Context(), bucket, "a", nil), blob.ErrDenied)
	assert.ErrorIs(t, bucket.Delete(t.Context(), "a"), blob.ErrDenied)
}

func TestForbiddenReadStaysUndecidedWhileListingIsDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		account, bucket := open(t)
		account.Intercept(func(call stacktest.Call, w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.WriteHeader(map[string]int{"HeadObject": http.StatusForbidden, "ListObjectsV2": http.StatusServiceUnavailable}[call.Operation])
		})
		_, err := bucket.Stat(t.Context(), "a")
		require.Error(t, err)
		assert.NotErrorIs(t, err, blob.ErrDenied)
		assert.NotErrorIs(t, err, blob.ErrNotFound)
	})
}

func TestArchivedObjectIsNotADenial(t *testing.T) {
	account, bucket := open(t, "a")
	forbid(account, "InvalidObjectState", "GetObject")
	_, _, err := bucket.Open(t.Context(), "a")
	assert.ErrorIs(t, err, blob.ErrArchived)
	assert.NotErrorIs(t, err, blob.ErrDenied)
}

func TestRetriedPutSendsTheWholeContentAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		account, bucket := open(t)
		account.Intercept(func(stacktest.Call, http.ResponseWriter, *http.Request, http.Handler) {
			account.Intercept(nil)
			panic(http.ErrAbortHandler)
		})
		require.NoError(t, blob.Write(t.Context(), bucket, "a", []byte("content")))
		content, err := blob.Read(t.Context(), bucket, "a")
		require.NoError(t, err)
		assert.Equal(t, "content", string(content))
	})
}

func TestContentStoredAsGzipIsUnpacked(t *testing.T) {
	text := strings.Repeat("<p>Opening hours</p>\n", 50)
	var buffer bytes.Buffer
	packer := gzip.NewWriter(&buffer)
	_, err := io.WriteString(packer, text)
	require.NoError(t, err)
	require.NoError(t, packer.Close())
	packed := buffer.String()
	half := packed[:len(packed)/2]

	read := func(encoding, body string, length int) (string, error) {
		account, bucket := open(t)
		account.Intercept(func(_ stacktest.Call, w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.Header().Set("Content-Encoding", encoding)
			w.Header().Set("Content-Length", fmt.Sprint(length))
			_, _ = io.WriteString(w, body)
		})
		content, err := blob.Read(t.Context(), bucket, "a.html")
		return string(content), err
	}
	for _, c := range []struct{ encoding, body, want string }{
		{"gzip", packed, text},
		{"GZIP", packed, text},
		{"x-gzip", packed, text},
		{"gzip, aws-chunked", packed, text},
		{"gzip", text, text}, // a whole folder was given the label
		{"gzip", "", ""},
		{"", packed, packed}, // an archive, such as the report's index
	} {
		content, err := read(c.encoding, c.body, len(c.body))
		require.NoError(t, err, c.encoding)
		assert.Equal(t, c.want, content, c.encoding)
	}
	for _, damaged := range []string{half, packed[:4], half + strings.Repeat("x", len(half))} {
		_, err = read("gzip", damaged, len(damaged))
		assert.ErrorIs(t, err, blob.ErrDamaged)
	}
}

func TestBrokenDownloadIsNotADamagedObject(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		w.Header().Set("Content-Length", "100")
		_, _ = io.WriteString(w, "\x1f\x8b\x08")
	}))
	defer server.Close()
	_, err := blob.Read(t.Context(), s3.New(sdk.NewFromConfig(stacktest.ConfigAt(server.URL)), "documents"), "a.html")
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	assert.NotErrorIs(t, err, blob.ErrDamaged)
}

func TestOldVersionsAreDeletedAndPresentOnesKept(t *testing.T) {
	client, name := sdk.NewFromConfig(stacktest.Moto(t)), strings.ToLower(rand.Text())
	_, err := client.CreateBucket(t.Context(), &sdk.CreateBucketInput{Bucket: &name})
	require.NoError(t, err)
	bucket := s3.New(client, name)
	write := func(content string) {
		for _, key := range []string{"jobs/kept", "jobs/deleted", "other"} {
			require.NoError(t, blob.Write(t.Context(), bucket, key, []byte(content)))
		}
	}
	deleteOld := func() int {
		n, err := bucket.DeleteOldVersions(t.Context(), "jobs/")
		require.NoError(t, err)
		return n
	}
	write("first")
	require.Zero(t, deleteOld())

	_, err = client.PutBucketVersioning(t.Context(), &sdk.PutBucketVersioningInput{
		Bucket: &name, VersioningConfiguration: &types.VersioningConfiguration{Status: types.BucketVersioningStatusEnabled},
	})
	require.NoError(t, err)
	write("second")
	require.NoError(t, bucket.Delete(t.Context(), "jobs/deleted"))
	require.Equal(t, 3, deleteOld())

	left, err := client.ListObjectVersions(t.Context(), &sdk.ListObjectVersionsInput{Bucket: &name})
	require.NoError(t, err)
	assert.Len(t, left.Versions, 3) // one of jobs/kept, and both of the other
	assert.Empty(t, left.DeleteMarkers)
	content, err := blob.Read(t.Context(), bucket, "jobs/kept")
	require.NoError(t, err)
	assert.Equal(t, "second", string(content))
}
