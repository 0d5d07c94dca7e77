// Package silvertext is the client of Silvertext, which checks texts. What the vendor documents is code here; what is
// assumed of it comes from the contract.
package silvertext

import (
	"context"
	"net/http"

	"tidegate/shared/check"
	"tidegate/shared/config"
	"tidegate/shared/engine/contract"
	"tidegate/shared/engine/wire"
)

// Every route counts toward one window. A 429 on a start may be the hourly limit, so it pauses starts alone.
const (
	window      = "requests"
	startsPause = "starts"
)

// Client is a check.Provider.
type Client struct {
	wire     wire.Client
	contract config.SilvertextContract
}

// New returns a client.
func New(transport http.RoundTripper, c config.Silvertext) Client {
	return Client{wire.Client{Transport: transport, Settings: c.Vendor}, c.Contract}
}

func call(name string, r contract.Route, id string) check.Call {
	return check.Call{
		Route: name, Setting: "contract." + name + ".path", Credential: check.SilvertextKey,
		Window: window, Pause: window, Method: r.Method, Path: r.For(id),
	}
}

// Start is the call that starts a check.
func (c Client) Start() check.Call {
	start := call("start", c.contract.Start.Route, "")
	start.Start, start.Paid, start.Pause = true, true, startsPause
	return start
}

// Status is the call that polls a check.
func (c Client) Status(id string) check.Call {
	status := call("status", c.contract.Status.Route, id)
	status.Poll = true
	return status
}

// Result is the call that collects a check.
func (c Client) Result(id string) check.Call { return call("result", c.contract.Result.Route, id) }

// Send implements check.Provider.
func (c Client) Send(ctx context.Context, r check.Request, key string) check.Outcome {
	o := c.wire.Send(ctx, r, "Bearer "+key, key)
	if o.Status == http.StatusConflict && r.Start {
		// It is the only 409 that is documented, so one whose code cannot be found is taken for it too.
		if code := contract.Lookup(o.Body, c.contract.ErrorCode); code == "concurrent_limit" || code == "" {
			o.Answer = check.Crowded
		}
	}
	return o
}
