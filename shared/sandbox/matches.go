package sandbox

import (
	"strings"
	"unicode"
)

// mistake is a word that the simulated LanguageTool flags wherever it stands.
type mistake struct{ rule, category, issueType, message, replacement string }

func typo(replacement string) mistake {
	return mistake{"SPELLER_RULE", "TYPOS", "misspelling", "This may be a spelling mistake.", replacement}
}

// mistakes is short and ignores context, so that a test knows just what must be found, however a text is cut.
//
//nolint:misspell // these are the mistakes
var mistakes = map[string]mistake{
	"accomodate": typo("accommodate"), "definately": typo("definitely"), "occured": typo("occurred"),
	"recieve": typo("receive"), "seperate": typo("separate"), "teh": typo("the"), "untill": typo("until"),
	"nähmlich": typo("nämlich"),
	"childs":   {"IRREGULAR_PLURAL", "GRAMMAR", "grammar", "This noun has an irregular plural.", "children"},
	"whilst":   {"PLAIN_WORD", "STYLE", "style", "A plainer word would do.", "while"},
}

// matches returns, never nil, the mistakes that end within the first reach UTF-16 units of a text.
func matches(text string, reach int) []object {
	found, offset := []object{}, 0
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		before, after, _ := strings.Cut(text, word)
		start, length := offset+utf16Size(before), utf16Size(word)
		text, offset = after, start+length
		m, wrong := mistakes[word]
		if wrong && offset <= reach {
			found = append(found, object{
				"message": m.message, "offset": start, "length": length, "replacements": []object{{"value": m.replacement}},
				"rule": object{"id": m.rule, "issueType": m.issueType, "category": object{"id": m.category}},
			})
		}
	}
	return found
}
