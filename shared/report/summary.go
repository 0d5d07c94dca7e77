package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/config/setting"
)

// Summary is a report without its documents. A Tally makes one.
type Summary struct {
	Generated time.Time `json:"-"`
	Simulated bool      `json:"-"`
	// Scan is the id of the scan that this is the snapshot of, if it is one.
	Scan    string    `json:"-"`
	Notices []string  `json:"-"`
	Sites   []Website `json:"-"`

	Documents Counts        `json:"documents"`
	Websites  Counts        `json:"websites"`
	Findings  FindingCounts `json:"findings"`
	// FirstChecks counts the documents that have a result and no previous one.
	FirstChecks    int `json:"first_checks"`
	RetestsPending int `json:"retests_pending"`
	RetestErrors   int `json:"retest_errors"`
	// Listing is StatusPending while the websites have yet to be listed, and StatusError if that failed.
	Listing check.Status `json:"listing,omitempty"`

	AverageScores check.Scores `json:"average_scores"`
	Spending      Spending     `json:"spending"`
	Trend         []Totals     `json:"trend,omitempty"`

	highlights
}

// Counts holds how many documents or websites have each status.
type Counts map[check.Status]int

// statuses lists them all, the most pressing first.
var statuses = []check.Status{
	check.StatusFailed, check.StatusError, check.StatusUnreadable,
	check.StatusChecked, check.StatusPassed, check.StatusPending, check.StatusSkipped,
}

func newCounts() Counts {
	counts := Counts{}
	for _, s := range statuses {
		counts[s] = 0
	}
	return counts
}

// Total returns how many there are in all.
func (c Counts) Total() int { return c.count(func(check.Status) bool { return true }) }

// Assessed returns how many have a result: those that are checked, passed or failed.
func (c Counts) Assessed() int { return c.count(assessed) }

// Troubled returns how many are failed, unreadable or in error.
func (c Counts) Troubled() int { return c.count(Troubled) }

func (c Counts) count(wanted func(check.Status) bool) (sum int) {
	for status, n := range c {
		if wanted(status) {
			sum += n
		}
	}
	return sum
}

// String lists the counts that are not 0, as in "2 failed, 40 passed".
func (c Counts) String() string {
	var parts []string
	for _, s := range statuses {
		if c[s] > 0 {
			parts = append(parts, fmt.Sprintf("%s %s", comma(c[s]), s))
		}
	}
	return strings.Join(parts, ", ")
}

// Spending is the checks that were paid for in the UTC day and month of a report, and the budgets for each.
type Spending struct {
	Today     int            `json:"today"`
	ThisMonth int            `json:"this_month"`
	Daily     setting.Budget `json:"-"`
	Monthly   setting.Budget `json:"-"`
}

// Totals is how all the documents stood at the last report of a day.
type Totals struct {
	At            time.Time    `json:"at"`
	Assessed      int          `json:"assessed"`
	OpenFindings  int          `json:"open_findings"`
	AverageScores check.Scores `json:"average_scores"`
}

const trendDays = 90

// ExtendTrend makes the summary's trend an earlier one, with this report's totals as those of its day.
func (s *Summary) ExtendTrend(earlier []Totals) {
	s.Trend = slices.DeleteFunc(slices.Clone(earlier), func(t Totals) bool { return day(t.At) == day(s.Generated) })
	if n := s.Documents.Assessed(); n > 0 {
		s.Trend = append(s.Trend, Totals{s.Generated, n, s.Findings.Open, s.AverageScores})
	}
	s.Trend = s.Trend[max(len(s.Trend)-trendDays, 0):]
}

// Assessed returns how many documents and websites have a result. A report with none is no pass.
func (s Summary) Assessed() int { return s.Documents.Assessed() + s.Websites.Assessed() }

// Problems returns how many things need attention: documents and websites that are failed, unreadable or in error,
// retests that could not be requested, and a listing of the websites that failed.
func (s Summary) Problems() int {
	return s.Documents.Troubled() + s.Websites.Troubled() + s.RetestErrors + s.unlisted(check.StatusError)
}

// Pending returns how many documents and websites have yet to be checked. Retests are counted apart.
func (s Summary) Pending() int {
	return s.Documents[check.StatusPending] + s.Websites[check.StatusPending] + s.unlisted(check.StatusPending)
}

// unlisted counts the listing as one piece of work with the given status, unless websites already stand for it.
func (s Summary) unlisted(status check.Status) int {
	if s.Listing == status && s.Websites[status] == 0 {
		return 1
	}
	return 0
}

// Verdict sums the report up in a few words of ASCII.
func (s Summary) Verdict() string {
	switch problems := s.Problems(); {
	case s.Assessed() == 0:
		return "Nothing checked"
	case problems == 1:
		return "1 item needs attention"
	case problems > 1:
		return comma(problems) + " items need attention"
	case s.Pending() > 0:
		return "No failures so far, " + comma(s.Pending()) + " pending"
	case s.Findings.Open > 0:
		return "No failures, " + counted(s.Findings.Open, "finding") + " to review"
	}
	return "Nothing needs attention"
}

// Coverage says how much has a result, as in "3,000 of 12,000 documents and 2 of 2 websites".
func (s Summary) Coverage() string {
	var parts []string
	if s.Documents.Total() > 0 || s.Websites.Total() == 0 {
		parts = append(parts, comma(s.Documents.Assessed())+" of "+counted(s.Documents.Total(), "document"))
	}
	if s.Websites.Total() > 0 {
		parts = append(parts, comma(s.Websites.Assessed())+" of "+counted(s.Websites.Total(), "website"))
	}
	return strings.Join(parts, " and ")
}

// attention returns up to n of the documents and websites that need it, with room for some of each.
// A website's entry has no Page.
func (s Summary) attention(n int) []entry {
	documents := slices.DeleteFunc(slices.Clone(s.worst), func(e entry) bool { return !e.Troubled })
	var websites []entry
	for _, w := range s.Sites {
		if Troubled(w.Status) && len(websites) < max(n/2, n-len(documents)) {
			websites = append(websites, entry{Key: w.Title(), Status: w.Status, Reason: check.Line(w.Reason, maxText)})
		}
	}
	return append(documents[:min(len(documents), n-len(websites))], websites...)
}
