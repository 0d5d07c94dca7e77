package config

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/engine/contract"
)

const (
	// maxRequestTimeout leaves a request room inside one invocation of a function.
	maxRequestTimeout = 2 * time.Minute
	// maxInFlight keeps the list of slot holders inside one record.
	maxInFlight = 1000
	// longest keeps sums and doublings of durations far from overflowing.
	longest = 100 * 365 * 24 * time.Hour
)

func (c Config) validate(p *problems) {
	p.require(len(c.Documents.Include) > 0, "documents.include", `is empty, so nothing would be checked; the default is ["**"]`)
	p.between("documents.recheck_after", c.Documents.RecheckAfter, time.Millisecond, longest)
	c.Silvertext.validate(p)
	c.Silktide.validate(p)
	c.validateBuiltins(p)
	c.validateRules(p)
	c.validateReports(p)
}

func (v Vendor) validate(p *problems, at string) {
	p.address(at+".base_url", v.BaseURL)
	p.between(at+".request_timeout", v.RequestTimeout, time.Millisecond, maxRequestTimeout)
	p.between(at+".poll_every", v.PollEvery, time.Millisecond, 24*time.Hour)
	p.require(v.Retry.Attempts >= 1, at+".retry.attempts", "must be at least 1")
	p.between(at+".retry.first", v.Retry.First, time.Millisecond, time.Hour)
	p.between(at+".retry.max", v.Retry.Max, time.Millisecond, time.Hour)
	p.between(at+".retry.jitter", v.Retry.Jitter, 0, time.Hour)
}

func (l Limits) validate(p *problems, at string) {
	l.Requests.validate(p, at+".requests")
	p.require(l.InFlight >= 1 && l.InFlight <= maxInFlight, at+".in_flight", fmt.Sprintf("must be from 1 to %d", maxInFlight))
	p.between(at+".margin", l.Margin, 0, time.Hour)
}

func (r Rate) validate(p *problems, at string) {
	p.require(r.Count >= 1, at+".count", "must be at least 1")
	p.between(at+".per", r.Per, time.Millisecond, 31*24*time.Hour)
}

func (s Silvertext) validate(p *problems) {
	s.Vendor.validate(p, "silvertext")
	s.Limits.validate(p, "silvertext.limits")
	s.Limits.Starts.validate(p, "silvertext.limits.starts")
	p.require(s.UploadReserve >= 0, "silvertext.upload_reserve", "cannot be negative")

	const at = "silvertext.contract."
	c := s.Contract
	p.check(at+"start", c.Start.Validate(false))
	p.check(at+"status", c.Status.Validate(true))
	p.check(at+"result", c.Result.Validate(true))
	p.check(at+"start.body", c.Start.ValidateBody())
	for _, e := range []struct {
		key  string
		expr contract.Expr
	}{
		{"start.id", c.Start.ID}, {"status.state", c.Status.State}, {"result.scores", c.Result.Scores},
		{"result.findings", c.Result.Findings}, {"error_code", c.ErrorCode},
	} {
		p.check(at+e.key, e.expr.Validate())
	}
	p.require(len(c.Status.Done) > 0, at+"status.done", "needs at least one word")
	words := slices.Concat(c.Status.Running, c.Status.Done, c.Status.Failed)
	p.require(len(slices.Compact(slices.Sorted(slices.Values(words)))) == len(words),
		at+"status", "lists a word twice among running, done and failed")
	p.between(at+"key_lifetime", c.KeyLifetime, time.Millisecond, longest)
}

func (s Silktide) validate(p *problems) {
	s.Vendor.validate(p, "silktide")
	s.Limits.validate(p, "silktide.limits")
	p.between("silktide.cdn_delay", s.CDNDelay, 0, 24*time.Hour)
	p.between("silktide.settle", s.Settle, 0, 24*time.Hour)
	p.check("silktide.contract.start", s.Contract.Start.Validate(true))
	p.check("silktide.contract.list", s.Contract.List.Validate(false))
	p.check("silktide.contract.list.websites", s.Contract.List.Websites.Validate())

	type entry struct {
		section check.Section
		prefix  string
	}
	seen := map[entry]bool{}
	for i, w := range s.Websites {
		at := fmt.Sprintf("silktide.websites[%d]", i)
		p.require(w.ID >= 1, at+".id", "must be the website's id at Silktide")
		p.require(w.Section >= 0, at+".section", "cannot be negative; 0 is the whole site")
		p.require(!seen[entry{w.Target(), w.Prefix}], at, "repeats an earlier entry")
		seen[entry{w.Target(), w.Prefix}] = true
		p.require((w.Prefix == "") == (w.URL == ""), at, "needs both prefix and url, or neither")
		p.require(!strings.ContainsAny(w.Prefix, `\*`), at+".prefix", "must be a plain folder such as public/, with no * or backslash")
		if w.URL != "" {
			p.address(at+".url", w.URL)
		}
	}
}

func (p *problems) require(ok bool, path, otherwise string) {
	if !ok {
		p.add(path, "%s", otherwise)
	}
}

func (p *problems) check(path string, err error) {
	if err != nil {
		p.add(path, "%v", err)
	}
}

func (p *problems) between(path string, d Duration, least, most time.Duration) {
	p.require(d.Duration >= least && d.Duration <= most, path, fmt.Sprintf("must be from %v to %v", Duration{least}, Duration{most}))
}

func (p *problems) address(path, address string) {
	u, err := url.Parse(address)
	p.require(err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && u.User == nil && !strings.ContainsAny(address, "?# "),
		path, "must be an address such as https://example.org/files, with no query, password or space")
}
