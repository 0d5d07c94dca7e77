package operate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tidegate/shared/check"
	"tidegate/shared/checkers/silvertext"
	"tidegate/shared/config"
	"tidegate/shared/engine/dispatch"
	"tidegate/shared/silktide"
	"tidegate/shared/store/blob"
)

// Level is how an examination came out.
type Level string

// The levels.
const (
	Good    Level = "ok"
	Off     Level = "off"
	Warning Level = "warning"
	Bad     Level = "problem"
)

// Diagnosis is the outcome of one examination.
type Diagnosis struct {
	Subject string `json:"subject"`
	Level   Level  `json:"level"`
	Detail  string `json:"detail"`
}

// Doctor examines an installation. Its requests pass the gate like any other, and none of them spends a credit.
type Doctor struct {
	dispatch.Env
	Diagnoses []Diagnosis
}

// Say records a diagnosis.
func (d *Doctor) Say(subject string, level Level, format string, args ...any) {
	d.Diagnoses = append(d.Diagnoses, Diagnosis{subject, level, fmt.Sprintf(format, args...)})
}

// Expect records an error as a problem, or else the good news. It reports whether the news was good.
func (d *Doctor) Expect(subject string, err error, format string, args ...any) bool {
	if err != nil {
		d.Say(subject, Bad, "%v", err)
	} else {
		d.Say(subject, Good, format, args...)
	}
	return err == nil
}

// Healthy reports whether no problem has been found.
func (d *Doctor) Healthy() bool {
	return !slices.ContainsFunc(d.Diagnoses, func(g Diagnosis) bool { return g.Level == Bad })
}

// Vendors examines the keys and contracts, and any halt.
func (d *Doctor) Vendors(ctx context.Context) {
	examined := 0
	for _, e := range []struct {
		vendor     check.Vendor
		credential check.Credential
		examine    func(context.Context, *dispatch.Loop)
	}{
		{check.Silvertext, check.SilvertextKey, d.silvertext},
		{check.Silktide, check.SilktideKey, d.silktide},
		{check.Silktide, check.CMSKey, d.cms},
	} {
		switch key, err := d.Keys.Reload(ctx, e.credential); {
		case !d.Gate(e.vendor).Settings.Enabled:
			d.Say(string(e.credential), Off, "%s.enabled is false", e.vendor)
		case err != nil:
			d.Say(string(e.credential), Bad, "%v", err)
		case key.Value == "":
			d.Say(string(e.credential), Off, "%s is not set", d.Keys.Where(e.credential))
		default:
			examined++
			e.examine(ctx, d.Loop(e.vendor))
		}
	}
	if examined == 0 {
		d.Say("keys", Bad, "no vendor is on, so nothing can be checked; set %s", d.Keys.Where(check.SilvertextKey))
	}
	for _, v := range check.Vendors {
		state, err := d.Gate(v).Load(ctx)
		if err != nil {
			d.Say("table", Bad, "%v", err)
			return
		}
		for _, halt := range state.Halts() {
			d.Say(string(v), Bad, "%s If that has been put right, run `tidegate resume`.", halt)
		}
	}
}

// silvertext asks after a check that does not exist: the only free way to try the key.
func (d *Doctor) silvertext(ctx context.Context, loop *dispatch.Loop) {
	o, err := loop.Call(ctx, check.Request{Call: silvertext.New(d.Transport, d.Config.Silvertext).Status("0")})
	if slices.Contains([]check.Answer{check.NoRoute, check.Refused}, o.Answer) {
		err = nil
	} else if err == nil {
		_, err = d.Config.Silvertext.Contract.Status.Read(o.Body)
	}
	d.Expect(string(check.SilvertextKey), err, "the vendor answers and does not refuse the key; only --spend-one can try the contract")
}

func (d *Doctor) silktide(ctx context.Context, loop *dispatch.Loop) {
	const most = 20
	c := d.Config.Silktide
	var sections []check.Section
	for _, site := range c.Websites {
		sections = append(sections, site.Target())
	}
	if len(sections) == 0 || c.RetestsAny() {
		o, err := loop.Call(ctx, silktide.New(d.Transport, c).List())
		listed, misfit := c.Contract.List.Read(o.Body, c.RetestsAny())
		if !d.Expect(string(check.SilktideKey), cmp.Or(err, misfit), "contract.list finds %d websites", len(listed)) {
			return
		}
		if len(sections) == 0 && len(listed) > 0 {
			sections = []check.Section{{Website: listed[0].ID}}
		}
	}
	for _, s := range sections[:min(len(sections), most)] {
		o, err := loop.Call(ctx, silktide.Scores(s))
		scores, misfit := silktide.ReadScores(o.Body)
		d.Expect(fmt.Sprintf("website %d, section %d", s.Website, s.ID), cmp.Or(err, misfit), "has %d scores", len(scores))
		if o.Answer != check.OK && o.Answer != check.Rejected {
			return
		}
	}
}

func (d *Doctor) cms(ctx context.Context, loop *dispatch.Loop) {
	_, err := loop.Call(ctx, silktide.TestKey())
	d.Expect(string(check.CMSKey), err, "the vendor accepts the key")
	if !slices.ContainsFunc(d.Config.Silktide.Websites, func(w config.Website) bool { return w.Prefix != "" }) {
		d.Say(string(check.CMSKey), Warning, "no website has a prefix and a url, so no document is retested")
	}
}

// Documents examines a stack's bucket, and whether the configuration's paths can match anything under its prefix.
func (d *Doctor) Documents(ctx context.Context, source blob.Source) {
	for _, problem := range d.Config.Astray(d.Prefix) {
		d.Say("configuration", Bad, "%v", problem)
	}
	for _, err := range source.List(ctx, d.Prefix, "") {
		d.Expect("documents", err, "the prefix %q can be listed", d.Prefix)
		return
	}
	d.Say("documents", Warning, "there is nothing under the prefix %q", d.Prefix)
}
