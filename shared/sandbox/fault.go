package sandbox

import (
	"encoding/json"
	"net/http"
)

// Fault replaces the vendor's answer to one request. Set one of Status, Drop and Hang.
//
// Unless After is set the vendor never handles the request: it takes no room in a window, and only Requests in the
// vendor's Stats counts it. A 429 or 409 that a fault makes up is not counted as one.
type Fault struct {
	// Status, Header and Body are sent instead of the answer.
	Status int
	Header http.Header
	Body   string
	// Drop closes the connection with no answer.
	Drop bool
	// Hang withholds the answer until the client gives up.
	Hang bool
	// After lets the request take effect first, so that only its answer is lost.
	After bool
}

// Drop returns a fault that closes the connection.
func Drop() *Fault { return &Fault{Drop: true} }

// Hang returns a fault that keeps the client waiting until it gives up.
func Hang() *Fault { return &Fault{Hang: true} }

// SilvertextError returns a fault in the shape of Silvertext's errors, such as 500 "internal".
func SilvertextError(status int, code string) *Fault {
	return silvertextError(status, code, http.StatusText(status)).asFault()
}

// SilktideError returns a fault in the shape of Silktide's errors, such as 503 "ServiceUnavailable".
func SilktideError(status int, errorType string) *Fault {
	return silktideError(status, errorType, http.StatusText(status)).asFault()
}

// LanguageToolError returns a fault in the shape of LanguageTool's errors, which are plain text.
func LanguageToolError(status int, message string) *Fault {
	return &Fault{Status: status, Body: languageToolError(status, message).text}
}

// ProxyError returns a fault in the shape of a proxy's page of HTML.
func ProxyError(status int) *Fault {
	return &Fault{Status: status, Header: http.Header{"Content-Type": {"text/html"}}, Body: "<html><h1>" + http.StatusText(status) + "</h1></html>"}
}

// Applied returns a copy of the fault that strikes after the request has taken effect.
func (f Fault) Applied() *Fault {
	f.After = true
	return &f
}

// RetryAfter returns a copy of the fault with that Retry-After header, which need not be a valid one.
func (f Fault) RetryAfter(value string) *Fault {
	if f.Header = f.Header.Clone(); f.Header == nil {
		f.Header = http.Header{}
	}
	f.Header.Set("Retry-After", value)
	return &f
}

func (r reply) asFault() *Fault {
	body, _ := json.Marshal(r.body) // an error's body holds only strings and objects
	return &Fault{Status: r.status, Header: http.Header{"Content-Type": {"application/json"}}, Body: string(body)}
}
