package serve

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"net/http"
	"net/url"

	"github.com/aws/aws-lambda-go/events"
)

// Handle answers a request from a REST API's proxy integration, whose path leaves out the stage. The API passes on
// nothing but GET, and turns every reply back from base 64, so that a file arrives byte for byte.
func (s *Site) Handle(ctx context.Context, event events.APIGatewayProxyRequest) (events.APIGatewayProxyResponse, error) {
	request := &http.Request{
		Method: event.HTTPMethod,
		URL:    &url.URL{Path: event.Path, RawQuery: url.Values(event.MultiValueQueryStringParameters).Encode()},
		Header: http.Header{},
	}
	for name, values := range event.MultiValueHeaders {
		for _, value := range values {
			request.Header.Add(name, value) // over HTTP/2, names come in lower case
		}
	}
	w := &reply{header: http.Header{}}
	s.ServeHTTP(w, request.WithContext(ctx))
	return events.APIGatewayProxyResponse{
		StatusCode: cmp.Or(w.status, http.StatusOK), MultiValueHeaders: w.header,
		Body: base64.StdEncoding.EncodeToString(w.Bytes()), IsBase64Encoded: true,
	}, nil
}

// reply is an http.ResponseWriter that keeps what is written.
type reply struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *reply) Header() http.Header    { return r.header }
func (r *reply) WriteHeader(status int) { r.status = status }
