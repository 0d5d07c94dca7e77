package config

import (
	"fmt"
	"strings"
)

// Prose configures the built-in checker of English. The built-in checkers' settings are here, and not in their own
// folders, so that a function can read the configuration without linking a dictionary or a parser.
type Prose struct {
	Enabled Switch `yaml:"enabled"`
	// Replace is the house style: a word or phrase, and what to write instead.
	Replace map[string]string `yaml:"replace"`
}

// Accessibility configures the built-in checker of each file's accessibility.
type Accessibility struct {
	Enabled bool `yaml:"enabled"`
	// PDFUA adds what only a conformance audit wants.
	PDFUA bool `yaml:"pdf_ua"`
}

// Switch is on, off, or left to Tidegate.
type Switch string

// The positions of a switch.
const (
	On   Switch = "true"
	Off  Switch = "false"
	Auto Switch = "auto"
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Switch) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "true", "yes", "on":
		*s = On
	case "false", "no", "off":
		*s = Off
	case "auto":
		*s = Auto
	default:
		return fmt.Errorf("%q is none of auto, true and false", text)
	}
	return nil
}

// Or returns whether the switch is on, which is auto if it is left to Tidegate.
func (s Switch) Or(auto bool) bool { return s == On || s == Auto && auto }

func (c Config) validateBuiltins(p *problems) {
	p.require(c.Language != "", "language", "needs a code such as en, en-GB or de")
}
