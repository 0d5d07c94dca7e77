package accessibility_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tidegate/shared/check"
	"tidegate/shared/checkers/accessibility"
	"tidegate/shared/config"
)

func TestPlainTextIsPassedOver(t *testing.T) {
	_, err := accessibility.New(config.Accessibility{}).Check(t.Context(), &check.Content{Format: check.PlainText})
	assert.ErrorAs(t, err, new(check.PassedOver))
}

func TestTurningOnPDFUAHasDocumentsReadAgain(t *testing.T) {
	assert.NotEqual(t, accessibility.New(config.Accessibility{}).Stamp(), accessibility.New(config.Accessibility{PDFUA: true}).Stamp())
}
