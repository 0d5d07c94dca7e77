package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"time"

	"tidegate/shared/config"
	"tidegate/shared/config/setting"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/report"
	"tidegate/shared/store/blob"
	"tidegate/shared/store/table"
)

// Where a stack keeps its reports in its data bucket.
const (
	ReportsFolder = "reports/"
	LatestFolder  = ReportsFolder + latest + "/"

	latest = "latest"
)

// longestRun bounds an invocation, and so its lease, if its context does not.
const longestRun = 15 * time.Minute

// Handler is the report function.
type Handler struct {
	Table table.Table
	Data  blob.Store
	// BaseURL is where the team serves the reports/ prefix. If it is empty, messages give s3:// addresses in Bucket.
	BaseURL, Bucket string
	// Notify publishes a message. It is nil if there is no topic.
	Notify func(ctx context.Context, subject, message string) error
	Log    *slog.Logger
}

// Handle refreshes reports/latest/ if anything has changed, and concludes a scan that is due its snapshot and digest.
//
// The feed is acknowledged last and every step before that can be repeated, so dying loses nothing. The price is that
// dying just after a message has been sent repeats the message.
func (h Handler) Handle(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, longestRun)
	defer cancel()
	cfg, err := config.Load(ctx, h.Data)
	if err != nil {
		return err
	}
	f := &refresh{
		ledger: &ledger.Ledger{Table: h.Table, Feed: true}, config: cfg, data: h.Data, out: h.Data, folder: LatestFolder,
		withDocuments: true, withWebsites: true,
	}
	settings := h.settings(cfg)
	if due, err := h.due(ctx, f, settings); err != nil || !due {
		return err
	}

	deadline, _ := ctx.Deadline()
	held, err := takeLease(ctx, h.Table, deadline, settings)
	if errors.Is(err, errLeaseLost) {
		return nil
	} else if err != nil {
		return errors.Join(err, held.release(ctx))
	}
	// The summaries must be written whatever happens to the pages, and are left half of the time.
	f.hurry = deadline.Add(-time.Until(deadline) / 2)
	return errors.Join(h.publish(ctx, f, held), held.release(ctx))
}

// settings identifies all of the configuration that shows in a report.
func (h Handler) settings(c config.Config) string {
	return setting.Fingerprint([]string{
		setting.Fingerprint(c.Thresholds), setting.Fingerprint(c.Ignore), setting.Fingerprint(c.Silktide.Websites),
		c.Remotes()[0].ReadStamp(), c.Silvertext.DailyBudget.String(), c.Silvertext.MonthlyBudget.String(),
		h.BaseURL, report.Layout,
	})
}

// due reports whether there is anything to do. It only reads, and its reads do not grow with the documents.
func (h Handler) due(ctx context.Context, f *refresh, settings string) (bool, error) {
	record, err := table.Read[state](ctx, h.Table, stateKey)
	if err != nil {
		return false, err
	}
	s := record.Value
	if s.Settings != settings || s.Attempt != "" || s.Unfinished {
		return true, nil
	}
	if changes, err := f.ledger.Changes(ctx, 1); err != nil || len(changes) > 0 {
		return true, err
	}
	scans, err := f.ledger.Scans(ctx)
	if err != nil || s.concludes(scans.Current, s.Busy) {
		return true, err
	}
	if !s.Waiting {
		return false, nil
	}
	_, obstacles, err := f.readGates(ctx)
	return setting.Fingerprint(obstacles) != s.Obstacles, err
}

func (h Handler) publish(ctx context.Context, f *refresh, held *lease) error {
	// The scan is read before the feed: if its walk had ended, the feed holds all of its work.
	scans, err := f.ledger.Scans(ctx)
	if err != nil {
		return err
	}
	if f.feed, err = readFeed(ctx, f.ledger); err != nil {
		return err
	}
	f.epoch, f.batch = held.Digests+1, held.Batches+1
	f.pageStyle = setting.Fingerprint(fmt.Sprint(report.Layout, held.Repaints))

	e, err := f.prepare(ctx)
	if err != nil {
		return err
	}
	defer e.index.discard()
	if err := f.write(ctx, e, LatestFolder, h.links(""), nil); err != nil {
		return err
	}

	// A message that cannot be sent is tried again by the next refresh, and holds up nothing else.
	unsent := h.announce(ctx, f, e, held)
	if held.concludes(scans.Current, e.busy || e.unfinished || !f.feed.drained()) {
		unsent = errors.Join(unsent, h.conclude(ctx, f, e, held, scans.Current))
	}
	held.Settings, held.Attempt, held.Unfinished = held.Attempt, "", e.unfinished || unsent != nil
	held.Waiting, held.Busy, held.Obstacles = waiting(e.summary), e.busy, setting.Fingerprint(e.obstacles)
	if err := held.save(ctx); err != nil {
		return errors.Join(unsent, err)
	}
	cmp.Or(h.Log, slog.Default()).InfoContext(ctx, "report refreshed", "verdict", e.summary.Verdict(), "changes", len(f.feed.changes),
		"documents", e.summary.Documents.Total(), "pending", e.summary.Pending(), "unfinished", e.unfinished)
	return errors.Join(unsent, f.ledger.Acknowledge(ctx, f.feed.changes))
}

// announce tells of the uploads that have got a verdict since the last announcement.
func (h Handler) announce(ctx context.Context, f *refresh, e edition, held *lease) error {
	if f.config.Notifications.Uploads && e.uploads.Len() > 0 {
		if err := h.send(ctx, e.uploads.Message(h.address(latest))); err != nil {
			return fmt.Errorf("announcing uploads: %w", err)
		}
	}
	held.Batches++
	return nil
}

// conclude writes a scan's snapshot, and sends its digest if it is to have one.
func (h Handler) conclude(ctx context.Context, f *refresh, e edition, held *lease, scan ledger.Scan) error {
	e.summary.Scan = scan.ID
	if scan.Walking() {
		e.summary.Notices = append(e.summary.Notices, "After six hours this scan had still not listed every document.")
	}
	if err := f.write(ctx, e, ReportsFolder+scan.ID+"/", h.links("../"+latest+"/"), nil); err != nil {
		return fmt.Errorf("writing the snapshot of scan %s: %w", scan.ID, err)
	}
	if cadence := f.config.Notifications.Digest; !held.skipsDigest(scan, cadence) {
		if e.digest.Since = held.Digested; cadence != config.Never {
			if err := h.send(ctx, e.digest.Message(e.summary, h.address(latest), h.address(scan.ID))); err != nil {
				return fmt.Errorf("sending the digest of scan %s: %w", scan.ID, err)
			}
			held.Week = week(scan)
		}
		held.Digests, held.Digested = held.Digests+1, time.Now()
	}
	held.Scan = scan.ID
	return nil
}

func (h Handler) send(ctx context.Context, m report.Message) error {
	if h.Notify == nil {
		return nil
	}
	return h.Notify(ctx, m.Subject, m.Body)
}

// address returns the lasting address of a report's folder. It is never presigned, since such a link would die with
// the credentials that signed it.
func (h Handler) address(folder string) string {
	if h.BaseURL == "" {
		return "s3://" + h.Bucket + "/" + ReportsFolder + folder + "/"
	}
	return strings.TrimRight(h.BaseURL, "/") + "/" + url.PathEscape(folder) + "/"
}

func (h Handler) links(relative string) report.Links {
	links := report.Links{Relative: relative}
	if h.BaseURL != "" {
		links.Absolute = h.address(latest)
	}
	return links
}
