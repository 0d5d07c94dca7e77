package html

import (
	"bytes"
	"regexp"
)

// setting matches the start of a line of YAML or TOML: a key, or a table's name.
var setting = regexp.MustCompile(`^(["']?[\pL\pN_][\pL\pN_ .-]*["']? *[:=]|\[[\[\w.-]+\]+$)`)

// WithoutFrontMatter drops the settings that site generators keep at the top of a page, between lines of --- or +++.
// Prose between two horizontal rules stays.
func WithoutFrontMatter(source []byte) []byte {
	first, rest, _ := bytes.Cut(bytes.TrimLeft(source, " \t\n"), []byte("\n"))
	fence := string(bytes.TrimSpace(first))
	if fence != "---" && fence != "+++" {
		return source
	}
	seenSetting := false
	for line := range bytes.Lines(rest) {
		rest = rest[len(line):]
		line = bytes.TrimRight(line, " \t\n")
		switch {
		case string(line) == fence, string(line) == "...":
			if seenSetting {
				return rest
			}
			return source
		case seenSetting, len(line) == 0, line[0] == '#':
		case setting.Match(bytes.TrimSpace(line[:min(len(line), 256)])):
			seenSetting = true
		default:
			return source
		}
	}
	return source
}
