// Package enginetest has what the engine's own tests share: storage in memory, and the smallest checker and reader that
// could work.
package enginetest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/config/setting"
	"tidegate/shared/engine/dispatch"
	"tidegate/shared/engine/keys"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/store/blob"
	"tidegate/shared/store/blob/blobtest"
	"tidegate/shared/store/table/tabletest"
)

// Env returns an empty installation, and its documents.
func Env() (dispatch.Env, blob.Store) {
	documents := blobtest.Memory()
	return dispatch.Env{
		Ledger: &ledger.Ledger{Table: tabletest.Memory()}, Data: blobtest.Memory(), Documents: documents,
		Keys: keys.NewRing(func(string) string { return "" }, nil), Log: slog.New(slog.DiscardHandler),
		Scope: setting.Documents{Include: []setting.Pattern{"**"}, RecheckAfter: duration(24 * time.Hour)},
	}, documents
}

func duration(d time.Duration) setting.Duration { return setting.Duration{Duration: d} }

// Reader takes a file's bytes for its text. Version is its stamp, and is added to each text, as if it read better.
type Reader struct{ Version string }

// Stamp implements intake.Reader.
func (r Reader) Stamp() string { return "reader" + r.Version }

// Ignores implements intake.Reader.
func (Reader) Ignores(string) bool { return false }

// Refuse implements intake.Reader.
func (Reader) Refuse(object blob.Object) (check.Refusal, string) {
	if !strings.HasSuffix(object.Key, ".txt") {
		return check.Unsupported, "not text"
	}
	return "", ""
}

// Inspect implements intake.Reader.
func (r Reader) Inspect(_ context.Context, _ string, content io.Reader) (check.Inspection, error) {
	text, err := io.ReadAll(content)
	return check.Inspection{Prose: check.Prose{Text: string(text) + r.Version}}, err
}

// Lines is a check.Remote that sends a text one line at a time, two requests a minute, and takes each reply for a
// finding.
type Lines struct {
	Name     check.Vendor
	Language string
}

// Service implements check.Remote.
func (l Lines) Service() check.Service {
	return check.Service{
		Name: l.Name, Credentials: []check.Credential{"KEY"}, Keyless: true, Texts: true, Contract: "contract",
		Vendor: setting.Vendor{
			Enabled: true, BaseURL: "http://vendor.invalid", RequestTimeout: duration(5 * time.Second), PollEvery: duration(time.Second),
			Retry: setting.Retry{Attempts: 2, First: duration(time.Second), Max: duration(10 * time.Second)},
		},
		Limits: setting.Limits{Requests: setting.Rate{Count: 2, Per: duration(time.Minute)}, InFlight: 1, Margin: duration(time.Second)},
	}
}

// Sign implements check.Remote.
func (Lines) Sign(r check.Request, _ check.Keys) check.Request { return r }

// Classify implements check.Remote.
func (Lines) Classify(_ check.Call, o check.Outcome) check.Outcome { return o }

// JobID implements check.Remote.
func (l Lines) JobID(_, text string) string {
	return fmt.Sprintf("%s-%.8x", l.Name, sha256.Sum256([]byte(l.Language+text)))
}

// Stamp implements check.Remote.
func (l Lines) Stamp() string { return l.Language }

type progress struct {
	Line int
	Last bool
}

// Next implements check.Remote.
func (Lines) Next(check.Task) check.Call {
	return check.Call{Route: "line", Credential: "KEY", Window: check.OnlyWindow, Pause: check.OnlyWindow, Start: true, Method: http.MethodPost, Path: "/"}
}

// Compose implements check.Remote.
func (l Lines) Compose(task check.Task, text string, _ int) (check.Request, check.Progress, error) {
	p, lines := check.ReadProgress[progress](task.Progress), strings.Split(text, "\n")
	p.Last = p.Line == len(lines)-1
	return check.Request{Call: l.Next(task), Body: []byte(lines[p.Line])}, check.ProgressOf(p), nil
}

// Accept implements check.Remote.
func (Lines) Accept(task check.Task, _ check.Request, o check.Outcome) (check.Step, error) {
	p := check.ReadProgress[progress](task.Progress)
	step := check.Step{Next: check.More, Piece: append(o.Body, '\n'), Progress: check.ProgressOf(progress{Line: p.Line + 1})}
	if p.Last {
		step.Next = check.Complete
	}
	return step, nil
}

// Read implements check.Remote.
func (Lines) Read(pieces []byte) (result check.Result, _ error) {
	for line := range strings.Lines(string(pieces)) {
		result.Findings = append(result.Findings, check.Finding{Message: strings.TrimSpace(line)})
	}
	return result, nil
}

// ReadStamp implements check.Remote.
func (Lines) ReadStamp() string { return "" }

// Probe implements check.Remote.
func (l Lines) Probe() check.Request { return check.Request{Call: l.Next(check.Task{})} }

// Diagnose implements check.Remote.
func (Lines) Diagnose(o check.Outcome) (string, error) { return o.Reason, nil }
