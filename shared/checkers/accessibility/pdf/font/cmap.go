package font

import (
	"slices"
	"strings"

	"tidegate/shared/checkers/accessibility/pdf/object"
	"tidegate/shared/checkers/accessibility/pdf/token"
)

// Collection names a set of glyphs that are numbered alike in every font. Those numbers are CIDs.
type Collection struct {
	Registry, Ordering string
	Supplement         int
}

func readCollection(v object.Value) Collection {
	return Collection{v.Get("Registry").Text(), v.Get("Ordering").Text(), v.Get("Supplement").Int()}
}

// hasKnownCharacters reports whether Adobe publishes the character for each of the collection's glyphs.
func (c Collection) hasKnownCharacters() bool {
	return c.Registry == "Adobe" && (c.Ordering == "GB1" || c.Ordering == "CNS1" || c.Ordering == "Japan1" || c.Ordering == "Korea1")
}

// predefined holds the CMaps that every reader knows (ISO 32000-1, table 118), without their -H or -V, with the
// supplement that each uses.
var predefined = map[string]map[string]int{
	"Identity": {"Identity": 0},
	"GB1":      {"GB-EUC": 0, "GBpc-EUC": 0, "GBK-EUC": 2, "GBKp-EUC": 2, "GBK2K": 5, "UniGB-UCS2": 4, "UniGB-UTF16": 5},
	"CNS1":     {"B5pc": 0, "HKscs-B5": 6, "ETen-B5": 0, "ETenms-B5": 0, "CNS-EUC": 0, "UniCNS-UCS2": 3, "UniCNS-UTF16": 7},
	"Korea1":   {"KSC-EUC": 0, "KSCms-UHC": 1, "KSCms-UHC-HW": 1, "KSCpc-EUC": 0, "UniKS-UCS2": 1, "UniKS-UTF16": 1},
	"Japan1": {
		"83pv-RKSJ": 1, "90ms-RKSJ": 2, "90msp-RKSJ": 2, "90pv-RKSJ": 1, "Add-RKSJ": 1, "EUC": 1, "Ext-RKSJ": 2, "": 1,
		"UniJIS-UCS2": 4, "UniJIS-UCS2-HW": 4, "UniJIS-UTF16": 7,
	},
}

// Predefined returns the collection of a CMap that every reader knows, and whether the name is of one.
func Predefined(name string) (Collection, bool) {
	if !strings.HasSuffix("-"+name, "-H") && !strings.HasSuffix("-"+name, "-V") {
		return Collection{}, false
	}
	for ordering, supplements := range predefined {
		supplement, found := supplements[name[:max(len(name)-2, 0)]]
		if found {
			return Collection{"Adobe", ordering, supplement}, true
		}
	}
	return Collection{}, false
}

const (
	// maxMappings is several times the glyphs that a font can hold, and maxSpaces is more than the format allows.
	maxMappings = 1 << 18
	maxSpaces   = 256
)

// CMap maps the codes in a font's strings to CIDs or, as a ToUnicode entry, to characters.
type CMap struct {
	// Collection and WritingMode are as the CMap's own text gives them.
	Collection  Collection
	WritingMode int
	// Uses names the CMaps that this one builds on.
	Uses []string

	identity bool // a code with no mapping stands for itself
	opaque   bool // it is, or builds on, a CMap that is not in the file, so its codes cannot be followed
	spaces   []codeSpace
	mapped   map[int]int
	written  int
}

// codeSpace holds the codes of one length whose bytes each lie between those of low and high.
type codeSpace struct{ low, high []byte }

// readCMap reads a CMap that is given by its name or as a stream, with those that it builds on.
func readCMap(v object.Value) (*CMap, error) {
	c := &CMap{mapped: map[int]int{}}
	var streams []object.Value
	for link := range object.Walk(v, object.Under("UseCMap")) {
		name := link.Name()
		if link.IsStream() {
			name = link.Get("CMapName").Name()
			streams = append(streams, link)
		} else if name != "" {
			c.buildOn(name)
		}
		if link.ID() != v.ID() || v.IsStream() && !link.IsStream() {
			c.Uses = append(c.Uses, name)
		}
	}
	for i, stream := range slices.Backward(streams) {
		text, err := stream.Stream()
		if err != nil {
			return c, err
		}
		c.parse(text, i == len(streams)-1 && !stream.Has("UseCMap"))
	}
	return c, nil
}

func (c *CMap) buildOn(name string) {
	c.identity = strings.HasPrefix(name, "Identity-")
	c.opaque = !c.identity
}

// parse adds a CMap's text. If it is the base, no stream holds a CMap that it names.
func (c *CMap) parse(text []byte, base bool) {
	s := &token.Scanner{Rest: text}
	var previous token.Token
	for t := s.Next(); t.Kind != token.End; previous, t = t, s.Next() {
		switch previous.Name() {
		case "Registry":
			c.Collection.Registry = string(t.Append(nil))
		case "Ordering":
			c.Collection.Ordering = string(t.Append(nil))
		case "Supplement":
			c.Collection.Supplement = t.Int()
		case "WMode":
			c.WritingMode = t.Int()
		}
		switch {
		case t.Is("usecmap") && base:
			c.Uses = append(c.Uses, previous.Name())
			c.buildOn(previous.Name())
		case t.Is("begincodespacerange"):
			for low := s.Next(); low.Kind == token.String; low = s.Next() {
				c.addSpace(codeSpace{low.Append(nil), s.Next().Append(nil)})
			}
		case t.Is("begincidchar"), t.Is("beginbfchar"):
			for code := s.Next(); code.Kind == token.String; code = s.Next() {
				c.addRange(s, codeOf(code), codeOf(code))
			}
		case t.Is("begincidrange"), t.Is("beginbfrange"):
			for low := s.Next(); low.Kind == token.String; low = s.Next() {
				c.addRange(s, codeOf(low), codeOf(s.Next()))
			}
		}
	}
}

func (c *CMap) addSpace(space codeSpace) {
	if len(space.low) == len(space.high) && 1 <= len(space.low) && len(space.low) <= 4 && len(c.spaces) < maxSpaces {
		c.spaces = append(c.spaces, space)
	}
}

// addRange reads what the codes from low to high map to: a first value that counts up, or an array of values.
func (c *CMap) addRange(s *token.Scanner, low, high int) {
	target := s.Next()
	if target.Kind == token.Open {
		for item := s.Next(); item.Kind == token.String; item = s.Next() {
			c.add(low, targetOf(item))
			low++
		}
		return
	}
	first := targetOf(target)
	for code := low; code <= high && c.written < maxMappings; code++ {
		c.add(code, first+code-low)
	}
}

func (c *CMap) add(code, target int) {
	c.written++
	if c.written >= maxMappings {
		c.opaque = true
		return
	}
	c.mapped[code] = target
}

func codeOf(t token.Token) int { return bigEndian(t.Append(make([]byte, 0, 8))) }

// targetOf returns a CID, or one UTF-16 unit of a text: the first that is no character, or else the last.
func targetOf(t token.Token) int {
	if t.Kind == token.Number {
		return t.Int()
	}
	if t.Kind == token.Name {
		return int(glyphList()[t.Name()])
	}
	unit := ' '
	for text := t.Append(make([]byte, 0, 16)); len(text) > 0 && !NoCharacter(unit); text = text[min(2, len(text)):] {
		unit = rune(bigEndian(text[:min(2, len(text))]))
	}
	return int(unit)
}

// NoCharacter reports whether r is one of the values that programs write when they know no character for a glyph.
func NoCharacter(r rune) bool { return r == 0 || r == 0xFEFF || r == 0xFFFE }

func (c *CMap) lookUp(code int) (int, bool) {
	target, found := c.mapped[code]
	if !found && c.identity {
		return code, true
	}
	return target, found
}

// codeLength returns how many of a string's first bytes make its first code.
func (c *CMap) codeLength(text []byte) int {
	for _, space := range c.spaces {
		n := 0
		for n < len(space.low) && n < len(text) && space.low[n] <= text[n] && text[n] <= space.high[n] {
			n++
		}
		if n == len(space.low) {
			return n
		}
	}
	return min(2, len(text))
}
