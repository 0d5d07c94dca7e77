// Package wire makes single HTTP requests to a vendor, and sorts the replies in the ways that both vendors share.
package wire

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/config"
	"tidegate/shared/engine/contract"
)

// The limits on a reply. The second bounds the memory that decoding takes, which many tiny values multiply.
const (
	MaxReplyBytes  = 4 << 20
	MaxReplyValues = 100_000
)

// NewTransport returns the transport for real vendors. It speaks HTTP/1.1 alone, where Client can stop it from
// repeating a request behind the gate's back.
func NewTransport() http.RoundTripper {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment, Protocols: &protocols,
		MaxIdleConnsPerHost: 16, IdleConnTimeout: 30 * time.Second, MaxResponseHeaderBytes: 1 << 20,
	}
}

// Client sends requests to one vendor. It never retries and never follows a redirect, which could carry the key to
// another host.
type Client struct {
	Transport http.RoundTripper
	Settings  config.Vendor
}

// Send makes one request. authorization is that header's value, if it has one, and key is the secret that the request
// carries, which is struck from the reply.
func (c Client) Send(ctx context.Context, r check.Request, authorization, key string) check.Outcome {
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return check.Outcome{Answer: check.Unauthorized, Reason: "it holds a space, a line break or a character that no key has"}
	}
	ctx, cancel := context.WithTimeout(ctx, c.Settings.RequestTimeout.Duration)
	defer cancel()

	// net/http resends a request whose connection dropped, unless it has a body that cannot be read again.
	body := io.NopCloser(bytes.NewReader(r.Body))
	request, err := http.NewRequestWithContext(ctx, strings.ToUpper(r.Method), strings.TrimRight(c.Settings.BaseURL, "/")+r.Path, body)
	if err != nil {
		return check.Outcome{Answer: check.Rejected, Reason: check.Line(err.Error(), 300)}
	}
	if request.ContentLength = int64(len(r.Body)); len(r.Body) == 0 && request.Method != http.MethodGet {
		request.Body = http.NoBody // or it would be sent chunked
	}
	request.Header = http.Header{"Accept": {"application/json"}, "User-Agent": {"tidegate"}}
	if len(r.Body) > 0 {
		request.Header.Set("Content-Type", "application/json")
	}
	for name, value := range map[string]string{"Authorization": authorization, "Idempotency-Key": r.IdempotencyKey} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}

	response, err := c.Transport.RoundTrip(request)
	if err != nil {
		return c.unanswered(ctx, err, key)
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, MaxReplyBytes+1))
	if err != nil {
		return c.unanswered(ctx, err, key)
	}
	return classify(r.Call, response, strike(reply, key))
}

// strike removes a key that a reply echoes. A very short one is no secret, and would match innocent text.
func strike(text []byte, key string) []byte {
	if len(key) < 8 || !bytes.Contains(text, []byte(key)) {
		return text
	}
	return bytes.ReplaceAll(text, []byte(key), []byte("[key]"))
}

func (c Client) unanswered(ctx context.Context, err error, key string) check.Outcome {
	var op *net.OpError
	neverSent := errors.As(err, &op) && op.Op == "dial"
	reason := "no reply: " + check.Line(string(strike([]byte(err.Error()), key)), 300)
	if ctx.Err() != nil {
		reason = fmt.Sprintf("no reply within the request_timeout of %v", c.Settings.RequestTimeout)
	}
	return check.Outcome{Answer: check.Unavailable, Reason: reason, Doubt: !neverSent}
}

func classify(call check.Call, response *http.Response, body []byte) check.Outcome {
	status := response.StatusCode
	o := check.Outcome{Status: status, Doubt: status < 400 || status >= 500}
	values := bytes.Count(body, []byte(",")) + bytes.Count(body, []byte("{")) + bytes.Count(body, []byte("["))
	oversized := len(body) > MaxReplyBytes || values > MaxReplyValues
	if !oversized {
		o.Body = body
	}
	if status >= 300 {
		o.Wait = RetryAfter(response.Header.Get("Retry-After"), time.Now())
		o.Reason = fmt.Sprintf("HTTP %d: %s", status, cmp.Or(check.Line(contract.Lookup(o.Body, "error.message"), 300), http.StatusText(status)))
	}
	switch {
	case status < 300 && oversized:
		o.Answer = check.Rejected
		o.Reason = fmt.Sprintf("the reply is past the limit of %d MB or %d values", MaxReplyBytes>>20, MaxReplyValues)
	case status < 300:
		o.Answer = check.OK
	case status < 400:
		to, _ := url.Parse(response.Header.Get("Location"))
		to = cmp.Or(to, &url.URL{})
		o.Answer, o.Doubt = check.Misfit, status == http.StatusFound || status == http.StatusSeeOther
		o.Reason = fmt.Sprintf("base_url with %s was redirected (HTTP %d) to %q, and redirects are not followed",
			call.Setting, status, check.Line(to.Host+to.Path, 200))
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable && o.Wait > 0:
		o.Answer = check.Throttled
	case status >= 500:
		o.Answer = check.Unavailable
	default:
		o.Answer = cmp.Or(refusals[status], check.Refused)
	}
	return o
}

var refusals = map[int]check.Answer{
	http.StatusUnauthorized:          check.Unauthorized,
	http.StatusForbidden:             check.Unauthorized,
	http.StatusPaymentRequired:       check.Unpaid,
	http.StatusNotFound:              check.NoRoute,
	http.StatusMethodNotAllowed:      check.NoRoute,
	http.StatusRequestEntityTooLarge: check.Rejected,
}
