package dynamo_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidegate/shared/app/stack/stacktest"
	"tidegate/shared/store/table"
)

// bubble runs a subtest in virtual time, where the SDK's backoff costs nothing.
func bubble(t *testing.T, name string, test func(t *testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

// refusal answers as DynamoDB does with an error, which for a cancelled transaction has a reason for each item.
func refusal(code string, reasons ...string) func(http.ResponseWriter) {
	var cancellation []map[string]string
	for _, reason := range reasons {
		cancellation = append(cancellation, map[string]string{"Code": reason})
	}
	return func(w http.ResponseWriter) {
		w.WriteHeader(http.StatusBadRequest)
		_ = json.NewEncoder(w).Encode(map[string]any{"__type": "com.amazonaws.dynamodb.v20120810#" + code, "CancellationReasons": cancellation})
	}
}

func cancelled(reasons ...string) func(http.ResponseWriter) {
	return refusal("TransactionCanceledException", reasons...)
}

// refuse answers the next n calls with reply.
func refuse(account *stacktest.AWS, n int, reply func(http.ResponseWriter)) {
	account.Intercept(func(_ stacktest.Call, w http.ResponseWriter, r *http.Request, next http.Handler) {
		if n--; n >= 0 {
			reply(w)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

// loseReply applies the next call, and then lets instead answer it.
func loseReply(account *stacktest.AWS, instead func(http.ResponseWriter)) {
	account.Intercept(func(_ stacktest.Call, w http.ResponseWriter, r *http.Request, next http.Handler) {
		account.Intercept(nil)
		next.ServeHTTP(httptest.NewRecorder(), r)
		instead(w)
	})
}

func serverError(w http.ResponseWriter) { w.WriteHeader(http.StatusInternalServerError) }

func dropConnection(http.ResponseWriter) { panic(http.ErrAbortHandler) }

func version(t *testing.T, tbl table.Table, key table.Key) table.Version {
	t.Helper()
	item, err := tbl.Get(t.Context(), key)
	require.NoError(t, err)
	return item.Version
}

func TestPutsSucceedThoughTheReplyIsLost(t *testing.T) {
	for name, fault := range map[string]func(http.ResponseWriter){"500": serverError, "dropped": dropConnection} {
		for _, n := range []int{1, 2} {
			bubble(t, fmt.Sprintf("%s, %d writes", name, n), func(t *testing.T) {
				account, tbl := open(t)
				creates, updates := puts(n), puts(n)
				for i := range updates {
					updates[i].If = creates[i].Version
				}
				for _, writes := range [][]table.Write{creates, updates} {
					loseReply(account, fault)
					require.NoError(t, tbl.Commit(t.Context(), writes...))
				}
				assert.Len(t, account.Calls(), 4)
				for _, w := range updates {
					assert.Equal(t, w.Version, version(t, tbl, w.Key))
				}
			})
		}
	}
}

func TestRetriedPutKeepsALaterWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		account, tbl := open(t)
		first, later := puts(1)[0], puts(1)[0]
		later.If = first.Version
		loseReply(account, func(w http.ResponseWriter) {
			require.NoError(t, tbl.Commit(t.Context(), later))
			serverError(w)
		})
		assert.ErrorIs(t, tbl.Commit(t.Context(), first), table.ErrConflict)
		assert.Equal(t, later.Version, version(t, tbl, first.Key))
	})
}

func TestRetriedTransactionKeepsItsToken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		account, tbl := open(t)
		tokens := map[string]int{}
		account.Intercept(func(_ stacktest.Call, w http.ResponseWriter, r *http.Request, _ http.Handler) {
			tokens[peek[struct{ ClientRequestToken string }](t, r).ClientRequestToken]++
			serverError(w)
		})
		require.Error(t, tbl.Commit(t.Context(), puts(2)...))
		assert.Greater(t, len(account.Calls()), 1)
		assert.Len(t, tokens, 1)
		assert.NotContains(t, tokens, "")
	})
}

type refusedCommit struct {
	writes int
	reply  func(http.ResponseWriter)
}

func TestAnotherWriterInTheWayIsAConflict(t *testing.T) {
	for name, c := range map[string]refusedCommit{
		"transaction meets transaction":  {2, cancelled("None", "TransactionConflict")},
		"put meets transaction":          {1, refusal("TransactionConflictException")},
		"earlier attempt still running":  {2, refusal("TransactionInProgressException")},
		"throttled and failed condition": {2, cancelled("ThrottlingError", "ConditionalCheckFailed")},
	} {
		bubble(t, name, func(t *testing.T) {
			account, tbl := open(t)
			refuse(account, 100, c.reply)
			assert.ErrorIs(t, tbl.Commit(t.Context(), puts(c.writes)...), table.ErrConflict)
		})
	}
}

func TestThrottlingIsRetriedForSecondsAndIsNoConflict(t *testing.T) {
	for name, c := range map[string]refusedCommit{
		"put":              {1, refusal("ThrottlingException")},
		"transaction":      {2, refusal("ProvisionedThroughputExceededException")},
		"on-demand item":   {2, cancelled("None", "ThrottlingError")},
		"provisioned item": {2, cancelled("ProvisionedThroughputExceeded", "None")},
	} {
		bubble(t, name, func(t *testing.T) {
			account, tbl := open(t)
			writes := puts(c.writes)

			// Each wait is random, so several commits are timed together. They average 3.5 s.
			const commits = 10
			refuse(account, 100, c.reply)
			began := time.Now()
			for range commits {
				err := tbl.Commit(t.Context(), writes...)
				require.Error(t, err)
				assert.NotErrorIs(t, err, table.ErrConflict)
			}
			assert.Less(t, len(account.Calls()), 10*commits)
			assert.Greater(t, time.Since(began), commits*time.Second)

			refuse(account, 2, c.reply)
			require.NoError(t, tbl.Commit(t.Context(), writes...))
			assert.Equal(t, writes[0].Version, version(t, tbl, writes[0].Key))
		})
	}
}

func TestInvalidTransactionIsNeitherRetriedNorAConflict(t *testing.T) {
	account, tbl := open(t)
	refuse(account, 1, cancelled("None", "ValidationError"))
	err := tbl.Commit(t.Context(), puts(2)...)
	require.Error(t, err)
	assert.NotErrorIs(t, err, table.ErrConflict)
}
