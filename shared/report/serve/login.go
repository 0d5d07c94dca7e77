package serve

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

// A browser accepts a cookie whose name begins with __Host- only from this very host, so another site under the same
// domain cannot plant one.
const (
	tokenCookie = "__Host-tidegate"
	// attemptCookie is followed by the attempt's state, so that several tabs can sign in at once.
	attemptCookie = "__Host-tidegate-attempt-"

	attemptLifetime = 15 * time.Minute
	// maxLink keeps an attempt within the 4,096 bytes of a cookie, once it is escaped.
	maxLink = 3000
)

// providerClient gives up before the function's time is over.
var providerClient = &http.Client{Timeout: 5 * time.Second}

// provider is the OpenID Connect provider, as its discovery document describes it.
type provider struct {
	oauth      oauth2.Config
	verifier   *oidc.IDTokenVerifier
	endSession string
}

// provider asks for the discovery document until it has had it once.
func (s *Site) provider(ctx context.Context) (*provider, error) {
	known := s.discovered.Load()
	if known != nil {
		return known, nil
	}
	found, err := oidc.NewProvider(oidc.ClientContext(ctx, providerClient), s.Issuer)
	if err != nil {
		return nil, fmt.Errorf("discovering the login at %s: %w", s.Issuer, err)
	}
	var extra struct {
		EndSession string `json:"end_session_endpoint"`
	}
	if err := found.Claims(&extra); err != nil {
		return nil, fmt.Errorf("discovering the login at %s: %w", s.Issuer, err)
	}
	endpoint := found.Endpoint()
	endpoint.AuthStyle = oauth2.AuthStyleInParams
	p := &provider{
		oauth: oauth2.Config{
			ClientID: s.ClientID, Endpoint: endpoint, RedirectURL: s.BaseURL + callbackPath, Scopes: []string{oidc.ScopeOpenID, "email"},
		},
		verifier:   found.Verifier(&oidc.Config{ClientID: s.ClientID}),
		endSession: extra.EndSession,
	}
	s.discovered.Store(p)
	return p, nil
}

// reader is someone who has signed in.
type reader struct {
	ID    string `json:"sub"`
	Email string `json:"email"`
}

// reader returns who sent a request, if its token is the provider's, is for this client and has not expired.
func (p *provider) reader(r *http.Request) (who reader, signedIn bool) {
	cookie, err := r.Cookie(tokenCookie)
	if err != nil {
		return who, false
	}
	token, err := p.verifier.Verify(r.Context(), cookie.Value)
	if err != nil {
		return who, false
	}
	err = token.Claims(&who)
	return who, err == nil
}

// signIn sends the reader to the provider. What the callback needs is kept in a cookie, which ties the attempt to
// this browser.
func (s *Site) signIn(w http.ResponseWriter, r *http.Request, p *provider) {
	state, nonce, verifier := rand.Text(), rand.Text(), oauth2.GenerateVerifier()
	attempt := url.Values{"nonce": {nonce}, "verifier": {verifier}, "to": {s.landing(r.URL.Query().Get("to"))}}
	setCookie(w, attemptCookie+state, attempt.Encode(), attemptLifetime)
	redirect(w, p.oauth.AuthCodeURL(state, oidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)))
}

// landing returns the link that a reader asked for if it leads to this site, and otherwise the site's front.
func (s *Site) landing(link string) string {
	parsed, err := url.Parse(link)
	if err != nil || !strings.HasPrefix(link, s.BaseURL+"/") || len(url.QueryEscape(parsed.String())) > maxLink {
		return s.BaseURL + "/"
	}
	return parsed.String()
}

// callback is where the provider sends the reader back. It ends the attempt, whatever comes of it.
func (s *Site) callback(w http.ResponseWriter, r *http.Request, p *provider) {
	cookie, err := r.Cookie(attemptCookie + r.URL.Query().Get("state"))
	if err != nil {
		s.tell(w, notSignedIn)
		return
	}
	setCookie(w, cookie.Name, "", -time.Second)
	attempt, _ := url.ParseQuery(cookie.Value) // what is missing from a damaged one fails the exchange

	token, expiry, err := p.exchange(r.Context(), r.URL.Query(), attempt)
	if err != nil {
		s.Log.WarnContext(r.Context(), "a reader could not sign in", "error", err)
		s.tell(w, notSignedIn)
		return
	}
	setCookie(w, tokenCookie, token, time.Until(expiry))
	redirect(w, s.landing(attempt.Get("to")))
}

// exchange trades the provider's answer to an attempt for a verified ID token.
func (p *provider) exchange(ctx context.Context, answer, attempt url.Values) (raw string, expiry time.Time, err error) {
	if answer.Has("error") {
		return "", expiry, fmt.Errorf("the login answered %.200q", answer.Get("error")+" "+answer.Get("error_description"))
	}
	tokens, err := p.oauth.Exchange(oidc.ClientContext(ctx, providerClient), answer.Get("code"), oauth2.VerifierOption(attempt.Get("verifier")))
	if err != nil {
		return "", expiry, fmt.Errorf("exchanging the code: %w", err)
	}
	raw, _ = tokens.Extra("id_token").(string) // an empty one fails below
	token, err := p.verifier.Verify(ctx, raw)
	if err != nil {
		return "", expiry, fmt.Errorf("verifying the ID token: %w", err)
	}
	if token.Nonce == "" || token.Nonce != attempt.Get("nonce") {
		return "", expiry, errors.New("the ID token belongs to another attempt")
	}
	return raw, token.Expiry, nil
}

// signOut forgets the token, and ends the provider's own session, which would sign the reader straight in again.
func (s *Site) signOut(w http.ResponseWriter, p *provider) {
	setCookie(w, tokenCookie, "", -time.Second)
	if p.endSession == "" {
		redirect(w, s.BaseURL+signedOutPath)
		return
	}
	// logout_uri is Cognito's name for the standard's post_logout_redirect_uri.
	redirect(w, p.endSession+"?"+url.Values{"client_id": {s.ClientID}, "logout_uri": {s.BaseURL + signedOutPath}}.Encode())
}

// setCookie sets a cookie, or removes it if its lifetime is negative. It is Lax, since a browser would not send a Strict
// one with a link from an email or with the provider's redirect.
func setCookie(w http.ResponseWriter, name, value string, lifetime time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(lifetime.Seconds()), Secure: true, HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
}
