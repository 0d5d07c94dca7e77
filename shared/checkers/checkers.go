// Package checkers joins the built-in checkers' tables of rules. It links no file parser and no dictionary, so the
// reports can use it. Each checker has a folder below.
package checkers

import (
	"slices"
	"sync"

	"tidegate/shared/check"
	accessibility "tidegate/shared/checkers/accessibility/rules"
	prose "tidegate/shared/checkers/prose/rules"
)

var table = sync.OnceValue(func() []check.Rule { return slices.Concat(prose.All, accessibility.All()) })

// Rules returns every built-in checker's rules, checker by checker.
func Rules() []check.Rule { return slices.Clone(table()) }

// Rule returns the rule that a finding names, and whether there is one. A vendor's rules are not known here.
func Rule(checker, name string) (check.Rule, bool) {
	for _, rule := range table() {
		if rule.Checker == checker && rule.Name == name {
			return rule, true
		}
	}
	return check.Rule{}, false
}
