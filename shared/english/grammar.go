package english

import "strings"

// IsGrammar reports whether a word in lower case is one of the small words that hold a sentence together, such as
// "the", "of" and "would". They make up nearly half of any English text.
func IsGrammar(word string) bool { return grammar[word] }

var grammar = Set(`a about after all also an and any are as at be because been before being between both but by can could
	did do does each for from had has have he her here his how i if in into is it its may more most must my no not of on only
	or other our out over shall she should so some such than that the their them then there these they this those through
	to under up us was we were what when where which while who will with would you your`)

// Set returns the set of the words in a list, which white space separates.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
