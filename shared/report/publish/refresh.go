// Package publish joins the ledger with the stored results, and writes reports: a whole one for a local run, and in
// a stack only what has changed, with each scan's snapshot and digest.
//
// The ledger knows a document's present result. Its previous one is remembered by the index, an object that each
// refresh streams through, so memory does not grow with the number of documents.
package publish

import (
	"context"
	"slices"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/config"
	"tidegate/shared/engine/gate"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/report"
	"tidegate/shared/silktide"
	"tidegate/shared/store/blob"
)

// refresh is one writing of a source's report.
type refresh struct {
	ledger    *ledger.Ledger
	config    config.Config
	data, out blob.Store
	folder    string // of the latest report in out
	notices   []string

	withDocuments, withWebsites bool
	reading                     string // identifies the result contract

	// A local run has no feed: it reads every record and writes every page.
	simulated bool
	baseline  *report.Baseline
	strays    map[string]bool // pages in out that no document has claimed yet

	// The stack's refresh reads what the feed names.
	feed         *feed
	hurry        time.Time // when to leave the remaining rows and pages to the next refresh
	pageStyle    string    // identifies whatever shapes a page, besides its document
	epoch, batch int       // count the digests and the announcements of uploads
}

func (f *refresh) rules() report.Rules {
	return report.NewRules(f.config)
}

// edition is a report that is ready to be written out. Its index must be discarded.
type edition struct {
	*documents
	summary report.Summary
	// obstacles are the notices that came from the gates.
	obstacles []string
}

// prepare updates the index, the summary object and the pages.
func (f *refresh) prepare(ctx context.Context) (e edition, err error) {
	f.reading = f.config.Remotes()[0].ReadStamp()
	m, err := readMemo(ctx, f.data, f.ledger.Source)
	if err != nil {
		return e, err
	}
	var survey silktide.Survey
	var websites []report.Website
	if f.withWebsites {
		// The survey is read first: once it says that the websites are listed, they all have records.
		if survey, err = silktide.ReadSurvey(ctx, f.ledger); err != nil {
			return e, err
		}
		if m.Sites, err = f.readSites(ctx, m.Sites); err != nil {
			return e, err
		}
		websites = f.websites(m.Sites, survey)
	}

	e.documents = &documents{tally: report.NewTally()}
	if f.withDocuments {
		if e.documents, err = f.updateDocuments(ctx); err != nil {
			return e, err
		}
	}
	f.digestSites(&e.digest, m.Sites)
	e.summary = e.tally.Summary(time.Now(), websites)
	e.summary.Simulated, e.summary.Listing = f.simulated, survey.Status
	e.busy = e.busy || e.summary.Listing == check.StatusPending || e.summary.Websites[check.StatusPending] > 0
	if f.withDocuments {
		if f.baseline != nil {
			m.Trend = f.baseline.Trend
		}
		e.summary.ExtendTrend(m.Trend)
		m.Trend = e.summary.Trend
	}

	if err = f.explain(ctx, &e, survey); err == nil {
		err = m.write(ctx, f.data, f.ledger.Source)
	}
	if err != nil {
		e.index.discard()
	}
	return e, err
}

// explain adds spending and notices to the summary.
func (f *refresh) explain(ctx context.Context, e *edition, survey silktide.Survey) error {
	s := &e.summary
	spending, obstacles, err := f.readGates(ctx)
	if err != nil {
		return err
	}
	if s.Spending = spending; waiting(*s) {
		e.obstacles = obstacles
	}
	notices := slices.Concat(f.notices, e.obstacles, s.Notices)
	switch s.Listing {
	case check.StatusPending:
		notices = append(notices, "The websites have not been listed yet, so their scores are pending.")
	case check.StatusError:
		notices = append(notices, "The websites could not be listed: "+survey.Reason)
	default:
	}
	if e.unfinished {
		notices = append(notices, "Some documents and their pages are still being brought up to date.")
	}
	s.Notices = nil
	for _, notice := range notices {
		if !slices.Contains(s.Notices, notice) {
			s.Notices = append(s.Notices, notice)
		}
	}
	return nil
}

// waiting reports whether anything is pending that an obstacle could be holding up.
func waiting(s report.Summary) bool { return s.Pending()+s.RetestsPending > 0 }

// readGates returns what has been spent, and what keeps work waiting.
func (f *refresh) readGates(ctx context.Context) (spending report.Spending, obstacles []string, err error) {
	now, c := time.Now(), f.config
	spending.Daily, spending.Monthly = c.Silvertext.DailyBudget, c.Silvertext.MonthlyBudget
	for _, vendor := range []struct {
		gate    *gate.Gate
		covered bool
	}{
		{gate.New(f.ledger.Table, c.Services()[0], f.ledger.Feed), f.withDocuments},
		{gate.New(f.ledger.Table, c.Silktide.Service(), false), f.withWebsites},
	} {
		state, err := vendor.gate.Load(ctx)
		if err != nil {
			return spending, nil, err
		}
		if vendor.gate.Paid() {
			spending.Today, spending.ThisMonth = state.Spending(now)
		}
		for _, wait := range state.Obstacles(now) {
			if vendor.covered {
				obstacles = append(obstacles, wait.String())
			}
		}
	}
	return spending, obstacles, nil
}
