package mask

import (
	"bytes"
	"regexp"
)

var (
	texCommand = regexp.MustCompile(`\\[a-zA-Z]`)
	// texSign shows that what stands between escaped brackets is a formula.
	texSign = regexp.MustCompile(`\\[a-zA-Z]|[=^]|_\{|^\s*[a-zA-Z]_\w\s*$`)
	// threeWords in a row are prose that happens to stand between two dollar signs.
	threeWords = regexp.MustCompile(`\pL{2}[,.]?\s+\pL{2,}[,.]?\s+\pL{2}`)
	price      = regexp.MustCompile(`^\d\S*\s+\pL{2}`)
	// markupSign shows that the two delimiters belong to different links or tags.
	markupSign = regexp.MustCompile(`\]\(|://|</|="`)
)

// regexpCost is what a byte costs when it is matched and not only searched.
const regexpCost = 64

// dollars masks $$display$$ formulas, and $inline$ ones in Markdown. Prices are told apart much as Pandoc does it: a
// formula has no letter or digit just outside its dollar signs and, unless it has a command of TeX, no space just inside.
func (s *scanner) dollars(at int) int {
	if s.has(at, "$$") {
		stop := s.find(at+2, "$$", window)
		if stop < 0 || !s.isFormula(s.src[at+2:stop], s.endsLine(at+2)) {
			return at + 2
		}
		return s.replace(at, stop+2, Hole)
	}
	if s.dialect == HTML || (at > 0 && isAlphanumeric(s.src[at-1])) {
		return 0
	}
	stop := s.find(at+1, "$", 1024)
	if stop < 0 || word(s.ahead(stop+1, 1), "{") != "" {
		return 0
	}
	formula := s.src[at+1 : stop]
	isPadded := len(bytes.TrimSpace(formula)) < len(formula)
	if !s.isFormula(formula, false) || ((isPadded || price.Match(formula)) && !texCommand.Match(formula)) {
		return 0
	}
	return s.replace(at, stop+1, Hole)
}

// isFormula reports whether what stands between two delimiters is TeX. Only a block of it may hold a blank line.
func (s *scanner) isFormula(content []byte, isBlock bool) bool {
	s.spent += editCost + len(content)*regexpCost
	switch {
	case len(content) == 0, markupSign.Match(content):
		return false
	case bytes.Contains(content, []byte("`")): // GitHub writes $`x`$
		return content[0] == '`' && content[len(content)-1] == '`'
	case texCommand.Match(content):
		return isBlock || !hasBlankLine(content)
	}
	return !hasBlankLine(content) && !threeWords.Match(content)
}

var texBrackets = [][2]string{{`\\(`, `\\)`}, {`\\[`, `\\]`}, {`\(`, `\)`}, {`\[`, `\]`}}

// backslash masks a formula in escaped brackets or between \begin and \end, or else passes over an escaped character.
func (s *scanner) backslash(at int) int {
	for _, pair := range texBrackets {
		if !s.has(at, pair[0]) {
			continue
		}
		from := at + len(pair[0])
		stop := s.find(from, pair[1], window)
		if stop >= 0 && s.isFormula(s.src[from:stop], s.endsLine(from)) && texSign.Match(s.src[from:stop]) {
			return s.replace(at, stop+len(pair[1]), Hole)
		}
	}
	if s.has(at, `\begin{`) {
		environment := word(s.src[at+len(`\begin{`):], "*")
		closer := `\end{` + environment + `}`
		if stop := s.findInParagraph(at, closer); stop >= 0 {
			return s.replace(at, stop+len(closer), Hole)
		}
	}
	if s.dialect == HTML {
		return 0
	}
	return at + 2
}
