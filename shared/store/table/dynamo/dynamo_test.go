package dynamo_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidegate/shared/app/stack/stacktest"
	"tidegate/shared/store/table"
	"tidegate/shared/store/table/dynamo"
	"tidegate/shared/store/table/tabletest"
)

func open(t *testing.T) (*stacktest.AWS, *dynamo.Table) {
	account := stacktest.New(t)
	return account, dynamo.New(dynamodb.NewFromConfig(account.Config()), stacktest.Table)
}

// puts returns the writes that create n items.
func puts(n int) (writes []table.Write) {
	for i := range n {
		writes = append(writes, table.Write{Key: table.Key{PK: "p", SK: strconv.Itoa(i)}, Version: table.NewVersion()})
	}
	return writes
}

// peek decodes a request, and leaves it to be read again.
func peek[T any](t *testing.T, r *http.Request) (input T) {
	body, err := io.ReadAll(r.Body)
	require.NoError(t, err)
	r.Body = io.NopCloser(bytes.NewReader(body))
	require.NoError(t, json.Unmarshal(body, &input))
	return input
}

func TestConformsOnMinidyn(t *testing.T) {
	tabletest.Run(t, func(t *testing.T) table.Table {
		_, tbl := open(t)
		return tbl
	})
}

func TestConformsOnMoto(t *testing.T) {
	config := stacktest.Moto(t)
	tabletest.Run(t, func(t *testing.T) table.Table {
		name := rand.Text()
		stacktest.CreateTable(t, config, name)
		return dynamo.New(dynamodb.NewFromConfig(config), name)
	})
}

func TestCommitMakesTheCheapestCall(t *testing.T) {
	account, tbl := open(t)
	for _, writes := range [][]table.Write{nil, puts(1), {{Key: puts(1)[0].Key, If: table.Any, Delete: true}}, puts(2)} {
		require.NoError(t, tbl.Commit(t.Context(), writes...))
	}
	var calls []string
	for _, call := range account.Calls() {
		calls = append(calls, call.Operation+" "+call.Resource)
	}
	assert.Equal(t, []string{"PutItem tidegate", "DeleteItem tidegate", "TransactWriteItems tidegate"}, calls)
}

func TestStoredItemHasItsExpiryInEpochSeconds(t *testing.T) {
	account, tbl := open(t)
	var items []string
	account.Intercept(func(_ stacktest.Call, w http.ResponseWriter, r *http.Request, next http.Handler) {
		items = append(items, string(peek[struct{ Item json.RawMessage }](t, r).Item))
		next.ServeHTTP(w, r)
	})
	for _, expires := range []time.Time{{}, time.Unix(1900000000, 5)} {
		w := table.Write{Key: table.Key{PK: "p", SK: "s"}, If: table.Any, Version: "1", Data: "d", Expires: expires}
		require.NoError(t, tbl.Commit(t.Context(), w))
	}
	const common = `{"pk": {"S": "p"}, "sk": {"S": "s"}, "v": {"S": "1"}, "data": {"S": "d"}`
	assert.JSONEq(t, common+`}`, items[0])
	assert.JSONEq(t, common+`, "expires": {"N": "1900000000"}}`, items[1])
}

func TestReadsAreConsistent(t *testing.T) {
	account, tbl := open(t)
	var consistent []bool
	account.Intercept(func(_ stacktest.Call, w http.ResponseWriter, r *http.Request, next http.Handler) {
		consistent = append(consistent, peek[struct{ ConsistentRead bool }](t, r).ConsistentRead)
		next.ServeHTTP(w, r)
	})
	_, err := tbl.Get(t.Context(), table.Key{PK: "p", SK: "s"})
	require.NoError(t, err)
	_, err = tbl.Query(t.Context(), table.Range{PK: "p", Limit: 1})
	require.NoError(t, err)
	assert.Equal(t, []bool{true, true}, consistent)
}

func TestQueryAsksOnlyForWhatAShortPageLeft(t *testing.T) {
	for descending, want := range map[bool]string{false: "01234", true: "87654"} {
		account, tbl := open(t)
		require.NoError(t, tbl.Commit(t.Context(), puts(9)...))
		var limits []float64
		account.Intercept(func(_ stacktest.Call, w http.ResponseWriter, r *http.Request, next http.Handler) {
			input := peek[map[string]any](t, r)
			limit := input["Limit"].(float64)
			limits, input["Limit"] = append(limits, limit), min(limit, 2)
			body, err := json.Marshal(input)
			require.NoError(t, err)
			r.Body = io.NopCloser(bytes.NewReader(body))
			next.ServeHTTP(w, r)
		})

		items, err := tbl.Query(t.Context(), table.Range{PK: "p", Limit: 5, Descending: descending})

		require.NoError(t, err)
		var got []byte
		for _, item := range items {
			got = append(got, item.Key.SK...)
		}
		assert.Equal(t, want, string(got))
		assert.Equal(t, []float64{5, 3, 1}, limits)
	}
}

func TestMissingTableIsNamed(t *testing.T) {
	tbl := dynamo.New(dynamodb.NewFromConfig(stacktest.New(t).Config()), "misnamed")
	_, err := tbl.Get(t.Context(), table.Key{PK: "p", SK: "s"})
	assert.ErrorContains(t, err, "table misnamed")
}
