package rules

import "tidegate/shared/check"

// The rules for Word and PowerPoint alone.
var (
	SlideTitle = define(check.Rule{
		Name: "slide-title", Severity: check.SeverityError, Standards: []string{"WCAG 2.4.6"},
		Title:   "A slide has no title",
		Affects: "People who use a screen reader find a slide by its title.",
		Fixes: fixes{
			check.PPTX: "In PowerPoint, choose View > Outline View and type a title beside the slide's number.",
		},
	})
)
