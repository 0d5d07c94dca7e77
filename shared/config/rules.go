package config

import (
	"fmt"
	"math"
)

// Threshold is a bar that documents or websites must meet. It is for websites if Website is set.
type Threshold struct {
	Match          Pattern    `yaml:"match"`   // none: every document
	Website        WebsiteRef `yaml:"website"` // an id, or AllWebsites
	Section        *int       `yaml:"section"` // none: every section that is followed
	Score          string     `yaml:"score"`
	Min            *float64   `yaml:"min"`
	Max            *float64   `yaml:"max"`
	MaxNewFindings *int       `yaml:"max_new_findings"`
}

// Ignore hides the findings that match all of its fields that are set.
type Ignore struct {
	Path    Pattern `yaml:"path"`
	Rule    string  `yaml:"rule"`
	Excerpt string  `yaml:"excerpt"` // found anywhere in the finding's excerpt, in any letter case
}

func (c Config) validateRules(p *problems) {
	for i, t := range c.Thresholds {
		t.validate(p, fmt.Sprintf("thresholds[%d]", i))
	}
	for i, rule := range c.Ignore {
		p.require(rule != Ignore{}, fmt.Sprintf("ignore[%d]", i), "needs a path, a rule or an excerpt")
	}
}

func (t Threshold) validate(p *problems, at string) {
	bounded := t.Min != nil || t.Max != nil
	p.require(bounded || t.MaxNewFindings != nil, at, "needs min, max or max_new_findings")
	p.require(bounded == (t.Score != ""), at, "needs both a score's name and its min or max, or neither")
	p.require(t.Min == nil || t.Max == nil || *t.Min <= *t.Max, at, "has a min above its max")
	for _, bound := range []*float64{t.Min, t.Max} {
		p.require(bound == nil || !math.IsNaN(*bound) && !math.IsInf(*bound, 0), at, "has a bound that is not a finite number")
	}
	p.require(t.MaxNewFindings == nil || *t.MaxNewFindings >= 0, at+".max_new_findings", "cannot be negative")
	p.require(t.Website == 0 || t.Match == "" && t.MaxNewFindings == nil, at, "is for a website, so it cannot have match or max_new_findings")
	p.require(t.Section == nil || t.Website != 0, at+".section", "needs a website")
}
