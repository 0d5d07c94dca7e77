package config

import (
	"slices"

	"tidegate/shared/config/setting"
)

// Owner is a department or a person, and the documents that they answer for.
type Owner struct {
	Name  string          `yaml:"name"`
	Match setting.Pattern `yaml:"match"`
}

// Notifications says what a stack announces.
type Notifications struct {
	Digest  Cadence `yaml:"digest"`
	Uploads bool    `yaml:"uploads"`
}

// Cadence is how often a digest goes out.
type Cadence string

// The cadences.
const (
	Nightly Cadence = "nightly"
	Weekly  Cadence = "weekly"
	Never   Cadence = "never"
)

func (c Config) validateReports(p *setting.Problems) {
	p.Require(slices.Contains([]Cadence{Nightly, Weekly, Never}, c.Notifications.Digest),
		"notifications.digest", "must be nightly, weekly or never")
}
