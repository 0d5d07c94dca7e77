package config_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidegate/shared/config"
)

func TestALanguageMayBeTypedInAnyUsualWay(t *testing.T) {
	for typed, want := range map[string]string{
		"en": "en", "EN": "en", "en_GB": "en-GB", "en-gb": "en-GB", "Auto": "auto", "no": "no", "ca-ES-valencia": "ca-ES-valencia",
	} {
		assert.Equal(t, want, parse(t, "language: "+typed).LanguageTag())
	}
}

func TestMistakesInTheProseSettingsAreNamed(t *testing.T) {
	for file, want := range map[string]string{
		"language: English":                              "language: needs a code such as en, en-GB",
		`language: ""`:                                   "language: needs a code",
		"language: en-UK":                                "write en-GB",
		`prose: {replace: {" ": use}}`:                   "prose.replace: has an entry with no words",
		"prose: {replace: {use: use}}":                   `replaces "use" with itself`,
		"prose: {replace: {Utilise: try, utilise: use}}": `different replacements for "Utilise" and "utilise"`,
	} {
		_, err := config.Parse(strings.NewReader(file))
		assert.ErrorContains(t, err, want, file)
	}
}

func TestAHouseStyleMayLeaveAWordOutOrChangeItsCapitals(t *testing.T) {
	c := parse(t, "prose:\n  replace:\n    very:\n    Github: GitHub\n")
	assert.Equal(t, map[string]string{"very": "", "Github": "GitHub"}, c.Prose.Replace)
}
