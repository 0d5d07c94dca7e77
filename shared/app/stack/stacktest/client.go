package stacktest

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/stretchr/testify/require"
)

// Config returns the configuration of clients that call the account directly. They open no socket, so they work
// in a synctest bubble.
func (a *AWS) Config() aws.Config {
	config := ConfigAt("http://127.0.0.1")
	config.HTTPClient = direct{a}
	return config
}

// ConfigAt returns the configuration of clients that reach a stand-in at the endpoint, with dummy credentials.
func ConfigAt(endpoint string) aws.Config {
	return aws.Config{Region: Region, BaseEndpoint: &endpoint, Credentials: credentials.NewStaticCredentialsProvider("test", "test", "")}
}

// Moto returns the configuration for the moto server at TIDEGATE_TEST_MOTO, and skips the test if that is not set.
// The server is shared, so a test makes resources with names of its own.
func Moto(t testing.TB) aws.Config {
	t.Helper()
	endpoint := os.Getenv("TIDEGATE_TEST_MOTO")
	if endpoint == "" {
		t.Skip("TIDEGATE_TEST_MOTO is not set; .ci/moto.py starts the server")
	}
	u, err := url.Parse(endpoint)
	require.NoError(t, err)
	host, err := netip.ParseAddr(u.Hostname())
	require.True(t, err == nil && host.IsLoopback(), "TIDEGATE_TEST_MOTO must be a loopback URL such as http://127.0.0.1:5000")
	config := ConfigAt(endpoint)
	config.HTTPClient = plainBodies{awshttp.NewBuildableClient()}
	return config
}

// plainBodies hides the WriteTo of a request's body, which fails once the SDK has closed it. If a reply comes that soon,
// net/http drops the connection, and the SDK repeats a call that succeeded: the table that it made then "already exists".
type plainBodies struct{ client aws.HTTPClient }

func (p plainBodies) Do(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		r.Body = struct{ io.ReadCloser }{r.Body}
	}
	return p.client.Do(r)
}

// CreateTable makes a table with Tidegate's keys.
func CreateTable(t testing.TB, config aws.Config, name string) {
	t.Helper()
	pk, sk := aws.String("pk"), aws.String("sk")
	_, err := dynamodb.NewFromConfig(config).CreateTable(t.Context(), &dynamodb.CreateTableInput{
		TableName:   &name,
		BillingMode: types.BillingModePayPerRequest,
		KeySchema:   []types.KeySchemaElement{{AttributeName: pk, KeyType: types.KeyTypeHash}, {AttributeName: sk, KeyType: types.KeyTypeRange}},
		AttributeDefinitions: []types.AttributeDefinition{
			{AttributeName: pk, AttributeType: types.ScalarAttributeTypeS},
			{AttributeName: sk, AttributeType: types.ScalarAttributeTypeS},
		},
	})
	require.NoError(t, err)
}

// direct is an HTTP client that calls a handler as a server would.
type direct struct{ handler http.Handler }

func (d direct) Do(r *http.Request) (response *http.Response, err error) {
	defer func() {
		if p := recover(); p != nil {
			if cause, _ := p.(error); !errors.Is(cause, http.ErrAbortHandler) {
				panic(p)
			}
			err = io.ErrUnexpectedEOF
		}
	}()
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	received, err := overTheWire(r)
	if err != nil {
		return nil, err
	}
	recorder := httptest.NewRecorder()
	d.handler.ServeHTTP(recorder, received)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

// overTheWire returns a request as a server would receive it.
func overTheWire(r *http.Request) (*http.Request, error) {
	var wire bytes.Buffer
	if err := r.Write(&wire); err != nil {
		return nil, err
	}
	received, err := http.ReadRequest(bufio.NewReader(&wire))
	if err != nil {
		return nil, err
	}
	return received.WithContext(r.Context()), nil
}
