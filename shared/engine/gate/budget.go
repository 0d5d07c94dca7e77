package gate

import (
	"fmt"
	"time"

	"tidegate/shared/config/setting"
)

// budget counts the checks charged in a UTC day and its month.
type budget struct {
	Day       time.Time `json:"day"`
	Today     int       `json:"today"`
	ThisMonth int       `json:"this_month"`
}

func day(t time.Time) time.Time { return t.UTC().Truncate(24 * time.Hour) }

func month(t time.Time) time.Time { return day(t).AddDate(0, 0, 1-day(t).Day()) }

// at returns the counts that hold at now. A clock that is behind the stored day does not bring an old day back.
func (b budget) at(now time.Time) budget {
	switch {
	case month(now).After(month(b.Day)):
		return budget{Day: day(now)}
	case day(now).After(b.Day):
		return budget{Day: day(now), ThisMonth: b.ThisMonth}
	}
	return b
}

func (b *budget) charge(now time.Time) {
	*b = b.at(now)
	b.Today++
	b.ThisMonth++
}

// Refund gives back a check that was charged at the given time, and that the vendor is known not to have started.
// It belongs in the commit that clears the job's charge, which makes it happen once.
func (s *State) Refund(charged time.Time) {
	b := &s.budget.Value
	if charged.IsZero() {
		return
	}
	if day(charged).Equal(b.Day) {
		b.Today--
	}
	if month(charged).Equal(month(b.Day)) {
		b.ThisMonth--
	}
}

// Spending returns the checks charged so far in the day and the month of now.
func (s *State) Spending(now time.Time) (today, thisMonth int) {
	b := s.budget.Value.at(now)
	return b.Today, b.ThisMonth
}

// Share returns how much of a budget work may use: all of it for an upload, and for a scan all but the reserve.
func (g *Gate) Share(b setting.Budget, upload bool) int {
	if g.Reserves && !upload {
		return int(b - b/10)
	}
	return int(b)
}

func (s *State) overBudget(a Ask, now time.Time) Wait {
	if !a.Charge {
		return Wait{}
	}
	b := s.budget.Value.at(now)
	for _, period := range []struct {
		setting string
		cap     setting.Budget
		spent   int
		ends    time.Time
	}{
		{"monthly_budget", s.gate.Monthly, b.ThisMonth, month(b.Day).AddDate(0, 1, 0)},
		{"daily_budget", s.gate.Daily, b.Today, b.Day.AddDate(0, 0, 1)},
	} {
		switch {
		case period.cap == 0:
			return Wait{Cause: Spent, Reason: period.setting + " is 0, which starts no check; raise it in tidegate.yaml"}
		case period.spent >= int(period.cap):
			return Wait{Spent, period.ends, fmt.Sprintf("the %s of %d checks is spent", period.setting, period.cap)}
		case period.spent >= s.gate.Share(period.cap, a.Upload):
			return Wait{Spent, period.ends, fmt.Sprintf("scans have spent their share of the %s of %d checks", period.setting, period.cap)}
		}
	}
	return Wait{}
}
