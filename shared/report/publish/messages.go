package publish

import (
	"context"
	"fmt"
	"iter"
	"net/url"
	"strings"
	"time"

	"tidegate/shared/config"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/report"
	"tidegate/shared/report/site"
)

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
	digest := report.Digest{Since: held.Digested}
	f.digestSites(&digest, f.memo.Sites)
	documents := f.documents(e, func(r *row, _ report.Document) { digest.AddDocument(f.sinceDigest(r)) })
	if err := h.writeSnapshot(ctx, e.summary, documents); err != nil {
		return fmt.Errorf("writing the snapshot of scan %s: %w", scan.ID, err)
	}

	cadence := f.config.Notifications.Digest
	if !held.skipsDigest(scan, cadence) {
		if cadence != config.Never {
			if err := h.send(ctx, digest.Message(e.summary, h.address(latest), h.address(scan.ID))); err != nil {
				return fmt.Errorf("sending the digest of scan %s: %w", scan.ID, err)
			}
			held.Week, held.Month = week(scan), month(scan)
		}
		held.Digests, held.Digested = held.Digests+1, time.Now()
	}
	held.Scan = scan.ID
	return nil
}

// writeSnapshot writes the folder of the summary's scan. It has its own style sheet, so that it outlasts an upgrade.
func (h Handler) writeSnapshot(ctx context.Context, s report.Summary, documents iter.Seq2[report.Document, error]) error {
	folder, links := ReportsFolder+s.Scan+"/", h.links("../"+latest+"/")
	for _, file := range []site.File{site.Style(), site.Snapshot(s, links)} {
		if err := put(ctx, h.Data, folder, file); err != nil {
			return err
		}
	}
	return writeDownloads(ctx, h.Data, folder, s, links, documents)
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
