// Package accessibility is the built-in checker of what stands between a file and a disabled reader. Each format's
// checks have a folder of their own.
package accessibility

import (
	"context"
	"fmt"

	"tidegate/shared/check"
	"tidegate/shared/checkers/accessibility/html"
	"tidegate/shared/checkers/accessibility/office"
	"tidegate/shared/checkers/accessibility/pdf"
	"tidegate/shared/checkers/accessibility/rules"
	"tidegate/shared/config"
)

// revision goes up with each change to what any format's checks find, so that documents are read again.
const revision = 1

// Checker is a check.Builtin.
type Checker struct {
	settings config.Accessibility
}

// New returns the checker with the given settings.
func New(settings config.Accessibility) Checker { return Checker{settings} }

// Name implements check.Builtin.
func (Checker) Name() string { return rules.Checker }

// Stamp implements check.Builtin.
func (c Checker) Stamp() string { return fmt.Sprintf("%d pdf_ua=%t", revision, c.settings.PDFUA) }

// Check implements check.Builtin.
func (c Checker) Check(ctx context.Context, content *check.Content) (check.Result, error) {
	findings, err := c.findings(ctx, content)
	return check.Result{Findings: findings}, err
}

func (c Checker) findings(ctx context.Context, content *check.Content) ([]check.Finding, error) {
	switch content.Format {
	case check.PDF:
		return pdf.Check(ctx, content, c.settings.PDFUA)
	case check.DOCX, check.PPTX:
		return office.Check(ctx, content)
	case check.HTML, check.Markdown:
		return html.Check(ctx, content)
	default:
		return nil, check.PassedOver(fmt.Sprintf("%s has no structure to check", content.Format))
	}
}
