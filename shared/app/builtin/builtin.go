// Package builtin is the list of the built-in checkers. Only submit and the command line link it, since it brings the
// file parsers and the dictionary.
package builtin

import (
	"tidegate/shared/check"
	"tidegate/shared/checkers/accessibility"
	"tidegate/shared/config"
)

// All returns every built-in checker that the configuration has on. remoteText says whether a remote checker reads
// the text, which turns off those that are set to `auto`.
func All(c config.Config, remoteText bool) []check.Builtin {
	var on []check.Builtin
	add := func(enabled bool, checker check.Builtin) {
		if enabled {
			on = append(on, checker)
		}
	}
	add(c.Accessibility.Enabled, accessibility.New(c.Accessibility))
	return on
}
