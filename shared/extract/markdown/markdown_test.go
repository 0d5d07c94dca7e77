package markdown_test

import (
	"testing"

	"tidegate/shared/extract/extracttest"
)

func TestMarkdownGivesWhatAReaderSees(t *testing.T) {
	extracttest.Examples{
		"inline markup":      {"Pro**ject** _one_ `ls` \\*two\\* &amp; a < b", "Project one […] *two* & a < b"},
		"links":              {"[a](http://x \"t\") [b][r] ![alt](p.png) <https://example.org>\n\n[r]: http://y", "a b […] https://example.org"},
		"line breaks":        {"a\nb  \nc", "a b\nc"},
		"lists and quotes":   {"1. a\n2. b\n   - [x] c\n\n> d", "a\n\nb\n\nc\n\nd"},
		"table":              {"| a | b |\n|---|---|\n| c | d |", "a\n\nb\n\nc\n\nd"},
		"code blocks":        {"a\n```go\nx\n```\n\n    x\n\nb", "a\n\nb"},
		"code in a list":     {"- a\n  ```\n  x\n  ```\n  b", "a\n\nb"},
		"deleted":            {"Ten ~~days~~ weeks", "Ten weeks"},
		"footnotes":          {"a[^1].\n\n[^1]: b\n[^2]: unused", "a.\n\nb"},
		"HTML":               {"<!-- x -->\n\n<div>a</div>\n\n<script>\nx\n\nx\n</script>\n\nb <span hidden>x</span>", "a\n\nb"},
		"YAML front matter":  {"--- \n# note\nlast updated: 2020\ntags:\n  - x\n\n---\na", "a"},
		"TOML front matter":  {"+++\ntitle = \"x\"\n+++\na", "a"},
		"prose inside rules": {"---\n\nFirst words.\n\n---\na", "First words.\n\na"},
		"one rule":           {"---\nNote: a", "Note: a"},
	}.Check(t, "a.md", extracttest.Verbatim)
}
