package report

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"tidegate/shared/check"
)

// Compare returns one checker's current findings, each New or Unchanged, followed by those of its previous ones that
// are Fixed. Findings are matched one for one, so a second copy of a fault is new. So is a finding that stands for
// more occurrences than it did.
func Compare(previous, current []check.Finding) []Finding {
	findings := make([]Finding, len(current))
	for i, f := range current {
		findings[i] = Finding{Finding: f, Change: New}
	}
	if len(previous) == 0 {
		return findings
	}
	remains := make([]bool, len(previous))
	for now, before := range match(previous, current) {
		remains[before] = true
		count := max(previous[before].Count, 1)
		if current[now].Count > count {
			findings[now].PreviousCount = count
		} else {
			findings[now].Change = Unchanged
		}
	}
	for i, f := range previous {
		if !remains[i] {
			findings = append(findings, Finding{Finding: f, Change: Fixed})
		}
	}
	return findings
}

// match pairs the findings that are the same, and maps the index of each current one to that of the previous one.
// The most alike are paired first, so that of several copies of a fault the one left over is the one that was added.
func match(previous, current []check.Finding) map[int]int {
	// A vendor's contract may have begun or ceased to give the flagged text between the two results.
	hasText := func(f check.Finding) bool { return f.Text != "" }
	byText := slices.ContainsFunc(previous, hasText) && slices.ContainsFunc(current, hasText)
	before, now := traitsOf(previous, byText), traitsOf(current, byText)
	pairs, taken := make(map[int]int, len(current)), make([]bool, len(previous))
	for _, likeness := range likenesses {
		if len(pairs) == min(len(previous), len(current)) {
			break
		}
		waiting := map[traits][]int{}
		for i, t := range before {
			if !taken[i] {
				key := likeness(t)
				waiting[key] = append(waiting[key], i)
			}
		}
		for i, t := range now {
			_, paired := pairs[i]
			key := likeness(t)
			alike := waiting[key]
			if !paired && len(alike) > 0 {
				pairs[i], taken[alike[0]], waiting[key] = alike[0], true, alike[1:]
			}
		}
	}
	return pairs
}

// identity is what makes two findings the same one: the rule and the flagged text or, for a finding that has no
// text, the rule, the message and the excerpt. The severity, the count and the place are no part of it.
type identity struct{ rule, text, message, excerpt string }

// Identity returns a string that is equal for two of a checker's findings if they are the same one, or copies of it.
func Identity(f check.Finding) string {
	id := traitsOf([]check.Finding{f}, true)[0].identity
	return strings.Join([]string{id.rule, id.text, id.message, id.excerpt}, "\x00")
}

// traits are a finding's identity, and what tells it from others that have the same.
type traits struct {
	identity
	context     string // the excerpt
	left, right string // the words beside the text
	place       check.Location
	count       int
}

// likenesses each keep the traits that two findings must share, from the most to the fewest.
var likenesses = []func(traits) traits{
	func(t traits) traits { return t },
	func(t traits) traits {
		return traits{identity: t.identity, context: t.context, count: t.count, place: check.Location{Heading: t.place.Heading}}
	},
	func(t traits) traits { return traits{identity: t.identity, context: t.context, count: t.count} },
	func(t traits) traits { return traits{identity: t.identity, context: t.context, place: t.place} },
	func(t traits) traits { return traits{identity: t.identity, context: t.context} },
	func(t traits) traits { return traits{identity: t.identity, left: t.left, right: t.right} },
	func(t traits) traits { return traits{identity: t.identity, right: t.right} },
	func(t traits) traits { return traits{identity: t.identity, left: t.left} },
	func(t traits) traits {
		return traits{identity: t.identity, place: check.Location{Heading: t.place.Heading}}
	},
	func(t traits) traits { return traits{identity: t.identity} },
}

func traitsOf(findings []check.Finding, byText bool) []traits {
	all := make([]traits, len(findings))
	for i, f := range findings {
		t := traits{context: plain(f.Excerpt), place: f.Location, count: f.Count}
		text := plain(f.Text)
		if text == "" || !byText {
			t.identity = identity{rule: f.Rule, message: placeless(f.Message), excerpt: t.context}
		} else {
			t.identity = identity{rule: f.Rule, text: strings.ToLower(text)}
			t.left, t.right = beside(t.context, text)
		}
		all[i] = t
	}
	return all
}

// beside returns the word on each side of text in an excerpt.
func beside(excerpt, text string) (left, right string) {
	left, right, _ = strings.Cut(excerpt, text)
	left = strings.TrimSpace(left)
	right, _, _ = strings.Cut(strings.TrimSpace(right), " ")
	return left[strings.LastIndex(left, " ")+1:], right
}

// plain removes the differences that come from wrapping lines and from encoding accents.
func plain(text string) string {
	if check.PrintableASCII(text) && !strings.Contains(text, "  ") {
		return strings.TrimSpace(text)
	}
	return norm.NFC.String(strings.Join(strings.Fields(text), " "))
}

// placeWords are those after which a number says where a finding is.
var placeWords = strings.Fields("line ln col column offset pos position index char character page slide para paragraph sentence")

// placeless returns a message without its positions, which change when text moves: "line 12", "offsets 40-52", or a
// leading "12:5". Other numbers stay.
func placeless(message string) string {
	var kept strings.Builder
	for rest := plain(message); ; {
		start := strings.IndexAny(rest, digits)
		if start < 0 {
			return kept.String() + rest
		}
		before, after := rest[:start], strings.TrimLeft(rest[start:], digits+"-–:,")
		number := rest[start : len(rest)-len(after)]
		if endsInPlaceWord(before) || start+kept.Len() == 0 && strings.Contains(number, ":") {
			number = "…" + number[strings.LastIndexAny(number, digits)+1:]
		}
		kept.WriteString(before)
		kept.WriteString(number)
		rest = after
	}
}

const digits = "0123456789"

func endsInPlaceWord(text string) bool {
	text = strings.TrimRight(text, " .:=#")
	word := strings.ToLower(text[len(strings.TrimRightFunc(text, unicode.IsLetter)):])
	return slices.Contains(placeWords, word) || slices.Contains(placeWords, strings.TrimSuffix(word, "s"))
}

// scoreChanges returns the change in each score that has a value on both sides.
func scoreChanges(previous, current check.Scores) map[string]float64 {
	changes := map[string]float64{}
	for name, now := range current {
		if before := previous[name]; before != nil && now != nil {
			if change := round(*now-*before, 6); !math.IsInf(change, 0) {
				changes[name] = change
			}
		}
	}
	return changes
}

// round keeps so many decimal places, and never returns a negative zero.
func round(value float64, places int) float64 {
	if math.Abs(value) >= 1<<53 {
		return value
	}
	return cmp.Or(math.Round(value*math.Pow10(places))/math.Pow10(places), 0)
}
