// Package gate decides whether a request may be sent to a vendor now: rate windows, slots, budgets, pauses and
// halts. It keeps them in records, and returns the writes that a caller commits together with its job, so that they
// hold across every process that shares the table.
package gate

import (
	"context"
	"errors"
	"slices"

	"tidegate/shared/check"
	"tidegate/shared/config"
	"tidegate/shared/store/table"
)

// Gate is one vendor's limits, and where their state is kept.
type Gate struct {
	Table  table.Table
	Vendor check.Vendor
	Clock  check.Clock
	config.Limits
	Settings config.Vendor

	// These bind paid starts alone.
	Starts         config.Rate
	Daily, Monthly config.Budget
	// Reserves means that scan work leaves UploadReserve starts of each hour, and a tenth of each budget.
	Reserves      bool
	UploadReserve int

	// Wire identifies the vendor's address and contract, and Setup all of its settings.
	Wire, Setup string
}

// State is a gate's records as one reader saw them, with that reader's changes.
type State struct {
	gate     *Gate
	starts   *table.Record[Window]
	budget   *table.Record[budget]
	slots    *table.Record[slots]
	health   *table.Record[health]
	requests *table.Record[Window] // of the one call that this reader asked about
}

// Load reads the gate's state in one query. Request windows are read when they are needed.
func (g *Gate) Load(ctx context.Context) (*State, error) {
	pk := "gate#" + string(g.Vendor)
	items, err := g.Table.Query(ctx, table.Range{PK: pk, Limit: 10})
	if err != nil {
		return nil, err
	}
	item := func(sk string) table.Item {
		key := table.Key{PK: pk, SK: sk}
		if i := slices.IndexFunc(items, func(item table.Item) bool { return item.Key == key }); i >= 0 {
			return items[i]
		}
		return table.Item{Key: key}
	}
	s := &State{gate: g}
	var errs [4]error
	s.starts, errs[0] = table.Decode[Window](item("starts"))
	s.budget, errs[1] = table.Decode[budget](item("budget"))
	s.slots, errs[2] = table.Decode[slots](item("slots"))
	s.health, errs[3] = table.Decode[health](item("health"))
	return s, errors.Join(errs[:]...)
}

// Writes returns what has changed, each write conditional on the version that was read. Once they are committed the
// state can be changed further; if the commit fails it must be loaded again.
func (s *State) Writes() []table.Write {
	writes := slices.Concat(s.starts.Writes(), s.budget.Writes(), s.slots.Writes(), s.health.Writes())
	if s.requests != nil {
		writes = append(writes, s.requests.Writes()...)
	}
	return writes
}

// Update changes the state on its own, with no job involved.
func (g *Gate) Update(ctx context.Context, change func(*State) error) error {
	return table.Retry(ctx, func() error {
		s, err := g.Load(ctx)
		if err != nil {
			return err
		}
		if err := change(s); err != nil {
			return err
		}
		return g.Table.Commit(ctx, s.Writes()...)
	})
}
