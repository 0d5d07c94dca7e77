package sandbox_test

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"tidegate/shared/sandbox"
)

// checkText returns the status and the body of LanguageTool's reply.
func checkText(t *testing.T, l *sandbox.LanguageTool, text, otherFields string) (int, string) {
	form := strings.NewReader("text=" + url.QueryEscape(text) + "&" + otherFields)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://sandbox.invalid/v2/check", form)
	require.NoError(t, err)
	response, err := sandbox.Transport(l, 0).RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Empty(t, response.Header.Get("Retry-After"))
	require.Equal(t, response.StatusCode >= 400, strings.HasPrefix(string(body), "Error: "))
	return response.StatusCode, string(body)
}

func TestLanguageToolCountsRefusedRequestsInUTF16Units(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := sandbox.NewLanguageTool(sandbox.LanguageToolOptions{Requests: sandbox.Limit{Count: 3}, Characters: sandbox.Limit{Count: 10}, MaxText: 6})
		for i, step := range []struct {
			after  time.Duration
			text   string
			status int
		}{
			{0, "😀😀😀", 200}, {30 * time.Second, "😀😀😀", 429},
			{31 * time.Second, "12345", 429}, // only the refused request is still in the window
			{61 * time.Second, "😀😀😀1", 413}, {0, "1", 200}, {0, "1", 200}, {0, "1", 429},
		} {
			time.Sleep(step.after)
			status, _ := checkText(t, l, step.text, "language=en-US")
			require.Equal(t, step.status, status, "step %d", i)
		}
		stats := l.Stats()
		require.Equal(t, []int{7, 3, 1, 3}, []int{stats.Requests, stats.RateLimited, stats.TooLong, len(stats.Checked)})
	})
}

func TestLanguageToolRefusesAnUnknownLanguageOrAccount(t *testing.T) {
	l := sandbox.NewLanguageTool(sandbox.LanguageToolOptions{})
	l.SetKey("right")
	for fields, want := range map[string]int{
		"language=de&username=me&apiKey=right": 200, "language=xx&username=me&apiKey=right": 400,
		"language=de&username=me&apiKey=wrong": 403, "language=de&apiKey=right": 400, "language=de": 403,
	} {
		status, _ := checkText(t, l, "A text.", fields)
		require.Equal(t, want, status, fields)
	}
}

func TestLanguageToolSaysWhenItStopsEarly(t *testing.T) {
	l := sandbox.NewLanguageTool(sandbox.LanguageToolOptions{StopsAfter: 10})
	_, body := checkText(t, l, "😀 teh and recieve", "language=auto")
	require.Contains(t, body, `"incompleteResults":true`)
	require.Contains(t, body, `"offset":3`)
	require.NotContains(t, body, "receive")
	require.Empty(t, l.Stats().Checked)
}
