package report

import (
	"slices"
	"strings"
	"time"
)

// MonthLayout is how a month is named in report.json.
const MonthLayout = "2006-01"

// keptMonths is how many months a report goes back.
const keptMonths = 36

// Month counts the findings that documents gained and lost in one calendar month, in UTC. First checks add nothing.
type Month struct {
	Month string `json:"month"`
	Found int    `json:"found"`
	Fixed int    `json:"fixed"`
}

// Months is in the order of the calendar.
type Months []Month

// NewMonth returns the counts of the month that holds a moment.
func NewMonth(t time.Time, found, fixed int) Month {
	return Month{t.UTC().Format(MonthLayout), found, fixed}
}

// Add adds counts to those of their months.
func (ms *Months) Add(more ...Month) {
	for _, m := range more {
		i, known := slices.BinarySearchFunc(*ms, m, func(a, b Month) int { return strings.Compare(a.Month, b.Month) })
		if !known {
			*ms = slices.Insert(*ms, i, Month{Month: m.Month})
		}
		(*ms)[i].Found += m.Found
		(*ms)[i].Fixed += m.Fixed
	}
}

// Recent leaves out the months that are too old for a report.
func (ms Months) Recent(now time.Time) Months {
	oldest := monthsBefore(now, keptMonths-1)
	return slices.DeleteFunc(slices.Clone(ms), func(m Month) bool { return m.Month < oldest.Month })
}

// upTo returns the recent months with no gap between the first and the present one.
func (ms Months) upTo(now time.Time) Months {
	all := ms.Recent(now)
	all.Add(monthsBefore(now, 0))
	for back := 1; monthsBefore(now, back).Month > all[0].Month; back++ {
		all.Add(monthsBefore(now, back))
	}
	return all
}

func monthsBefore(t time.Time, n int) Month {
	year, month, _ := t.UTC().Date()
	return NewMonth(time.Date(year, month-time.Month(n), 1, 0, 0, 0, 0, time.UTC), 0, 0)
}

// Name is the month in words, such as "December 2026".
func (m Month) Name() string {
	first, _ := time.Parse(MonthLayout, m.Month)
	return first.Format("January 2006")
}
