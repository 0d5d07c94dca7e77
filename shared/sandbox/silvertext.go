package sandbox

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"
	"time"
)

const checksPath = "/v1/checks"

// SilvertextOptions changes the simulated Silvertext. The zero value is the documented service. The functions run under
// the vendor's lock, so they must not call its methods.
type SilvertextOptions struct {
	// Requests limits all routes together: 120 a minute.
	Requests Limit
	// Starts limits start requests, including those that are replayed or then refused: 300 an hour.
	Starts Limit
	// FixedWindows resets each count a period after its first request. By default the windows slide, which is stricter.
	FixedWindows bool
	// InFlight is the number of checks that can run at once: 5.
	InFlight int
	// KeyLifetime is how long an Idempotency-Key replays its check: 24 hours.
	KeyLifetime time.Duration
	// Duration is how long a text's check takes, or Never: 0.5 to 1.5 s, from the text's hash.
	Duration func(text string) time.Duration
	// StuckFor is how long a check that never finishes occupies its slot: an hour.
	StuckFor time.Duration
	// Fails picks the texts whose checks end as "failed": none.
	Fails func(text string) bool
	// Dir, if set, is a folder in which checks are kept too, so that another process can poll, collect and replay them.
	// Windows, credits and Stats are not shared.
	Dir string
}

// SilvertextStats is the ledger of a simulated Silvertext.
type SilvertextStats struct {
	Requests          int         // all that arrived, whatever the answer
	Charges           int         // checks started; a replay is free
	MaxChargesPerText int         // above 1, some text was paid for twice
	RateLimited       int         // 429s
	Conflicts         int         // 409s
	MaxInFlight       int         // the most checks at once, not counting HoldSlots
	Starts            []time.Time // when each charged check started; shared, so read only
}

// Silvertext is the simulated document checker. It is safe for concurrent use.
type Silvertext struct {
	service
	options       SilvertextOptions
	requestWindow window
	startWindow   window
	checks        map[string]*check
	inFlight      []*check
	held          int
	credits       int // negative for no limit
	charges       map[[sha256.Size]byte]int
	stats         SilvertextStats
}

// NewSilvertext returns a Silvertext with no checks and unlimited credits.
func NewSilvertext(o SilvertextOptions) *Silvertext {
	o.InFlight = cmp.Or(o.InFlight, 5)
	o.KeyLifetime = cmp.Or(o.KeyLifetime, 24*time.Hour)
	o.StuckFor = cmp.Or(o.StuckFor, time.Hour)
	if o.Duration == nil {
		o.Duration = func(text string) time.Duration {
			return time.Duration(500+crc32.ChecksumIEEE([]byte(text))%1001) * time.Millisecond
		}
	}
	return &Silvertext{
		options:       o,
		requestWindow: window{limit: o.Requests.or(120, time.Minute), fixed: o.FixedWindows},
		startWindow:   window{limit: o.Starts.or(300, time.Hour), fixed: o.FixedWindows},
		checks:        map[string]*check{},
		credits:       -1,
		charges:       map[[sha256.Size]byte]int{},
	}
}

// HoldSlots has another client of the account hold n slots from now on; 0 gives them back.
func (s *Silvertext) HoldSlots(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held = n
}

// SetCredits allows n more checks, after which starts get 402. A negative n lifts the limit.
func (s *Silvertext) SetCredits(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.credits = n
}

// Stats returns the ledger so far, in constant time.
func (s *Silvertext) Stats() SilvertextStats {
	s.mu.Lock()
	defer s.mu.Unlock()
	stats := s.stats
	stats.Requests, stats.Charges, stats.Starts = s.requests, len(stats.Starts), slices.Clip(stats.Starts)
	return stats
}

// ChargesFor returns how often exactly this text was paid for.
func (s *Silvertext) ChargesFor(text string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.charges[sha256.Sum256([]byte(text))]
}

// ServeHTTP serves POST /v1/checks and GET /v1/checks/{id}, with or without ?view=summary.
func (s *Silvertext) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.serve(w, r, s.apply) }

func (s *Silvertext) apply(r *http.Request, body []byte, now time.Time) reply {
	if key, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); !ok || !s.key.accepts(key) {
		return silvertextError(http.StatusUnauthorized, "unauthorized", "The API key is missing or not valid.")
	}
	if wait := s.requestWindow.take(now); wait > 0 {
		return s.rateLimited(wait)
	}
	if r.Method == http.MethodPost && r.URL.Path == checksPath {
		return s.start(r.Header.Get("Idempotency-Key"), body, now)
	}
	if id, ok := strings.CutPrefix(r.URL.Path, checksPath+"/"); ok && r.Method == http.MethodGet {
		return s.show(id, r.URL.Query().Get("view") == "summary", now)
	}
	return silvertextError(http.StatusNotFound, "not_found", "There is no such route.")
}

func (s *Silvertext) show(id string, summary bool, now time.Time) reply {
	c, err := s.find(id, now)
	switch {
	case err != nil:
		return silvertextInternal(err)
	case c == nil:
		return silvertextError(http.StatusNotFound, "not_found", "There is no such check.")
	default:
		return reply{status: http.StatusOK, body: c.view(now, summary)}
	}
}

func (s *Silvertext) start(key string, body []byte, now time.Time) reply {
	if wait := s.startWindow.take(now); wait > 0 {
		return s.rateLimited(wait)
	}
	var request struct {
		Text string `json:"text"`
	}
	if json.Unmarshal(body, &request) != nil || request.Text == "" {
		return silvertextError(http.StatusBadRequest, "invalid_request", `The body must be a JSON object with a non-empty "text".`)
	}

	bodyHash := fmt.Sprintf("%x", sha256.Sum256(body))
	id, earlier, err := s.resolve(cmp.Or(key, rand.Text()), now)
	s.inFlight = slices.DeleteFunc(s.inFlight, func(c *check) bool { return !now.Before(c.Vacates) })
	switch {
	case err != nil:
		return silvertextInternal(err)
	case earlier != nil && earlier.BodyHash != bodyHash:
		return silvertextError(http.StatusUnprocessableEntity, "idempotency_mismatch", "This Idempotency-Key was used with another body.")
	case earlier != nil:
		return reply{status: http.StatusOK, body: earlier.view(now, true)}
	case s.credits == 0:
		return silvertextError(http.StatusPaymentRequired, "insufficient_credits", "The account has no credits left.")
	case len(s.inFlight)+s.held >= s.options.InFlight:
		s.stats.Conflicts++
		return silvertextError(http.StatusConflict, "concurrent_limit", "The account has too many checks in flight.")
	}

	c := s.plan(id, bodyHash, request.Text, now)
	if err := checkDir(s.options.Dir).save(c); err != nil {
		return silvertextInternal(err)
	}
	s.remember(c, now)
	s.charge(request.Text, now)
	return reply{status: http.StatusAccepted, body: object{"id": id, "status": "queued"}}
}

// resolve returns the id that an idempotency key stands for now, and its check if that has been started.
func (s *Silvertext) resolve(key string, now time.Time) (string, *check, error) {
	for expiries := 0; ; expiries++ {
		id := checkID(key, expiries)
		c, err := s.find(id, now)
		if c == nil || now.Sub(c.Started) < s.options.KeyLifetime {
			return id, c, err
		}
	}
}

// find returns nil if there is no such check.
func (s *Silvertext) find(id string, now time.Time) (*check, error) {
	if c, ok := s.checks[id]; ok {
		return c, nil
	}
	c, err := checkDir(s.options.Dir).load(id)
	if c != nil {
		s.remember(c, now)
	}
	return c, err
}

func (s *Silvertext) remember(c *check, now time.Time) {
	s.checks[c.ID] = c
	if now.Before(c.Vacates) {
		s.inFlight = append(s.inFlight, c)
	}
}

// plan decides when and how the check of a text will end.
func (s *Silvertext) plan(id, bodyHash, text string, now time.Time) *check {
	takes := s.options.Duration(text)
	occupies := takes
	if takes == Never {
		occupies = s.options.StuckFor
	}
	findings := proofread(text)
	return &check{
		ID: id, BodyHash: bodyHash,
		Started: now, Ends: now.Add(takes), Vacates: now.Add(occupies),
		Fails: s.options.Fails != nil && s.options.Fails(text),
		Score: score(findings), Findings: findings,
	}
}

func (s *Silvertext) charge(text string, now time.Time) {
	if s.credits > 0 {
		s.credits--
	}
	sum := sha256.Sum256([]byte(text))
	s.charges[sum]++
	s.stats.MaxChargesPerText = max(s.stats.MaxChargesPerText, s.charges[sum])
	s.stats.MaxInFlight = max(s.stats.MaxInFlight, len(s.inFlight))
	s.stats.Starts = append(s.stats.Starts, now)
}

func (s *Silvertext) rateLimited(seconds int) reply {
	s.stats.RateLimited++
	r := silvertextError(http.StatusTooManyRequests, "rate_limited", "This key is over its rate limit.")
	r.retryAfter = seconds
	return r
}

func silvertextInternal(err error) reply {
	return silvertextError(http.StatusInternalServerError, "internal", "The sandbox cannot use its folder: "+err.Error())
}

func silvertextError(status int, code, message string) reply {
	return reply{status: status, body: object{"error": object{"code": code, "message": message}}}
}
