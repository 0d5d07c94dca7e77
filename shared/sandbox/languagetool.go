package sandbox

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
)

// LanguageToolOptions changes the simulated LanguageTool. The zero value has the limits of the hosted service, and
// answers at once. Sizes are in UTF-16 units.
type LanguageToolOptions struct {
	// Requests is 20 a minute, and Characters 75,000. Both count every request, refused or not.
	Requests, Characters Limit
	// MaxText is the longest text that one request may hold: 20,000.
	MaxText int
	// StopsAfter, if set, is how much of a text it checks before it stops and says that its results are incomplete.
	StopsAfter int
	// Duration is how long the reply takes for a text of that size. It runs under the vendor's lock.
	Duration func(size int) time.Duration
}

// LanguageToolStats is the ledger of a simulated LanguageTool.
type LanguageToolStats struct {
	Requests    int    // all that arrived, whatever the answer
	RateLimited int    // 429s
	TooLong     int    // 413s
	Checked     []Part // the texts that it checked to their end; shared, so read only
}

// Part is the text of one request.
type Part struct {
	At             time.Time
	Text, Language string
	Size           int
}

// LanguageTool is the simulated grammar checker. It serves anyone until SetKey is called, and from then on only the
// account with that key. It is safe for concurrent use.
type LanguageTool struct {
	service
	options LanguageToolOptions
	log     []Part
	stats   LanguageToolStats
}

// NewLanguageTool returns a LanguageTool that has had no request.
func NewLanguageTool(o LanguageToolOptions) *LanguageTool {
	o.Requests, o.Characters = o.Requests.or(20, time.Minute), o.Characters.or(75_000, time.Minute)
	o.MaxText = cmp.Or(o.MaxText, 20_000)
	return &LanguageTool{options: o}
}

// Stats returns the ledger so far, in constant time.
func (l *LanguageTool) Stats() LanguageToolStats {
	l.mu.Lock()
	defer l.mu.Unlock()
	stats := l.stats
	stats.Requests, stats.Checked = l.requests, slices.Clip(stats.Checked)
	return stats
}

// Beside serves LanguageTool's paths, and leaves the rest to other vendors at the same address.
func (l *LanguageTool) Beside(others http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/v2/") {
			l.ServeHTTP(w, r)
		} else {
			others.ServeHTTP(w, r)
		}
	})
}

// ServeHTTP serves POST /v2/check.
func (l *LanguageTool) ServeHTTP(w http.ResponseWriter, r *http.Request) { l.serve(w, r, l.apply) }

func (l *LanguageTool) apply(r *http.Request, body []byte, now time.Time) reply {
	form, err := url.ParseQuery(string(body))
	part := Part{At: now, Text: form.Get("text"), Language: form.Get("language"), Size: utf16Size(form.Get("text"))}
	if exceeded := l.count(part); exceeded != "" {
		l.stats.RateLimited++
		return languageToolError(http.StatusTooManyRequests, "Access denied: the limit of "+exceeded+" is exceeded")
	}
	language, known := checkedAs(part.Language)
	switch {
	case r.Method != http.MethodPost || r.URL.Path != "/v2/check":
		return languageToolError(http.StatusNotFound, "There is no such route.")
	case err != nil || !form.Has("text"):
		return languageToolError(http.StatusBadRequest, "The form has no 'text'.")
	case form.Has("apiKey") != form.Has("username"): // the real server repeats the key here too
		return languageToolError(http.StatusBadRequest, "username and apiKey go together: "+form.Get("apiKey"))
	case l.key.set && !l.key.accepts(form.Get("apiKey")):
		return languageToolError(http.StatusForbidden, "AuthException: no account has that key.")
	case part.Size > l.options.MaxText:
		l.stats.TooLong++
		return languageToolError(http.StatusRequestEntityTooLarge, fmt.Sprintf("The text is over the limit of %d characters.", l.options.MaxText))
	case !known:
		return languageToolError(http.StatusBadRequest, fmt.Sprintf("'%s' is not a language code known to LanguageTool.", part.Language))
	}
	return l.check(part, language)
}

// count logs a request, and names the limit that it exceeds, if any. A refused request stays in the log.
func (l *LanguageTool) count(part Part) string {
	requestLimit, sizeLimit := l.options.Requests, l.options.Characters
	l.log = slices.DeleteFunc(append(l.log, part), func(p Part) bool { return part.At.Sub(p.At) > max(requestLimit.Per, sizeLimit.Per) })
	var requests, size int
	for _, p := range l.log {
		if part.At.Sub(p.At) <= requestLimit.Per {
			requests++
		}
		if part.At.Sub(p.At) <= sizeLimit.Per {
			size += p.Size
		}
	}
	switch {
	case requests > requestLimit.Count:
		return fmt.Sprintf("%d requests in %v", requestLimit.Count, requestLimit.Per)
	case size > sizeLimit.Count:
		return fmt.Sprintf("%d characters in %v", sizeLimit.Count, sizeLimit.Per)
	}
	return ""
}

func (l *LanguageTool) check(part Part, language string) reply {
	reached := min(part.Size, cmp.Or(l.options.StopsAfter, part.Size))
	if reached == part.Size {
		l.stats.Checked = append(l.stats.Checked, part)
	}
	answer := reply{status: http.StatusOK, body: object{
		"warnings": object{"incompleteResults": reached < part.Size},
		"language": object{"code": language},
		"matches":  matches(part.Text, reached),
	}}
	if l.options.Duration != nil {
		answer.takes = l.options.Duration(part.Size)
	}
	return answer
}

// checkedAs returns the language that a code stands for. The sandbox takes every text for English if it is left to
// guess.
func checkedAs(code string) (language string, known bool) {
	if code == "auto" {
		return "en-US", true
	}
	base, _, _ := strings.Cut(code, "-")
	return code, slices.Contains(strings.Fields("ar ca da de el en es fr ga gl it ja nl pl pt ro ru sk sl sv uk zh"), base)
}

func utf16Size(text string) (size int) {
	for _, r := range text {
		size += utf16.RuneLen(r)
	}
	return size
}

func languageToolError(status int, message string) reply {
	return reply{status: status, text: "Error: " + message}
}
