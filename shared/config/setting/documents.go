package setting

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// Documents says which objects are documents, and how long a result lasts.
type Documents struct {
	Include      []Pattern `yaml:"include"`
	Exclude      []Pattern `yaml:"exclude"`
	RecheckAfter Duration  `yaml:"recheck_after"`
}

// Validate adds what is wrong with the settings.
func (d Documents) Validate(p *Problems, at string) {
	p.Require(len(d.Include) > 0, at+".include", `is empty, so nothing would be checked; the default is ["**"]`)
	p.Between(at+".recheck_after", d.RecheckAfter, time.Millisecond, Longest)
}

// Wants reports whether the key is included and not excluded.
func (d Documents) Wants(key string) bool {
	return matchAny(d.Include, key) && !matchAny(d.Exclude, key)
}

// WantsNoneIn reports whether no key in a folder can be wanted, so that it need not be walked. The folder ends in a slash.
func (d Documents) WantsNoneIn(folder string) bool {
	folder = norm.NFC.String(folder)
	covers := func(p Pattern) bool {
		above, whole := strings.CutSuffix(string(p), "/**")
		return strings.HasPrefix(folder, string(p)+"/") || whole && doublestar.MatchUnvalidated(above, strings.TrimSuffix(folder, "/"))
	}
	reaches := func(p Pattern) bool {
		literal := string(p)[:strings.IndexAny(string(p)+"*", "*?[{")]
		return strings.HasPrefix(folder, literal) || strings.HasPrefix(literal, folder)
	}
	return slices.ContainsFunc(d.Exclude, covers) || !slices.ContainsFunc(d.Include, reaches)
}

// Stale reports whether a result from the given time is due to be checked again.
func (d Documents) Stale(checked, now time.Time) bool {
	return now.Sub(checked) >= d.RecheckAfter.Duration
}

// Pattern is a glob over keys, in which ** crosses folders. A folder's plain name stands for all that is in it.
type Pattern string

// UnmarshalText implements encoding.TextUnmarshaler. It takes a path as people type one, and refuses a backslash
// or a curly quote, because an exclusion that silently matched nothing would send private documents.
func (p *Pattern) UnmarshalText(text []byte) error {
	glob := Relative(norm.NFC.String(strings.TrimSpace(string(text))))
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	switch {
	case strings.Contains(glob, `\`):
		return fmt.Errorf("pattern `%s` has a backslash: separate folders with /, on Windows too", text)
	case strings.ContainsAny(glob, "“”") || strings.HasPrefix(glob, "‘"):
		return fmt.Errorf("pattern %s has a curly quote: use straight ones", text)
	case glob == "" || !doublestar.ValidatePattern(glob):
		return fmt.Errorf("%q is not a pattern such as policies/** or **/*.pdf", text)
	}
	*p = Pattern(glob)
	return nil
}

// Match reports whether the pattern covers a key.
func (p Pattern) Match(key string) bool {
	key = norm.NFC.String(key) // macOS stores accents decomposed
	return strings.HasPrefix(key, string(p)+"/") || doublestar.MatchUnvalidated(string(p), key)
}

func matchAny(patterns []Pattern, key string) bool {
	return slices.ContainsFunc(patterns, func(p Pattern) bool { return p.Match(key) })
}

// Relative returns a path as people type one without its leading ./ or /.
func Relative(path string) string { return strings.TrimPrefix(strings.TrimPrefix(path, "./"), "/") }
