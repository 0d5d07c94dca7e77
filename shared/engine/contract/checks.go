package contract

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"sync"

	"tidegate/shared/check"
)

// Start is how a check is started.
type Start struct {
	Route `yaml:",inline"`
	Body  Expr `yaml:"body"`
	ID    Expr `yaml:"id"`
}

// Body evaluates a start.body expression over a text and its document's key.
func Body(e Expr, text, key string) ([]byte, error) {
	return evaluate(e, text, path.Base(key), key)
}

func evaluate(e Expr, text, name, key string) ([]byte, error) {
	value, err := e.search(map[string]any{"text": text, "name": name, "key": key})
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

// uses reports which of its inputs the body depends on, by changing one at a time.
func (s Start) uses() (text, name, key bool, err error) {
	base, err := evaluate(s.Body, "a", "a.md", "a/a.md")
	differs := func(text, name, key string) bool {
		other, _ := evaluate(s.Body, text, name, key)
		return !bytes.Equal(base, other)
	}
	return differs("b", "a.md", "a/a.md"), differs("a", "b.pdf", "a/a.md"), differs("a", "a.md", "b/b.pdf"), err
}

// ValidateBody reports why the body expression cannot carry a document.
func (s Start) ValidateBody() error {
	text, _, _, err := s.uses()
	if err == nil && !text {
		return errors.New("must use `text`, or every document would be sent as the same request; it can also use `name` and `key`")
	}
	return err
}

// Hash identifies the work of checking a text: it covers whatever of the document goes into the request body.
// It leaves out how the body spells those, so correcting a field's name does not make paid work new.
func (s Start) Hash(text, key string) string {
	_, usesName, usesKey, _ := s.uses()
	switch {
	case usesKey:
	case usesName:
		key = path.Base(key)
	default:
		key = ""
	}
	sum := sha256.Sum256([]byte(key + "\x00" + text))
	return hex.EncodeToString(sum[:16])
}

// Read returns the id of the check that a reply says was started.
func (s Start) Read(body []byte) (string, error) {
	r, err := decode(body, "contract.start.path")
	if err != nil {
		return "", err
	}
	f := field{r, "contract.start.id", s.ID}
	id, err := f.word()
	if len(id) > 1024 {
		return "", f.mismatch("gave %d bytes, too many for an id", len(id))
	}
	return id, err
}

// Status is how a check is polled.
type Status struct {
	Route   `yaml:",inline"`
	State   Expr     `yaml:"state"`
	Running []string `yaml:"running"`
	Done    []string `yaml:"done"`
	Failed  []string `yaml:"failed"`
}

// Read returns whether a reply says that the check is Running, Done or Errored.
func (s Status) Read(body []byte) (check.State, error) {
	r, err := decode(body, "contract.status.path")
	if err != nil {
		return "", err
	}
	f := field{r, "contract.status.state", s.State}
	word, err := f.word()
	switch {
	case err != nil:
		return "", err
	case slices.Contains(s.Running, word):
		return check.Running, nil
	case slices.Contains(s.Done, word):
		return check.Done, nil
	case slices.Contains(s.Failed, word):
		return check.Errored, nil
	}
	return "", f.mismatch("gave %q, which is not listed in contract.status.running, contract.status.done or contract.status.failed",
		check.Line(word, 60))
}

// Result is how a finished check is collected.
type Result struct {
	Route    `yaml:",inline"`
	Scores   Expr `yaml:"scores"`
	Findings Expr `yaml:"findings"`
}

// decoding has results decoded one at a time, since a large one takes many times its size in memory.
var decoding sync.Mutex

// Read returns the result that a reply holds.
func (c Result) Read(body []byte) (check.Result, error) {
	decoding.Lock()
	defer decoding.Unlock()
	r, err := decode(body, "contract.result.path")
	if err != nil {
		return check.Result{}, err
	}
	f := field{r, "contract.result.findings", c.Findings}
	list, err := find[[]any](f, "a list")
	if err != nil {
		return check.Result{}, err
	}
	findings := make([]check.Finding, len(list))
	for i, item := range list {
		found, _ := item.(map[string]any)
		findings[i] = check.Finding{
			Rule: text(found["rule"]), Message: text(found["message"]),
			Excerpt: text(found["excerpt"]), Severity: text(found["severity"]),
		}
		if findings[i].Message == "" {
			return check.Result{}, f.mismatch("gave a finding with no `message`")
		}
	}
	scores, err := field{r, "contract.result.scores", c.Scores}.scores()
	return check.Result{Scores: scores, Findings: findings}, err
}

// Fingerprint identifies settings by their values.
func Fingerprint[T any](settings T) string {
	data, err := json.Marshal(settings)
	if err != nil {
		panic(fmt.Sprintf("settings of type %T cannot be encoded: %v", settings, err))
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:6])
}
