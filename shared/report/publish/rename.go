package publish

import (
	"context"
	"slices"
)

// maxDeparted bounds the bytes of rows that are held for the sake of renames. Past it, a renamed file gets a first check.
const maxDeparted = 32 << 20

// departed holds rows of the old index whose documents have gone, by their digests. It is filled a part at a time,
// and only when a new document has a digest that the part may hold.
type departed struct {
	// lock is held across calls to storage. Virtual time stands still for a sync.Mutex, so it is a channel.
	lock     chan struct{}
	parts    map[uint32][]*part // by each of their sums
	searched map[*part]bool
	rows     map[string]*row
	size     int
}

// inherit gives a new row the results of a document that had the same bytes and is gone, so that a file that was only
// renamed has no new findings and no first check. A copy of a document that is still there gets a first check.
func (p *pass) inherit(ctx context.Context, r *row) error {
	if len(r.Tracks) > 0 || r.absent() || r.Record.Digest == "" || p.old == nil || slices.Contains(p.purge, string(r.Key)) {
		return nil
	}
	before, err := p.findDeparted(ctx, r.Record.Digest)
	if before == nil {
		return err
	}
	for checker, t := range before.Tracks {
		if latest := t.latest(); latest != nil {
			*r.track(checker) = track{standing: standing{Remote: t.Remote}, Current: new(*latest), Previous: new(*latest)}
		}
	}
	return nil
}

func (p *pass) findDeparted(ctx context.Context, digest string) (*row, error) {
	d := &p.departed
	d.lock <- struct{}{}
	defer func() { <-d.lock }()
	if d.parts == nil {
		d.parts, d.searched, d.rows = map[uint32][]*part{}, map[*part]bool{}, map[string]*row{}
		for _, part := range p.old.Parts {
			for _, sum := range part.Sums {
				d.parts[sum] = append(d.parts[sum], part)
			}
		}
	}
	for _, part := range d.parts[checksum(digest)] {
		if d.searched[part] || d.rows[digest] != nil {
			continue
		}
		d.searched[part] = true
		for r, err := range p.old.rowsOf(part) {
			if err != nil {
				return nil, err
			}
			gone, err := p.hasGone(ctx, r)
			if err != nil {
				return nil, err
			}
			if gone && d.size < maxDeparted {
				d.rows[r.Record.Digest], d.size = r, d.size+r.size
			}
		}
	}
	return d.rows[digest], nil
}

// hasGone reports whether a row of the old index is of a document that the ledger has lost. One that is being purged
// leaves nothing behind.
func (p *pass) hasGone(ctx context.Context, r *row) (bool, error) {
	key := string(r.Key)
	switch {
	case slices.Contains(p.purge, key):
		return false, nil
	case p.feed != nil && !p.feed.documents[key]:
		return r.absent(), nil
	}
	_, exists, err := p.ledger.Document(ctx, key)
	return !exists, err
}
