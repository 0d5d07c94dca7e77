package layout

import (
	"strings"
	"unicode"

	"tidegate/shared/english"
)

// dropCapScale is how many times larger than its text a drop cap is, at least.
const dropCapScale = 1.7

// joinDropCaps gives each large initial back to the first of the lines that stand beside it.
func joinDropCaps(lines []*line) []*line {
	all, gone := ladderOf(lines), map[*line]bool{}
	for _, initial := range lines {
		letter := strings.TrimLeft(initial.text, `"“‘'`)
		if len([]rune(letter)) != 1 || !unicode.IsUpper(initial.last()) {
			continue
		}
		var beside []*line
		for _, l := range all.between(initial.baseline+0.75*initial.size, initial.baseline-0.1*initial.size) {
			if initial.size >= dropCapScale*l.size && l.angle == initial.angle && l.left > initial.left && abs(l.left-initial.right) < 1.5*l.size {
				beside = append(beside, l)
			}
		}
		if len(beside) == 0 {
			continue
		}
		joint, ok := afterInitial(letter, beside)
		if ok {
			first := beside[0]
			first.text, first.left, first.opens = initial.text+joint+first.text, initial.left, true
			gone[initial] = true
		}
	}
	return without(lines, gone)
}

// afterInitial returns what stands between a large letter and the first line beside it, if the letter begins that line.
func afterInitial(letter string, beside []*line) (joint string, begins bool) {
	first := beside[0]
	rest := strings.ToLower(first.text[:len(first.text)-len(strings.TrimLeftFunc(first.text, unicode.IsLetter))])
	joined := english.Known(letter + rest)
	setOff := len(beside) > 1 && first.left > beside[1].left+0.15*first.size
	isAlsoWord := letter == "A" || letter == "I" || letter == "O"
	switch {
	case isAlsoWord && len(rest) > 1 && isWord(rest, deskWord) && (setOff || !isWord(strings.ToLower(letter)+rest, commonWord)):
		return " ", !unicode.IsUpper(first.first()) || len(beside) > 1
	case unicode.IsUpper(first.first()): // small capitals go on with the word; an index's letter does not
		return "", joined && strings.HasPrefix(first.text, strings.ToUpper(rest))
	}
	return "", true
}
