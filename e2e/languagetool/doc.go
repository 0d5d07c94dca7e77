// Package languagetool tests the command against LanguageTool's own engine, behind nginx. Its tests have the build tag
// e2e, and run under .ci/languagetool/with.
package languagetool
