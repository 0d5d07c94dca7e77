package main

import (
	"fmt"
	"slices"
	"strings"

	"tidegate/shared/checkers"
)

type rulesCommand struct {
	output
	Name string `arg:"" optional:"" help:"A rule to explain, such as alt-text, or a checker whose rules to list."`
}

func (rulesCommand) Help() string {
	return `It covers the built-in checkers. A vendor's rules are the vendor's own.

    tidegate rules
    tidegate rules alt-text`
}

// explanation is a rule as the command prints it.
type explanation struct {
	Name      string   `json:"name"`
	Checker   string   `json:"checker"`
	Severity  string   `json:"severity"`
	Title     string   `json:"title"`
	Affects   string   `json:"affects"`
	Standards []string `json:"standards,omitempty"`
	// Needs is a setting that must be on for the rule to be reported.
	Needs string         `json:"needs,omitempty"`
	Fixes []checkers.Fix `json:"fixes"`
}

func (c rulesCommand) Run(out *console) error {
	name := strings.ToLower(c.Name)
	var chosen []explanation
	for _, r := range checkers.Rules() {
		if slices.Contains([]string{"", r.Name, r.Checker, r.Checker + "/" + r.Name}, name) {
			chosen = append(chosen, explanation{r.Name, r.Checker, r.Severity, r.Title, r.Affects, r.Standards, checkers.Setting(r), checkers.Fixes(r)})
		}
	}
	if len(chosen) == 0 {
		return fmt.Errorf("no built-in rule is named %q; `tidegate rules` lists them", c.Name)
	}
	return show(out, c.output, false, map[string][]explanation{"rules": chosen}, func() {
		if len(chosen) == 1 {
			explainRule(out, chosen[0])
		} else {
			listRules(out, chosen)
		}
	})
}

func listRules(out *console, rules []explanation) {
	rows := [][]string{{"RULE", "CHECKER", "SEVERITY", "FINDS"}}
	for _, r := range rules {
		if r.Needs != "" {
			r.Title += " (with " + r.Needs + ")"
		}
		rows = append(rows, []string{r.Name, r.Checker, r.Severity, r.Title})
	}
	out.table(rows)
	out.say("")
	out.say("`tidegate rules NAME` says whom a fault affects, and how to fix it.")
}

func explainRule(out *console, r explanation) {
	out.say("%s: %s", r.Name, r.Title)
	out.say("%s", strings.Join(append([]string{r.Checker, r.Severity}, r.Standards...), ", "))
	if r.Needs != "" {
		out.say("Reported only with %s on.", r.Needs)
	}
	out.say("")
	out.say("%s", r.Affects)
	for _, fix := range r.Fixes {
		out.say("")
		out.say("To fix it in %s:", fix.In)
		out.say("  %s", fix.Steps)
	}
}
