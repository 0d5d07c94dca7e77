package languagetool

import (
	"cmp"
	"slices"
	"strings"
)

// The values of `language` that are not sent as they stand.
const (
	// auto has the server choose the language by a text's first part.
	auto = "auto"
	// eitherEnglish allows British and American spelling.
	eitherEnglish = "en"
)

const american = "en-US"

// variants holds the codes under which LanguageTool checks no spelling, and the variant to ask for instead.
var variants = map[string]string{eitherEnglish: american, "de": "de-DE"}

// asked returns the code to send with a text's next part.
func (c Checker) asked(p progress) string {
	return cmp.Or(p.Language, variants[c.language], c.language)
}

// allows reports whether a match only objects to a spelling or usage that the configured language permits.
func (c Checker) allows(r reply, m match, flagged string) bool {
	if m.Rule.Category.ID == "BRE_STYLE_OXFORD_SPELLING" { // it offers -ize for each -ise, which it grants is correct too
		return true
	}
	either := c.language == eitherEnglish || c.language == auto && r.Language.Code == american
	return either && isBritish(m, flagged)
}

// americanise gives British spellings their American form. It leaves a short word alone, where the same letters are
// more often a slip, as in "sise" or "fourm".
func americanise(word string) string {
	stem := min(len(word), 3)
	return word[:stem] + americanEndings.Replace(word[stem:])
}

var americanEndings = strings.NewReplacer("ise", "ize", "isi", "izi", "isa", "iza", "yse", "yze", "ysi", "yzi", "our", "or")

// isBritish reports whether a match under American rules is about a British spelling or usage. The server says so of
// the words on a list, but not of "unsanitised" or "organisation-level".
func isBritish(m match, flagged string) bool {
	return strings.Contains(m.Message, "is British English") || m.Rule.IssueType == "locale-violation" ||
		m.Rule.Category.ID == "AMERICAN_ENGLISH_STYLE" ||
		m.isTypo() && slices.Contains(m.suggestions(), americanise(flagged))
}
