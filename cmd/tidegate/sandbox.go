package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"tidegate/shared/app"
	"tidegate/shared/config"
	"tidegate/shared/config/setting"
	"tidegate/shared/engine/keys"
	"tidegate/shared/sandbox"
)

type sandboxCommand struct {
	Port int `default:"8787" help:"The port on 127.0.0.1; 0 picks a free one."`
}

func (sandboxCommand) Help() string {
	return `It enforces the documented limits, speaks the default contracts and accepts any key. Point base_url at it, and
keep its results apart from real ones with --state. For a first look, "tidegate run --sandbox" needs none of this.

    tidegate sandbox --port 8787`
}

func (c sandboxCommand) Run(ctx context.Context, out *console) error {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", c.Port))
	if err != nil {
		return err
	}
	silvertext := sandbox.NewSilvertext(sandbox.SilvertextOptions{})
	grammar := sandbox.NewLanguageTool(sandbox.LanguageToolOptions{})
	vendors := grammar.Beside(sandbox.Handler(silvertext, sandbox.NewSilktide(sandbox.SilktideOptions{})))
	server := &http.Server{Handler: vendors, ReadHeaderTimeout: time.Minute}
	out.say("Simulated Silvertext, Silktide and LanguageTool are at http://%s until Ctrl-C. In tidegate.yaml:", listener.Addr())
	out.say("  silvertext: {base_url: \"http://%s\"}", listener.Addr())
	out.say("  silktide: {base_url: \"http://%s\"}", listener.Addr())
	out.say("  languagetool: {base_url: \"http://%s\"}", listener.Addr())
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	stats := silvertext.Stats()
	out.say("Simulated Silvertext: %d requests, %d checks charged, %d 429s, %d 409s.", stats.Requests, stats.Charges, stats.RateLimited, stats.Conflicts)
	out.say("Simulated LanguageTool: %d requests, %d 429s.", grammar.Stats().Requests, grammar.Stats().RateLimited)
	return nil
}

const sandboxAddress = "http://sandbox.invalid"

// simulate turns an installation to vendors inside this process, which keep their checks in dir and enforce the
// configured limits. The user's configuration stands, except for what describes the real vendors and their pace.
func simulate(env *app.Installation, dir string) {
	text, tide, defaults := &env.Config.Silvertext, &env.Config.Silktide, config.Default()
	text.BaseURL, text.Contract = sandboxAddress, defaults.Silvertext.Contract
	tide.BaseURL, tide.Contract = sandboxAddress, defaults.Silktide.Contract
	tool := &env.Config.LanguageTool
	if tool.BaseURL != "" { // which is what turns it on
		tool.BaseURL = sandboxAddress
	}
	for _, wait := range []*setting.Duration{&text.PollEvery, &tide.PollEvery, &tide.CDNDelay, &tide.Settle} {
		wait.Duration = min(wait.Duration, time.Second)
	}
	for _, timeout := range []*setting.Duration{&text.RequestTimeout, &tide.RequestTimeout, &tool.RequestTimeout} {
		timeout.Duration = min(timeout.Duration, 2*time.Second)
	}

	var sites []sandbox.Website
	for _, w := range tide.Websites {
		i := slices.IndexFunc(sites, func(s sandbox.Website) bool { return s.ID == w.ID })
		if i < 0 {
			i, sites = len(sites), append(sites, sandbox.Website{ID: w.ID, Name: fmt.Sprintf("Simulated website %d", w.ID)})
		}
		sites[i].Sections = append(sites[i].Sections, w.Section)
	}
	env.Keys = keys.NewRing(func(string) string { return "simulated-key" }, nil)
	limit := func(r setting.Rate) sandbox.Limit { return sandbox.Limit{Count: r.Count, Per: r.Per.Duration} }
	silvertext := sandbox.NewSilvertext(sandbox.SilvertextOptions{
		Dir: dir, Requests: limit(text.Limits.Requests), Starts: limit(text.Limits.Starts), InFlight: text.Limits.InFlight,
	})
	silktide := sandbox.NewSilktide(sandbox.SilktideOptions{Websites: sites, Requests: limit(tide.Limits.Requests)})
	grammar := sandbox.NewLanguageTool(sandbox.LanguageToolOptions{
		Requests: limit(tool.Limits.Requests), Characters: limit(tool.Limits.Characters), MaxText: tool.Limits.MaxText,
	})
	env.Transport = sandbox.Transport(grammar.Beside(sandbox.Handler(silvertext, silktide)), 0)
}
