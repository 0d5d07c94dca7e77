package setting

import (
	"fmt"
	"net/url"
	"strings"
	"time"
)

// Longest keeps sums and doublings of durations far from overflowing.
const Longest = 100 * 365 * 24 * time.Hour

// Problem is what is wrong with the setting at Path, such as "documents.include".
type Problem struct{ Path, Message string }

// Problems collects what is wrong with a configuration.
type Problems []Problem

// Add records a problem.
func (p *Problems) Add(path, format string, args ...any) {
	*p = append(*p, Problem{path, fmt.Sprintf(format, args...)})
}

// Require records a problem unless ok.
func (p *Problems) Require(ok bool, path, otherwise string) {
	if !ok {
		p.Add(path, "%s", otherwise)
	}
}

// Check records an error, if there is one.
func (p *Problems) Check(path string, err error) {
	if err != nil {
		p.Add(path, "%v", err)
	}
}

// Between requires a duration to be within bounds.
func (p *Problems) Between(path string, d Duration, least, most time.Duration) {
	p.Require(d.Duration >= least && d.Duration <= most, path, fmt.Sprintf("must be from %v to %v", Duration{least}, Duration{most}))
}

// Address requires an HTTP address to which paths can be added.
func (p *Problems) Address(path, address string) {
	u, err := url.Parse(address)
	p.Require(err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && u.User == nil && !strings.ContainsAny(address, "?# "),
		path, "must be an address such as https://example.org/files, with no query, password or space")
}
