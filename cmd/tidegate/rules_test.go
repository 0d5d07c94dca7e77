package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"tidegate/shared/checkers"
)

func TestRulesListsEveryRuleAndExplainsOne(t *testing.T) {
	u := newUser(t)
	list := u.run(exitWell, "rules")
	for _, rule := range checkers.Rules() {
		require.Contains(t, list, "\n"+rule.Name+" ")
	}
	require.NotContains(t, u.run(exitWell, "rules prose"), "alt-text")

	explained := u.run(exitWell, "rules alt-text")
	for _, part := range []string{"error", "WCAG 1.1.1", "cannot see", "In Word", "In PowerPoint", "In Acrobat"} {
		require.Contains(t, explained, part)
	}
	require.Equal(t, "accessibility.pdf_ua", ask[struct{ Rules []explanation }](u, exitWell, "rules font").Rules[0].Needs)
	require.Contains(t, u.run(exitUnable, "rules alt"), "`tidegate rules` lists them")
}
