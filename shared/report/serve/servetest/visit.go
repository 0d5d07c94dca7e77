package servetest

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

// Reply is what a site answered.
type Reply struct {
	Status  int
	Header  http.Header
	Cookies []*http.Cookie
	Body    string
}

// Visit makes one request, and follows no redirect.
func Visit(t testing.TB, method, address string, cookies ...*http.Cookie) Reply {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, nil)
	require.NoError(t, err)
	for _, cookie := range cookies {
		request.AddCookie(cookie)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return Reply{response.StatusCode, response.Header, response.Cookies(), string(body)}
}

// Cookie returns the cookie of a reader who holds a token.
func Cookie(token string) *http.Cookie { return &http.Cookie{Name: "__Host-tidegate", Value: token} }

// RequireGuarded checks that a site keeps latest/report.html from all but its readers, and config/tidegate.yaml, which
// lies outside its folder, from them too. Both must exist, and hold the secret.
func RequireGuarded(t testing.TB, site string, login *Login, secret string) {
	t.Helper()
	reader := Cookie(login.Sign(login.Claims()))
	require.Contains(t, Visit(t, http.MethodGet, site+"/latest/report.html", reader).Body, secret)

	for fault, token := range login.BadTokens() {
		for _, path := range []string{"/latest/report.html", "/latest/absent.html", "/"} {
			cookies := []*http.Cookie{Cookie(token)}
			if token == "" {
				cookies = nil
			}
			reply := Visit(t, http.MethodGet, site+path, cookies...)
			require.Equal(t, http.StatusUnauthorized, reply.Status, fault)
			require.NotContains(t, reply.Body, secret, fault)
		}
	}
	for _, climb := range []string{"/../", "/latest/../../", "/%2e%2e/", "/..%2f", "/%252e%252e/", "/..%5c", "//", "/./../", "/auth/callback/../../../", "/"} {
		reply := Visit(t, http.MethodGet, site+climb+"config/tidegate.yaml", reader)
		require.Equal(t, http.StatusNotFound, reply.Status, climb)
		require.NotContains(t, reply.Body, secret, climb)
	}
}
