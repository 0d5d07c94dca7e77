package speller

import (
	"strings"

	"tidegate/shared/english"
)

// Dialect is a way of spelling English.
type Dialect int

// The dialects.
const (
	Either Dialect = iota
	British
	// Oxford is British, with "-ize" allowed.
	Oxford
	American
)

// differences holds the parts of words that the dialects spell differently, British first.
var differences = [][2]string{
	{"is", "iz"}, {"ys", "yz"}, {"our", "or"}, {"re", "er"}, {"red", "ered"}, {"ring", "ering"}, {"ll", "l"}, {"l", "ll"},
	{"enc", "ens"}, {"ae", "e"}, {"oe", "e"}, {"ogue", "og"}, {"ogu", "og"}, {"mme", "m"}, {"oul", "ol"}, {"tis", "tic"},
	{"scep", "skep"}, {"gement", "gment"}, {"grey", "gray"}, {"cheque", "check"}, {"plough", "plow"}, {"tyre", "tire"},
	{"kerb", "curb"}, {"inium", "inum"}, {"pyj", "paj"}, {"artef", "artif"}, {"moust", "must"}, {"cos", "coz"},
	{"jewellery", "jewelry"}, {"oeuvre", "euver"}, {"oeuvr", "euver"}, {"draught", "draft"}, {"aerop", "airp"},
	{"sulph", "sulf"}, {"speciality", "specialty"}, {"specialities", "specialties"}, {"ageing", "aging"},
}

// Respell returns the dialect's spelling of a word that is spelt the other dialect's way, and otherwise "".
func (d Dialect) Respell(e english.Entry) string {
	if d.writes(e) {
		return ""
	}
	theirs, ours := 1, 0
	if d == American {
		theirs, ours = 0, 1
	}
	var best english.Entry
	for _, pair := range differences {
		for i := range len(e.Word) {
			rest, found := strings.CutPrefix(e.Word[i:], pair[theirs])
			if !found {
				continue
			}
			other := english.Lookup(e.Word[:i] + pair[ours] + rest)
			// It must be as common here as the word is there, or it is some other word.
			if d.writes(other) && wordCost(other) <= wordCost(e)+2 && wordCost(other) < wordCost(best) {
				best = other
			}
		}
	}
	return best.Word
}

// writes reports whether the word is not just the other dialect's.
func (d Dialect) writes(e english.Entry) bool {
	switch d {
	case American:
		return e.American.Ordinary() || !e.British.Ordinary()
	case British, Oxford:
		// SCOWL lists "-ize" as a second British spelling, which has a rarity of 55 or more.
		isIze := d == British && e.British >= 55 && strings.Contains(e.Word, "iz") &&
			english.Lookup(strings.Replace(e.Word, "iz", "is", 1)).British.Ordinary()
		return e.British.Ordinary() && !isIze || !e.American.Ordinary()
	default:
		return true
	}
}

// Other names the dialect whose spellings this one rejects.
func (d Dialect) Other() string {
	if d == American {
		return "British"
	}
	return "American"
}
