package prose_test

import (
	"strings"
	"testing"

	"tidegate/shared/config"
)

func TestDoubledWords(t *testing.T) {
	expect(t, either, map[string]string{
		"It is the the rule.":            "the the>the",
		"The the rule is here.":          "The the>The",
		"It is in the\nthe rules.":       "the\nthe>the",
		"Please send send it.":           "send send>send",
		"It is is is here.":              "is is>is",
		"Apply For For Help":             "For For>For",
		"Yes\nYes\n\nthe\n\nthe":         "",
		"the first form\nform two is in": "",
	})
	expectClean(t, either, `
		She had had enough, and knew that that was very very bad.
		Well, well. It is it. It is 10 10 - - x x.
		Sign in in the morning, and rely on on-call staff.
		They met in Walla Walla, under Plan A a year ago.
		The user's user name is in the Date Date column.`)
}

func TestArticles(t *testing.T) {
	expect(t, either, map[string]string{
		"It is a apple and an pear.":                 "a>an, an>a",
		"A hour is an useful unit.":                  "A>An, an>a",
		"It is a honest and an European view.":       "a>an, an>a",
		"It is a unimportant and an one-off change.": "a>an, an>a",
		"Send a NHS form, an PDF and a ID card.":     "a>an, an>a, a>an",
		"It is a in-house team with a e-mail.":       "a>an, a>an",
	})
	expectClean(t, either, `
		An hour, an heir, a user, a union, a euro, a one-way street, an onerous task, an unusual and an uninsured one.
		A historic day or an historic day, a herb or an herb, an x-ray, a U-turn, a Ukrainian, an umbrella, an usher.
		An MP, an FAQ, a FAQ, a NATO base, an SQL or a SQL query, a SIM, a URL, an RSS feed, a UK law, an mph limit.
		Appendix A is here. Option a applies if a or b is true, and (a) always. A and B agree.
		Vitamin A intake is an 8 or a 9, says An Garda.
		A Introduction`)
}

func TestLongSentences(t *testing.T) {
	forty := "We went " + strings.Repeat("on and ", 18) + "on again"
	expect(t, either, map[string]string{
		forty + ".":                                  "",
		"Hello. " + forty + " today.":                "We went on and on and",
		forty + " with Dr. Jones, e.g. today.":       "We went on and on and",
		forty + "\nfor a day.":                       "We went on and on and",
		forty + ". " + forty + "; " + forty:          "",
		forty + "\n\n" + forty + "\n" + forty:        "",
		strings.Repeat("red apples\n", 30):           "",
		strings.Repeat("Leeds, York, ", 30) + "Hull": "",
	})
	expect(t, either, map[string]string{
		"The 3PAO must say that " + forty:    "The 3PAO must say that We",
		"If “yes” is so, then " + forty:      "If “yes” is so",
		"However, on Monday, " + forty:       "However, on Monday",
		"On that day 12 of us said " + forty: "On that day",
		"Set the […] flag, so " + forty:      "Set the",
	})
}

func TestHouseStyle(t *testing.T) {
	c := config.Config{Language: "en-US", Prose: config.Prose{Replace: map[string]string{
		"utilise": "use", "in order to": "to", "in order": "so", "e.g.": "for example", "&": "and", "e-mail": "email",
		"very": "", "Github": "GitHub", "Internet": "internet", "council": "City Council", "don": "wear", ".net": "dotnet",
	}}}
	expect(t, c, map[string]string{
		"Utilise it, and UTILISE it, in order\nto win.": "Utilise>Use, UTILISE>USE, in order\nto>to",
		"Send an e-mail (e.g. to Tom & Jo).":            "e-mail>email, e.g.>for example, &>and",
		"It is very good.":                              "very",
		"Use Github, github or GitHub.":                 "Github>GitHub, github>GitHub",
		"The internet is the Internet.":                 "Internet>internet",
		"The City Council is the council's own.":        "council>City Council",
		"We use .NET on the net.":                       ".NET>dotnet",
	})
	expectClean(t, c, `
		Every councilor says we don't.
		See https://example.org/utilise or very.txt for R&D.`)
}
