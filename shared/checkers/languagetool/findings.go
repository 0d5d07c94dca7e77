package languagetool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tidegate/shared/check"
	"tidegate/shared/engine/contract"
)

// eitherEnglish allows British and American spelling. LanguageTool checks no spelling without a variant, so it is asked
// for American, and what it marks as British is dropped.
const eitherEnglish = "en"

const mostSuggestions = 5

// reply is the part of the server's answer that is used.
type reply struct {
	Warnings struct {
		Incomplete bool `json:"incompleteResults"`
	} `json:"warnings"`
	Matches []match `json:"matches"`
}

type match struct {
	Message string `json:"message"`
	// Offset and Length are in UTF-16 units.
	Offset       int `json:"offset"`
	Length       int `json:"length"`
	Replacements []struct {
		Value string `json:"value"`
	} `json:"replacements"`
	Rule struct {
		ID        string `json:"id"`
		IssueType string `json:"issueType"`
		Category  struct {
			ID string `json:"id"`
		} `json:"category"`
	} `json:"rule"`
}

func decode(body []byte) (reply, error) {
	var r reply
	if err := json.Unmarshal(body, &r); err != nil || r.Matches == nil {
		return r, &contract.Mismatch{Setting: "base_url", Problem: fmt.Sprintf(
			"led to a reply that is not LanguageTool's: %q", check.Line(string(body[:min(len(body), 400)]), 80))}
	}
	return r, nil
}

// stored is a finding as a piece holds it. A piece is a JSON list of them, with spans in the whole text.
type stored struct {
	check.Finding
	Category string `json:"category,omitempty"`
}

// piece returns what is stored of the reply for a part, which begins at the given offset of its text.
func (c Checker) piece(r reply, part string, from int) ([]byte, error) {
	at, findings := offsets(part), []stored{}
	for _, m := range r.Matches {
		f := check.Finding{Rule: m.Rule.ID, Message: m.Message, Severity: severity(m)}
		for _, replacement := range m.Replacements[:min(len(m.Replacements), mostSuggestions)] {
			f.Suggestions = append(f.Suggestions, replacement.Value)
		}
		if m.Offset >= 0 && m.Length >= 0 && m.Length < len(at)-m.Offset { // otherwise it has no place
			span := check.Span{Start: at[m.Offset], End: at[m.Offset+m.Length]}
			if check.TouchesOmission(part, span) {
				continue
			}
			f.Text, f.Excerpt = part[span.Start:span.End], check.Excerpt(part, span)
			f.Span = check.Span{Start: from + span.Start, End: from + span.End}
		}
		if c.language != eitherEnglish || !strings.Contains(m.Message, "is British English") {
			findings = append(findings, stored{f, m.Rule.Category.ID})
		}
	}
	return json.Marshal(findings)
}

// severities goes by the kind of fault that a rule finds. Any other kind, such as grammar, is a warning.
var severities = map[string]string{
	"misspelling": check.SeverityError,
	"style":       check.SeverityNotice, "register": check.SeverityNotice, "locale-violation": check.SeverityNotice,
	"whitespace": check.SeverityNotice, "typographical": check.SeverityNotice,
}

func severity(m match) string { return cmp.Or(severities[m.Rule.IssueType], check.SeverityWarning) }

// Read implements check.Remote. Rules are switched off here, so that doing so sends nothing again.
func (c Checker) Read(pieces []byte) (check.Result, error) {
	result := check.Result{Findings: []check.Finding{}}
	for decoder := json.NewDecoder(bytes.NewReader(pieces)); ; {
		var piece []stored
		if err := decoder.Decode(&piece); err != nil {
			return check.Result{}, &contract.Mismatch{Setting: "the stored result", Problem: "is damaged: " + err.Error()}
		}
		for _, f := range piece {
			disabled := func(id string) bool { return strings.EqualFold(id, f.Rule) || strings.EqualFold(id, f.Category) }
			if !slices.ContainsFunc(c.settings.DisabledRules, disabled) {
				result.Findings = append(result.Findings, f.Finding)
			}
		}
		if !decoder.More() {
			return result, nil
		}
	}
}
