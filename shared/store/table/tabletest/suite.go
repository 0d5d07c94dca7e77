// Package tabletest holds the conformance suite that every table must pass, and a table in memory for other tests.
package tabletest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"tidegate/shared/store/table"
)

// Run checks the contract of table.Table. Each call of open must return an empty table.
func Run(t *testing.T, open func(t *testing.T) table.Table) {
	for _, c := range []struct {
		name string
		test func(suite)
	}{
		{"a write applies only if its condition holds", suite.conditions},
		{"a failed condition undoes the whole commit", suite.rollback},
		{"data comes back as it was put", suite.data},
		{"a range is one partition in byte order", suite.order},
		{"a cursor outlives its item", suite.deletedCursor},
		{"a query fills its limit however large the items", suite.largeRange},
		{"a commit at the limits is accepted", suite.atLimits},
		{"a commit past the limits is refused", suite.pastLimits},
		{"one of many creators wins", suite.createRace},
		{"racing writers lose no update", suite.updateRace},
		{"a cancelled call changes nothing", suite.cancelled},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(suite{t, open(t)}) })
	}
}

// Increment adds one to the number at each key, in one commit that it retries until it applies.
func Increment(ctx context.Context, tbl table.Table, keys ...table.Key) error {
	for {
		var writes []table.Write
		for _, key := range keys {
			item, err := tbl.Get(ctx, key)
			if err != nil {
				return err
			}
			n, _ := strconv.Atoi(item.Data) // an absent item counts as zero
			writes = append(writes, put(key, item.Version, strconv.Itoa(n+1)))
		}
		if err := tbl.Commit(ctx, writes...); !errors.Is(err, table.ErrConflict) {
			return err
		}
	}
}

type suite struct {
	t     *testing.T
	table table.Table
}

func key(sk string) table.Key { return table.Key{PK: "p", SK: sk} }

func put(key table.Key, condition table.Version, data string) table.Write {
	return table.Write{Key: key, If: condition, Version: table.NewVersion(), Data: data}
}

func stored(w table.Write) table.Item {
	if w.Delete {
		return table.Item{Key: w.Key}
	}
	return table.Item{Key: w.Key, Version: w.Version, Data: w.Data}
}

func (s suite) commit(writes ...table.Write) {
	s.t.Helper()
	require.NoError(s.t, s.table.Commit(s.t.Context(), writes...))
}

func (s suite) get(key table.Key) table.Item {
	s.t.Helper()
	item, err := s.table.Get(s.t.Context(), key)
	require.NoError(s.t, err)
	return item
}

func (s suite) query(r table.Range) []table.Item {
	s.t.Helper()
	items, err := s.table.Query(s.t.Context(), r)
	require.NoError(s.t, err)
	return items
}

func (s suite) sortKeys(r table.Range) (keys []string) {
	s.t.Helper()
	for _, item := range s.query(r) {
		keys = append(keys, item.Key.SK)
	}
	return keys
}

// conditions tries every condition on every state, alone and in company, as a table may treat the two differently.
func (s suite) conditions() {
	const current = table.Version("current")
	for _, state := range []table.Version{table.Absent, current} {
		for _, condition := range []table.Version{table.Absent, table.Any, current, "stale"} {
			for _, remove := range []bool{false, true} {
				for _, alone := range []bool{false, true} {
					name := fmt.Sprintf("state=%s if=%s delete=%t alone=%t", state, condition, remove, alone)
					want := table.Item{Key: key(name)}
					if state == current {
						first := table.Write{Key: key(name), Version: current, Data: "old"}
						s.commit(first)
						want = stored(first)
					}
					writes := []table.Write{put(key(name), condition, "new")}
					writes[0].Delete = remove
					if !alone {
						writes = append(writes, put(key("company"), table.Any, ""))
					}

					err := s.table.Commit(s.t.Context(), writes...)

					if condition == table.Any || condition == state {
						assert.NoError(s.t, err, name)
						want = stored(writes[0])
					} else {
						assert.ErrorIs(s.t, err, table.ErrConflict, name)
					}
					assert.Equal(s.t, want, s.get(key(name)), name)
				}
			}
		}
	}
}

func (s suite) rollback() {
	a, b := put(key("a"), table.Absent, "a"), put(key("b"), table.Absent, "b")
	s.commit(a, b)
	good := []table.Write{put(a.Key, a.Version, "changed"), {Key: b.Key, If: b.Version, Delete: true}, put(key("c"), table.Any, "c")}
	all := table.Range{PK: "p", Limit: 10}

	for i := range len(good) + 1 {
		writes := slices.Insert(slices.Clone(good), i, put(key("d"), "stale", "d"))
		require.ErrorIs(s.t, s.table.Commit(s.t.Context(), writes...), table.ErrConflict)
		assert.Equal(s.t, []table.Item{stored(a), stored(b)}, s.query(all))
	}
	s.commit(good...)
	assert.Equal(s.t, []table.Item{stored(good[0]), stored(good[2])}, s.query(all))
}

func (s suite) data() {
	for _, data := range []string{"", "007", "1e3", `{"a":"<b> & 'c'"}`, "résumé 日本語 😀", "a\x00b\r\n"} {
		w := put(key("a"), table.Any, data)
		w.Expires = time.Now().Add(time.Hour)
		s.commit(w)
		assert.Equal(s.t, stored(w), s.get(w.Key))
		assert.Equal(s.t, []table.Item{stored(w)}, s.query(table.Range{PK: "p", Limit: 1}))
	}
}

func (s suite) order() {
	// UTF-16 would put the last two the other way round.
	ascending := []string{" ", "10", "9", "B", "a", "a\x00b", "a b", "a.md", "a/b.md", "a0.md", "z", "é", "\uff5e", "😀"}
	descending := slices.Clone(ascending)
	slices.Reverse(descending)
	for _, sk := range descending {
		s.commit(put(key(sk), table.Absent, ""))
	}
	for _, neighbour := range []string{"P", "o", "p\x00", "p#", "pp"} {
		s.commit(put(table.Key{PK: neighbour, SK: "m"}, table.Absent, ""))
	}

	for reversed, want := range map[bool][]string{false: ascending, true: descending} {
		assert.Equal(s.t, want, s.sortKeys(table.Range{PK: "p", Limit: math.MaxInt, Descending: reversed}))
		r := table.Range{PK: "p", Limit: 3, Descending: reversed}
		for page := range slices.Chunk(want, r.Limit) {
			assert.Equal(s.t, page, s.sortKeys(r))
			r.After = page[len(page)-1]
		}
		assert.Empty(s.t, s.query(r))
		assert.Empty(s.t, s.query(table.Range{PK: "op", Limit: 1, Descending: reversed}))
	}
}

func (s suite) deletedCursor() {
	s.commit(put(key("a"), table.Absent, ""), put(key("b"), table.Absent, ""), put(key("c"), table.Absent, ""))
	s.commit(table.Write{Key: key("b"), If: table.Any, Delete: true})

	assert.Equal(s.t, []string{"c"}, s.sortKeys(table.Range{PK: "p", After: "b", Limit: 5}))
	assert.Equal(s.t, []string{"a"}, s.sortKeys(table.Range{PK: "p", After: "b", Limit: 5, Descending: true}))
}

func (s suite) largeRange() {
	for i := range 6 {
		s.commit(put(key(strconv.Itoa(i)), table.Absent, strings.Repeat("x", 300<<10)))
	}
	assert.Equal(s.t, []string{"0", "1", "2", "3", "4"}, s.sortKeys(table.Range{PK: "p", Limit: 5}))
	assert.Equal(s.t, []string{"5", "4", "3", "2", "1", "0"}, s.sortKeys(table.Range{PK: "p", Limit: 7, Descending: true}))
}

func many(n int) (writes []table.Write) {
	for i := range n {
		writes = append(writes, put(key(strconv.Itoa(i)), table.Absent, ""))
	}
	return writes
}

func (s suite) atLimits() {
	s.commit()

	s.commit(many(table.MaxWrites)...)
	assert.Len(s.t, s.query(table.Range{PK: "p", Limit: 2 * table.MaxWrites}), table.MaxWrites)

	longest := table.Key{PK: strings.Repeat("p", table.MaxPKBytes), SK: strings.Repeat("é", table.MaxSKBytes/2)}
	w := put(longest, table.Absent, strings.Repeat("x", table.MaxDataBytes))
	s.commit(w)
	assert.True(s.t, stored(w) == s.get(longest), "the largest item came back changed")
	assert.Empty(s.t, s.sortKeys(table.Range{PK: longest.PK, After: longest.SK, Limit: 1}))
}

func (s suite) pastLimits() {
	for name, writes := range map[string][]table.Write{
		"too many writes": many(table.MaxWrites + 1),
		"one key twice":   append(many(1), many(1)...),
		"empty sort key":  {put(key(""), table.Any, "")},
		"long sort key":   {put(key(strings.Repeat("s", table.MaxSKBytes+1)), table.Any, "")},
		"too much data":   {put(key("a"), table.Any, strings.Repeat("x", table.MaxDataBytes+1))},
		"no version":      {{Key: key("a")}},
	} {
		err := s.table.Commit(s.t.Context(), writes...)
		assert.Error(s.t, err, name)
		assert.NotErrorIs(s.t, err, table.ErrConflict, name)
	}
	assert.Empty(s.t, s.sortKeys(table.Range{PK: "p", Limit: 1}))
}

func (s suite) createRace() {
	var group errgroup.Group
	winners := make(chan table.Item, 8)
	for range cap(winners) {
		group.Go(func() error {
			w := put(key("a"), table.Absent, "")
			err := s.table.Commit(s.t.Context(), w)
			if err == nil {
				winners <- stored(w)
			} else if !errors.Is(err, table.ErrConflict) {
				return err
			}
			return nil
		})
	}
	require.NoError(s.t, group.Wait())
	require.Len(s.t, winners, 1)
	assert.Equal(s.t, <-winners, s.get(key("a")))
}

func (s suite) updateRace() {
	const rounds = 10
	var group errgroup.Group
	a, b := key("a"), table.Key{PK: "q", SK: "b"}
	for _, keys := range [][]table.Key{{a}, {a}, {a, b}, {b, a}} {
		group.Go(func() error {
			for range rounds {
				if err := Increment(s.t.Context(), s.table, keys...); err != nil {
					return err
				}
			}
			return nil
		})
	}
	require.NoError(s.t, group.Wait())
	assert.Equal(s.t, strconv.Itoa(4*rounds), s.get(a).Data)
	assert.Equal(s.t, strconv.Itoa(2*rounds), s.get(b).Data)
}

func (s suite) cancelled() {
	w := put(key("a"), table.Absent, "kept")
	s.commit(w)
	ctx, cancel := context.WithCancel(s.t.Context())
	cancel()

	_, err := s.table.Get(ctx, w.Key)
	assert.ErrorIs(s.t, err, context.Canceled)
	_, err = s.table.Query(ctx, table.Range{PK: "p", Limit: 1})
	assert.ErrorIs(s.t, err, context.Canceled)
	assert.ErrorIs(s.t, s.table.Commit(ctx, put(w.Key, table.Any, "changed")), context.Canceled)
	assert.Equal(s.t, stored(w), s.get(w.Key))
}
