// Package setting holds the kinds of value that tidegate.yaml is made of, and their validation. The engine and each
// vendor build on it, and package config puts the file together from theirs.
package setting

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/xhit/go-str2duration/v2"
)

// Duration is a time.Duration that can also be written in days and weeks.
type Duration struct{ time.Duration }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = str2duration.ParseDuration(strings.ReplaceAll(string(text), " ", "")); err != nil {
		return fmt.Errorf("%q is not a duration: give it a unit, as in 500ms, 20s, 3m, 24h or 90d", text)
	}
	return nil
}

func (d Duration) String() string { return str2duration.String(d.Duration) }

// Budget is a number of checks.
type Budget int

// Unlimited is the budget with no cap.
const Unlimited Budget = math.MaxInt32

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *Budget) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 10, 31)
	switch {
	case strings.EqualFold(string(text), "unlimited"):
		*b = Unlimited
	case err != nil:
		return fmt.Errorf("%q is not a budget: write a whole number of checks in digits alone, or `unlimited`", text)
	default:
		*b = Budget(n)
	}
	return nil
}

func (b Budget) String() string {
	if b == Unlimited {
		return "unlimited"
	}
	return strconv.Itoa(int(b))
}
