package stacktest

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// parameter is an SSM parameter as the API sends it.
type parameter struct {
	Name, Type, Value string
	Version           int
	LastModifiedDate  float64 // epoch seconds
}

// SetParameter stores a SecureString in SSM, modified now.
func (a *AWS) SetParameter(name, value string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.parameters[name] = parameter{name, "SecureString", value, a.parameters[name].Version + 1, float64(time.Now().UnixMilli()) / 1000}
}

// DeleteParameter removes a parameter from SSM.
func (a *AWS) DeleteParameter(name string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.parameters, name)
}

// parameter returns a parameter, whose value is unreadable unless the request asks for decryption.
func (a *AWS) parameter(name string, decrypt bool) (parameter, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	p, ok := a.parameters[name]
	if !decrypt {
		p.Value = rand.Text()
	}
	return p, ok
}

func wantsDecryption(r *http.Request) bool {
	var input struct{ WithDecryption bool }
	return json.NewDecoder(r.Body).Decode(&input) == nil && input.WithDecryption
}

func (a *AWS) getParameter(call Call, w http.ResponseWriter, r *http.Request) {
	if p, ok := a.parameter(call.Resource, wantsDecryption(r)); ok {
		writeJSON(w, http.StatusOK, struct{ Parameter parameter }{p})
	} else {
		call.Fail(w, http.StatusBadRequest, "ParameterNotFound", "")
	}
}

func (a *AWS) getParameters(call Call, w http.ResponseWriter, r *http.Request) {
	var reply struct {
		Parameters        []parameter
		InvalidParameters []string
	}
	decrypt := wantsDecryption(r)
	for name := range strings.SplitSeq(call.Resource, ",") {
		if p, ok := a.parameter(name, decrypt); ok {
			reply.Parameters = append(reply.Parameters, p)
		} else {
			reply.InvalidParameters = append(reply.InvalidParameters, name)
		}
	}
	writeJSON(w, http.StatusOK, reply)
}

// Message is what SNS was asked to publish.
type Message struct{ Topic, Subject, Message string }

// Published returns the messages that SNS has accepted, in order.
func (a *AWS) Published() []Message {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.published)
}

func validSubject(s string) bool {
	return s != "" && utf8.ValidString(s) && utf8.RuneCountInString(s) < 100 &&
		!strings.ContainsFunc(s, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) })
}

func (a *AWS) publish(call Call, w http.ResponseWriter, r *http.Request) {
	m := Message{Topic: call.Resource, Subject: r.FormValue("Subject"), Message: r.FormValue("Message")}
	invalid := ""
	switch {
	case m.Topic == "":
		invalid = "TopicArn"
	case r.Form.Has("Subject") && !validSubject(m.Subject):
		invalid = "Subject"
	case m.Message == "" || len(m.Message) > 256<<10 || !utf8.ValidString(m.Message):
		invalid = "Message"
	}
	if invalid != "" {
		call.Fail(w, http.StatusBadRequest, "InvalidParameter", "Invalid parameter: "+invalid)
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.published = append(a.published, m)
	writeXML(w, http.StatusOK, "PublishResponse", struct {
		ID string `xml:"PublishResult>MessageId"`
	}{rand.Text()})
}

// SetEventBridge says whether the buckets send their events to EventBridge. At first they do.
func (a *AWS) SetEventBridge(on bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.eventBridge = on
}

func (a *AWS) getNotifications(w http.ResponseWriter) {
	a.mu.Lock()
	defer a.mu.Unlock()
	var reply struct{ EventBridgeConfiguration *struct{} }
	if a.eventBridge {
		reply.EventBridgeConfiguration = &struct{}{}
	}
	writeXML(w, http.StatusOK, "NotificationConfiguration", reply)
}

// SetStack makes or replaces a CloudFormation stack with the given outputs.
func (a *AWS) SetStack(name string, outputs map[string]string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.stacks[name] = maps.Clone(outputs)
}

func (a *AWS) describeStacks(call Call, w http.ResponseWriter) {
	a.mu.Lock()
	defer a.mu.Unlock()
	outputs, ok := a.stacks[call.Resource]
	if !ok {
		call.Fail(w, http.StatusBadRequest, "ValidationError", "Stack with id "+call.Resource+" does not exist")
		return
	}
	type output struct{ OutputKey, OutputValue string }
	type stack struct {
		StackName, StackStatus string
		Outputs                []output `xml:"Outputs>member"`
	}
	s := stack{StackName: call.Resource, StackStatus: "CREATE_COMPLETE"}
	for _, key := range slices.Sorted(maps.Keys(outputs)) {
		s.Outputs = append(s.Outputs, output{key, outputs[key]})
	}
	writeXML(w, http.StatusOK, "DescribeStacksResponse", struct {
		Stack stack `xml:"DescribeStacksResult>Stacks>member"`
	}{s})
}
