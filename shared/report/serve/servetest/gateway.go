package servetest

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-lambda-go/events"
	"github.com/stretchr/testify/assert"
)

const (
	stage = "/reports"
	// maxPayload is Lambda's limit on a reply.
	maxPayload = 6 << 20
)

// NewGateway starts a REST API that hands each request to a function, one at a time and with its path as it came. It
// returns the address of the stage.
func NewGateway(t testing.TB, invoke func(event []byte) []byte) string {
	var turn sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		target, _, _ := strings.Cut(r.RequestURI, "?")
		path, inStage := strings.CutPrefix(target, stage)
		if !inStage || r.Method != http.MethodGet {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		request := events.APIGatewayProxyRequest{
			HTTPMethod: r.Method, Path: cmp.Or(path, "/"), MultiValueQueryStringParameters: r.URL.Query(), MultiValueHeaders: map[string][]string{},
		}
		for name, values := range r.Header {
			request.MultiValueHeaders[strings.ToLower(name)] = values
		}
		event, err := json.Marshal(request)
		assert.NoError(t, err)
		turn.Lock()
		payload := invoke(event)
		turn.Unlock()

		var response events.APIGatewayProxyResponse
		assert.LessOrEqual(t, len(payload), maxPayload)
		assert.NoError(t, json.Unmarshal(payload, &response))
		assert.True(t, response.IsBase64Encoded)
		body, err := base64.StdEncoding.DecodeString(response.Body)
		assert.NoError(t, err)
		maps.Copy(w.Header(), response.MultiValueHeaders)
		w.WriteHeader(cmp.Or(response.StatusCode, http.StatusBadGateway))
		_, _ = w.Write(body) // fails only if the client has gone
	}))
	t.Cleanup(server.Close)
	return server.URL + stage
}
