// Package silktide is the client of Silktide, which scores websites. What the vendor documents is code here; what is
// assumed of it comes from the contract.
package silktide

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/config"
	"tidegate/shared/engine/contract"
	"tidegate/shared/engine/wire"
)

const (
	resultsPath = "/v1/results"
	updatePath  = "/cms/update"
	// defaultWait is the pause after a 429 or 503 that names none.
	defaultWait = 5 * time.Second
)

// Client is a check.Provider.
type Client struct {
	wire     wire.Client
	contract config.SilktideContract
}

// New returns a client.
func New(transport http.RoundTripper, c config.Silktide) Client {
	return Client{wire.Client{Transport: transport, Settings: c.Vendor}, c.Contract}
}

// call describes a request. Each path has a window of its own, and the query string is no part of the path.
func call(route, setting string, credential check.Credential, method, path string) check.Call {
	window, _, _ := strings.Cut(path, "?")
	return check.Call{Route: route, Setting: setting, Credential: credential, Window: window, Pause: window, Method: method, Path: path}
}

// List is the request that lists every website.
func (c Client) List() check.Request {
	return check.Request{Call: call("list", "contract.list.path", check.SilktideKey, c.contract.List.Method, c.contract.List.Path)}
}

// Test is the request that starts a test of a website. It has no idempotency key.
func (c Client) Test(website int) check.Request {
	start := call("start", "contract.start.path", check.SilktideKey, c.contract.Start.Method, c.contract.Start.For(strconv.Itoa(website)))
	start.Start = true
	return check.Request{Call: start}
}

// ReadTest checks that a reply to Test came from an API, and not from a proxy's page.
func ReadTest(reply []byte) error {
	if len(bytes.TrimSpace(reply)) > 0 && !json.Valid(reply) {
		return &contract.Mismatch{Setting: "contract.start.path", Problem: "(or base_url) led to a reply that is not JSON"}
	}
	return nil
}

// Scores is the request that reads a section's scores.
func Scores(s check.Section) check.Request {
	return check.Request{
		Call: call("results", resultsPath, check.SilktideKey, http.MethodPost, resultsPath),
		Body: fmt.Appendf(nil, `{"websiteId":%d,"sectionId":%d,"results":{"now":{"result":"scores"}}}`, s.Website, s.ID),
	}
}

// ReadScores returns the scores in a reply to Scores.
func ReadScores(reply []byte) (check.Scores, error) {
	return contract.Scores(reply, resultsPath, "results.now.result.scores")
}

type cmsBody struct {
	Key  string   `json:"apiKey,omitempty"`
	URLs []string `json:"urls,omitempty"`
}

func (b cmsBody) encode() []byte {
	data, _ := json.Marshal(b) // strings always encode
	return data
}

// Update is the request that has public URLs retested.
func Update(urls []string) check.Request {
	return check.Request{Call: call("update", updatePath, check.CMSKey, http.MethodPost, updatePath), Body: cmsBody{URLs: urls}.encode()}
}

// ReadUpdate checks a reply to Update.
func ReadUpdate(reply []byte) error {
	if contract.Lookup(reply, "status") != "ok" {
		return &contract.Mismatch{Setting: updatePath, Problem: `(or base_url) did not answer {"status": "ok"}`}
	}
	return nil
}

// TestKey is the request that tries the CMS key.
func TestKey() check.Request {
	const path = "/cms/test-key"
	return check.Request{Call: call("test-key", path, check.CMSKey, http.MethodPost, path), Body: cmsBody{}.encode()}
}

// Send implements check.Provider.
func (c Client) Send(ctx context.Context, r check.Request, key string) check.Outcome {
	authorization := "silktide token=" + key
	if r.Credential == check.CMSKey { // it travels in the body
		body := cmsBody{Key: key}
		if err := json.Unmarshal(r.Body, &body); err != nil {
			return check.Outcome{Answer: check.Rejected, Reason: err.Error()}
		}
		authorization, r.Body = "", body.encode()
	}
	o := c.wire.Send(ctx, r, authorization, key)
	if o.Status < http.StatusBadRequest {
		return o
	}
	switch kind := contract.Lookup(o.Body, "error.type"); {
	case o.Status == http.StatusTooManyRequests || o.Status == http.StatusServiceUnavailable:
		o.Answer = check.Throttled
		o.Wait = cmp.Or(o.Wait, wire.RetryAfter(contract.Lookup(o.Body, "error.properties.retryAfter"), time.Now()), defaultWait)
		o.Doubt = o.Doubt && kind != "ServiceUnavailable" // the vendor's own 503 comes before it acts; a proxy's may not
	case kind == "ModelNotFound":
		o.Answer, o.Reason = check.Rejected, "Silktide has no such website or section ("+o.Reason+")"
	case o.Status == http.StatusConflict && r.Start:
		o.Answer, o.Doubt = check.Unavailable, true // perhaps a test is under way: the list will tell
	}
	return o
}
