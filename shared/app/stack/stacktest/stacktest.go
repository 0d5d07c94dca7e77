// Package stacktest stands in for AWS inside a test: DynamoDB by minidyn, S3 by gofakes3, and just enough of SSM,
// SNS, CloudWatch Logs and CloudFormation. It checks no signature and no permission; Intercept adds such faults.
//
// minidyn joins an item's keys with a dot, so {"a.b", "c"} and {"a", "b.c"} are one item, and it slows down as the
// table grows. Large simulations use tabletest.Memory.
package stacktest

import (
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	"github.com/stretchr/testify/require"
	minidyn "github.com/truora/minidyn/server"
)

// The resources that New makes, and where they are.
const (
	Table           = "tidegate"
	DocumentsBucket = "documents"
	DataBucket      = "data"
	Region          = "us-east-1"
)

// AWS is one account. All its methods may be called while it serves.
type AWS struct {
	dynamo, s3 http.Handler

	mu            sync.Mutex
	intercept     Interceptor
	calls         []Call
	parameters    map[string]parameter
	stacks        map[string]map[string]string
	published     []Message
	eventBridge   bool
	logs          map[string][]logEvent
	subscriptions []subscription
}

// An Interceptor answers a call in place of the service, which is next. It may write an error with Fail, call next
// with a recorder to lose the reply, or panic with http.ErrAbortHandler to drop the connection.
type Interceptor func(call Call, w http.ResponseWriter, r *http.Request, next http.Handler)

// New returns an account with the empty table and buckets. In a synctest bubble it keeps the bubble's time.
func New(t testing.TB) *AWS {
	t.Helper()
	buckets := s3mem.New()
	require.NoError(t, buckets.CreateBucket(DocumentsBucket))
	require.NoError(t, buckets.CreateBucket(DataBucket))
	a := &AWS{
		dynamo:      minidyn.NewServer(),
		s3:          gofakes3.New(buckets).Server(),
		parameters:  map[string]parameter{},
		stacks:      map[string]map[string]string{},
		eventBridge: true,
		logs:        map[string][]logEvent{},
	}
	CreateTable(t, a.Config(), Table)
	a.calls = nil
	return a
}

// Intercept passes every later call through f, until it is replaced. nil removes it.
func (a *AWS) Intercept(f Interceptor) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.intercept = f
}

// Calls returns every call so far, in order, with those that were retried or intercepted.
func (a *AWS) Calls() []Call {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.calls)
}

// ServeHTTP answers for every service. S3 must be addressed in path style, as the SDK does when the host is an IP address.
func (a *AWS) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	call, err := Identify(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	a.mu.Lock()
	a.calls = append(a.calls, call)
	intercept := a.intercept
	a.mu.Unlock()

	next := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { a.serve(call, w, r) })
	if intercept == nil {
		next(w, r)
	} else {
		intercept(call, w, r, next)
	}
}

func (a *AWS) serve(call Call, w http.ResponseWriter, r *http.Request) {
	switch {
	case call.Operation == "GetBucketNotificationConfiguration":
		a.getNotifications(w)
	case call.Operation == "GetParameter":
		a.getParameter(call, w, r)
	case call.Operation == "GetParameters":
		a.getParameters(call, w, r)
	case call.Operation == "Publish":
		a.publish(call, w, r)
	case call.Operation == "ListSubscriptionsByTopic":
		a.listSubscriptions(w)
	case call.Operation == "FilterLogEvents":
		a.filterLogEvents(call, w, r)
	case call.Operation == "DescribeStacks":
		a.describeStacks(call, w)
	case call.Service == "dynamodb":
		a.dynamo.ServeHTTP(w, r)
	case call.Service == "s3":
		a.s3.ServeHTTP(w, r)
	default:
		call.Fail(w, http.StatusBadRequest, "InvalidAction", "stacktest has no "+call.Service+" "+call.Operation)
	}
}
