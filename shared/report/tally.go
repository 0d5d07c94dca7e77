package report

import (
	"maps"
	"slices"
	"time"
)

// Tally sums up documents as they stream past. One that has been packed can be stored as JSON and merged with others,
// so a large report is brought up to date by counting only the run of documents that has changed.
type Tally struct {
	// Groups holds the documents of each owner, and under "" those that have none.
	Groups  map[string]*group `json:"groups"`
	Folders folders           `json:"folders"`
}

// NewTally returns a tally of no documents.
func NewTally() *Tally {
	return &Tally{Groups: map[string]*group{}, Folders: folders{ByPrefix: map[string]Folder{}}}
}

func (t *Tally) group(owner string) *group {
	if t.Groups[owner] == nil {
		t.Groups[owner] = &group{}
	}
	return t.Groups[owner]
}

// Add counts a document. Documents must come in the order of their keys.
func (t *Tally) Add(d Document) {
	e := NewEntry(d)
	t.group(d.Owner).add(d, e)
	t.Folders.add(e, d.Scores)
}

// AddMonths counts what was found and fixed in a document that is gone.
func (t *Tally) AddMonths(owner string, months Months) {
	if len(months) > 0 {
		t.group(owner).Months.Add(months...)
	}
}

// Pack drops the detail that no summary can need. Nothing may be added after it.
func (t *Tally) Pack() {
	for _, g := range t.Groups {
		g.Frequencies.pack()
	}
	t.Folders.pack()
}

// Merge adds a packed tally of other documents.
func (t *Tally) Merge(more *Tally) {
	for owner, g := range more.Groups {
		t.group(owner).merge(g)
	}
	t.Folders.merge(more.Folders)
}

// Summary ends the tally, with a part for each of the named owners. The caller adds what documents and websites cannot
// tell, such as spending.
func (t *Tally) Summary(now time.Time, sites []Website, owners ...string) Summary {
	t.Pack()
	var all group
	for _, owner := range slices.Sorted(maps.Keys(t.Groups)) {
		all.merge(t.Groups[owner])
	}
	s := Summary{Generated: now.UTC().Truncate(time.Second), Sites: sites, Standing: all.standing(), Websites: newCounts()}
	s.Simulated = s.FromSandbox > 0
	s.Folders, s.MoreFolders = t.Folders.list()
	for _, site := range sites {
		s.Websites[site.Status]++
		s.Simulated = s.Simulated || site.Simulated()
	}
	for _, name := range owners {
		s.Owners = append(s.Owners, Owner{Name: name, Page: OwnerPage(name), CSV: OwnerCSV(name), Standing: t.group(name).standing()})
	}
	if len(owners) > 0 {
		s.Unowned = t.group("").standing()
	}
	s.Continue(Past{})

	if s.Unscored > 0 && !slices.ContainsFunc(slices.Collect(maps.Values(s.AverageScores)), func(score *float64) bool { return score != nil }) {
		s.Notices = append(s.Notices, "No result has a score, so `silvertext.contract.result.scores` in tidegate.yaml may be wrong. "+
			"Correcting it reads the stored replies again, at no cost.")
	}
	if s.PaidTwice > 0 {
		s.Notices = append(s.Notices, "The check of "+Counted(s.PaidTwice, "document")+
			" was resent after its idempotency key's assumed lifetime, and may have been paid for twice.")
	}
	return s
}

// Revise ends the tally as a correction of an earlier summary, which gives all that the documents cannot tell.
func (t *Tally) Revise(old Summary) Summary {
	var owners []string
	for _, o := range old.Owners {
		owners = append(owners, o.Name)
	}
	s := t.Summary(old.Generated, old.Sites, owners...)
	s.Simulated, s.Scan, s.Notices, s.Listing, s.Spending = old.Simulated, old.Scan, old.Notices, old.Listing, old.Spending
	s.Continue(old.Past())
	return s
}
