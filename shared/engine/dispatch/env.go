package dispatch

import (
	"context"
	"log/slog"
	"net/http"
	"strings"

	"tidegate/shared/check"
	"tidegate/shared/config"
	"tidegate/shared/engine/gate"
	"tidegate/shared/engine/keys"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/store/blob"
)

// Env is the storage, keys and configuration of one installation: a stack, or a state folder.
type Env struct {
	Ledger    *ledger.Ledger
	Data      blob.Store
	Keys      *keys.Ring
	Transport http.RoundTripper
	Log       *slog.Logger
	Config    config.Config
	Clock     check.Clock
	// Prefix bounds the keys that are ever read or sent.
	Prefix string
	// Unattended is true of a stack. Its scans leave room for uploads, and it treats a missing key as a fault.
	Unattended bool
}

// Wants reports whether a key is under the prefix, included and not excluded.
func (e Env) Wants(key string) bool {
	return strings.HasPrefix(key, e.Prefix) && e.Config.Documents.Wants(key)
}

// Gate returns a vendor's gate.
func (e Env) Gate(v check.Vendor) *gate.Gate {
	g := gate.ForSilktide(e.Ledger.Table, e.Config.Silktide)
	if v == check.Silvertext {
		g = gate.ForSilvertext(e.Ledger.Table, e.Config.Silvertext, e.Unattended)
	}
	g.Clock = e.Clock
	return g
}

// Services says which kinds of work are to be queued.
type Services struct {
	Checks  bool // documents, with Silvertext
	Scores  bool // websites, with Silktide
	Retests bool // public URLs, with Silktide's CMS route
}

// Services returns what is on: what is enabled and has its key.
//
// In a stack a vendor that has been used stays on when its key goes missing, and with no key at all documents are
// still queued. Their work then halts the vendor, which alerts someone, instead of being passed over in silence.
func (e Env) Services(ctx context.Context) (s Services, err error) {
	on := func(v check.Vendor, c check.Credential) bool {
		g := e.Gate(v)
		if err != nil || !g.Settings.Enabled {
			return false
		}
		var key keys.Key
		if key, err = e.Keys.Get(ctx, c); err != nil || key.Value != "" || !e.Unattended {
			return key.Value != ""
		}
		var state *gate.State
		state, err = g.Load(ctx)
		return err == nil && state.Used(c)
	}
	s = Services{on(check.Silvertext, check.SilvertextKey), on(check.Silktide, check.SilktideKey), on(check.Silktide, check.CMSKey)}
	if s == (Services{}) {
		s.Checks = e.Unattended && e.Config.Silvertext.Enabled
	}
	return s, err
}
