package report

import (
	"cmp"
	"slices"
	"strings"

	"tidegate/shared/check"
	"tidegate/shared/config/setting"
)

// overview is what the first page's template sees.
type overview struct {
	Summary
	frame
	Links Links
}

func (o overview) Title() string { return o.Verdict() }

// Tone is the class that colours the verdict.
func (o overview) Tone() string {
	switch {
	case o.Problems() > 0:
		return "bad"
	case o.Assessed() == 0 || o.Pending() > 0:
		return "wait"
	}
	return "good"
}

func (o overview) Attention() []entry   { return o.attention(listedChanges) }
func (o overview) Latest() []entry      { return o.latest }
func (o overview) Worst() []entry       { return o.worst }
func (o overview) Folders() []folder    { return o.folders }
func (o overview) FolderCount() int     { return o.folderCount }
func (o overview) Frequent() []frequent { return o.frequent }
func (o overview) Approximate() bool    { return o.approximate }
func (o overview) Lead() string         { return leadScore(o.AverageScores) }
func (o overview) Partial() bool        { return len(o.worst) < o.Documents.Total() }

// Search is the address of the list of all documents, if the page needs one. A snapshot has none of its own.
func (o overview) Search() string {
	if o.Partial() && o.Scan == "" {
		return SearchFile
	}
	return ""
}

// Tags lists what a document can be filtered by.
func (e entry) Tags() string {
	tags := []string{string(e.Status)}
	if e.Troubled {
		tags = append(tags, "attention")
	}
	if e.New > 0 {
		tags = append(tags, "new")
	}
	if e.Fixed > 0 {
		tags = append(tags, "fixed")
	}
	return strings.Join(tags, " ")
}

func (e entry) Score(name string) score { return newScore(name, e.Scores, e.ScoreChanges, nil) }

func (f folder) Score(name string) score { return newScore(name, f.averages.scores(), nil, nil) }

// share is one status's part of a bar, in percent.
type share struct {
	Status   check.Status
	Count    int
	X, Width float64
}

// Shares divides the coverage bar, with what has a result on the left.
func (o overview) Shares() []share {
	var shares []share
	var x float64
	for _, s := range []check.Status{
		check.StatusPassed, check.StatusChecked, check.StatusFailed,
		check.StatusError, check.StatusUnreadable, check.StatusPending, check.StatusSkipped,
	} {
		if n := o.Documents[s] + o.Websites[s]; n > 0 {
			width := percent(n, o.Documents.Total()+o.Websites.Total())
			shares = append(shares, share{s, n, round(x, 2), width})
			x += width
		}
	}
	return shares
}

func percent(part, whole int) float64 {
	return round(min(100*float64(part)/float64(max(whole, 1)), 100), 2)
}

// meter is a period's spending against its budget.
type meter struct {
	Period string
	Spent  int
	// Budget is empty if there is no cap.
	Budget  string
	Percent float64
}

func (o overview) Meters() []meter {
	against := func(period string, spent int, budget setting.Budget) meter {
		if budget == setting.Unlimited {
			return meter{Period: period, Spent: spent}
		}
		return meter{period, spent, comma(int(budget)), percent(spent, int(budget))}
	}
	return []meter{
		against("in "+o.Generated.Format("January"), o.Spending.ThisMonth, o.Spending.Monthly),
		against("on "+o.Generated.Format("2 January"), o.Spending.Today, o.Spending.Daily),
	}
}

// trend is a figure of all the documents together, with its change since the first day that had one.
type trend struct {
	score
	Since         string
	LowerIsBetter bool
}

func (o overview) Trends() []trend {
	var trends []trend
	add := func(name string, lowerIsBetter bool, value func(Totals) *float64) {
		var points []point
		for _, t := range o.Trend {
			if v := value(t); v != nil {
				points = append(points, point{t.At, v})
			}
		}
		if chart := plot(name, points); chart != nil {
			first, last := points[0], points[len(points)-1]
			s := score{Name: name, Value: short(*last.value), Chart: chart}
			s.setChange(*last.value - *first.value)
			trends = append(trends, trend{s, day(first.at), lowerIsBetter})
		}
	}
	lead := o.Lead()
	add("Open findings per document", true, func(t Totals) *float64 { return new(float64(t.OpenFindings) / float64(max(t.Assessed, 1))) })
	add("Average "+check.Line(lead, 60), false, func(t Totals) *float64 { return t.AverageScores[lead] })
	add("Documents with a result", false, func(t Totals) *float64 { return new(float64(t.Assessed)) })
	return trends
}

// site is a website with its scores laid out. One with no result has only the chart of its earlier readings.
type site struct {
	Website
	Lead   score
	Others []score
}

// siteList is the websites, those that need attention first: some with charts, more in a table, and the rest counted.
type siteList struct {
	Charted, Listed []site
	Omitted         int
}

func (o overview) SiteList() siteList {
	sites := slices.Clone(o.Sites)
	slices.SortStableFunc(sites, func(a, b Website) int {
		return worstFirst(entry{Status: a.Status, Troubled: Troubled(a.Status)}, entry{Status: b.Status, Troubled: Troubled(b.Status)})
	})
	list := siteList{Omitted: max(len(sites)-chartedWebsites-listedWebsites, 0)}
	for i, w := range sites[:len(sites)-list.Omitted] {
		lead := leadScore(w.Scores)
		if i >= chartedWebsites {
			list.Listed = append(list.Listed, site{Website: w, Lead: newScore(lead, w.Scores, w.ScoreChanges, nil)})
			continue
		}
		if n := len(w.History); n > 0 {
			lead = cmp.Or(lead, leadScore(w.History[n-1].Scores))
		}
		others := newScores(w.Scores, w.ScoreChanges, w.History, 40)
		list.Charted = append(list.Charted, site{w, newScore(lead, w.Scores, w.ScoreChanges, w.History), others[min(1, len(others)):]})
	}
	return list
}
