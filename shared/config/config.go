// Package config reads tidegate.yaml: its defaults, its types and its validation.
package config

import (
	"time"

	"tidegate/shared/engine/contract"
)

// Config is tidegate.yaml. docs/configuration.md describes each key.
type Config struct {
	Documents     Documents     `yaml:"documents"`
	Language      string        `yaml:"language"`
	Words         []string      `yaml:"words"`
	Prose         Prose         `yaml:"prose"`
	Accessibility Accessibility `yaml:"accessibility"`
	Owners        []Owner       `yaml:"owners"`
	Silvertext    Silvertext    `yaml:"silvertext"`
	Silktide      Silktide      `yaml:"silktide"`
	Thresholds    []Threshold   `yaml:"thresholds"`
	Ignore        []Ignore      `yaml:"ignore"`
	Notifications Notifications `yaml:"notifications"`
}

// Documents says which objects are documents, and how long a result lasts.
type Documents struct {
	Include      []Pattern `yaml:"include"`
	Exclude      []Pattern `yaml:"exclude"`
	RecheckAfter Duration  `yaml:"recheck_after"`
}

// Wants reports whether the key is included and not excluded.
func (d Documents) Wants(key string) bool {
	return matchAny(d.Include, key) && !matchAny(d.Exclude, key)
}

// Stale reports whether a result from the given time is due to be checked again.
func (d Documents) Stale(checked, now time.Time) bool {
	return now.Sub(checked) >= d.RecheckAfter.Duration
}

// Vendor holds the settings that both vendors have.
type Vendor struct {
	Enabled        bool     `yaml:"enabled"`
	BaseURL        string   `yaml:"base_url"`
	RequestTimeout Duration `yaml:"request_timeout"`
	PollEvery      Duration `yaml:"poll_every"`
	Retry          Retry    `yaml:"retry"`
}

// Retry says how a failed request is repeated.
type Retry struct {
	Attempts int      `yaml:"attempts"`
	First    Duration `yaml:"first"`
	Max      Duration `yaml:"max"`
	Jitter   Duration `yaml:"jitter"`
}

// Rate is a number of requests in a period.
type Rate struct {
	Count int      `yaml:"count"`
	Per   Duration `yaml:"per"`
}

// Limits holds the limits that both vendors have.
type Limits struct {
	Requests Rate     `yaml:"requests"`
	InFlight int      `yaml:"in_flight"`
	Margin   Duration `yaml:"margin"`
}

// Silvertext configures the checking of documents.
type Silvertext struct {
	Vendor        `yaml:",inline"`
	DailyBudget   Budget             `yaml:"daily_budget"`
	MonthlyBudget Budget             `yaml:"monthly_budget"`
	UploadReserve int                `yaml:"upload_reserve"`
	Limits        SilvertextLimits   `yaml:"limits"`
	Contract      SilvertextContract `yaml:"contract"`
}

// SilvertextLimits adds the limit on starts.
type SilvertextLimits struct {
	Limits `yaml:",inline"`
	Starts Rate `yaml:"starts"`
}

// SilvertextContract is what is assumed of Silvertext.
type SilvertextContract struct {
	Start       contract.Start  `yaml:"start"`
	Status      contract.Status `yaml:"status"`
	Result      contract.Result `yaml:"result"`
	ErrorCode   contract.Expr   `yaml:"error_code"`
	KeyLifetime Duration        `yaml:"key_lifetime"`
}

// Wire identifies the address and the contract, which together decide whether a request can work.
func (s Silvertext) Wire() string {
	return contract.Fingerprint(s.BaseURL) + contract.Fingerprint(s.Contract)
}

// Silktide configures the checking of websites.
type Silktide struct {
	Vendor   `yaml:",inline"`
	Retest   bool             `yaml:"retest"`
	CDNDelay Duration         `yaml:"cdn_delay"`
	Settle   Duration         `yaml:"settle"`
	Limits   Limits           `yaml:"limits"`
	Websites []Website        `yaml:"websites"`
	Contract SilktideContract `yaml:"contract"`
}

// SilktideContract is what is assumed of Silktide.
type SilktideContract struct {
	Start contract.Route `yaml:"start"`
	List  contract.List  `yaml:"list"`
}

// Wire identifies the address and the contract, which together decide whether a request can work.
func (s Silktide) Wire() string {
	return contract.Fingerprint(s.BaseURL) + contract.Fingerprint(s.Contract)
}
