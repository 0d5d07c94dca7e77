package stacktest

import (
	"encoding/json"
	"net/http"
	"strings"
	"time"
)

// logEvent is a line of a log as the API sends it.
type logEvent struct {
	Timestamp int64  `json:"timestamp"`
	Message   string `json:"message"`
}

// Log adds a line to a log group, now.
func (a *AWS) Log(group, line string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.logs[group] = append(a.logs[group], logEvent{time.Now().UnixMilli(), line})
}

// filterLogEvents takes any pattern to ask for the lines at ERROR.
func (a *AWS) filterLogEvents(call Call, w http.ResponseWriter, r *http.Request) {
	var input struct {
		FilterPattern string
		StartTime     int64
	}
	_ = json.NewDecoder(r.Body).Decode(&input) // Identify has decoded it once
	a.mu.Lock()
	defer a.mu.Unlock()
	var events []logEvent
	for _, event := range a.logs[call.Resource] {
		if event.Timestamp >= input.StartTime && (input.FilterPattern == "" || strings.Contains(event.Message, `"level":"ERROR"`)) {
			events = append(events, event)
		}
	}
	writeJSON(w, http.StatusOK, map[string][]logEvent{"events": events})
}

type subscription struct{ SubscriptionArn string }

// Subscribe adds a subscription to every topic. Until it is confirmed, SNS gives its ARN as "PendingConfirmation".
func (a *AWS) Subscribe(arn string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.subscriptions = append(a.subscriptions, subscription{arn})
}

func (a *AWS) listSubscriptions(w http.ResponseWriter) {
	a.mu.Lock()
	defer a.mu.Unlock()
	writeXML(w, http.StatusOK, "ListSubscriptionsByTopicResponse", struct {
		All []subscription `xml:"ListSubscriptionsByTopicResult>Subscriptions>member"`
	}{a.subscriptions})
}
