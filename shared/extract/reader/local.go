package reader

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tidegate/shared/check"
	"tidegate/shared/extract"
)

// MaxFindings limits how many of one checker's findings are listed for a document. The rest are counted, by rule.
const MaxFindings = 5000

// InProcess returns an Inspector that starts no process, and so sets no limit on time or memory. cacheDir is as in
// Options.
func InProcess(cacheDir string) Inspector { return inProcess{extract.New(cacheDir)} }

type inProcess struct{ extractor *extract.Extractor }

func (p inProcess) Inspect(ctx context.Context, key string, data []byte, settings Settings) (check.Inspection, error) {
	return inspect(ctx, key, data, settings, localSteps{p.extractor, settings.Checkers(), key, data})
}

func (p inProcess) Close() error { return p.extractor.Close() }

// localSteps inspects a document in this process.
type localSteps struct {
	extractor *extract.Extractor
	checkers  []check.Builtin
	key       string
	data      []byte
}

func (s localSteps) read(ctx context.Context) (reading, error) {
	prose, err := s.extractor.Read(ctx, s.key, s.data)
	if refusal, ok := errors.AsType[*extract.Unreadable](err); ok {
		return reading{Prose: check.Prose{UnreadPages: prose.UnreadPages}, Unreadable: refusal.Reason}, nil
	}
	return reading{Prose: prose}, err
}

func (s localSteps) check(ctx context.Context, name string, prose check.Prose) (check.Verdict, error) {
	i := slices.IndexFunc(s.checkers, func(c check.Builtin) bool { return c.Name() == name })
	if i < 0 {
		return check.Verdict{}, errors.New("the reader has no such checker")
	}
	format, _ := check.FormatOf(s.key)
	result, err := run(ctx, s.checkers[i], &check.Content{Key: s.key, Format: format, Data: s.data, Prose: prose})
	if ctx.Err() != nil {
		return check.Verdict{}, ctx.Err()
	}
	if passed, ok := errors.AsType[check.PassedOver](err); ok {
		return check.Verdict{Status: check.StatusSkipped, Reason: string(passed)}, nil
	}
	if err != nil {
		return unreadable(check.Line(err.Error(), 300)), nil
	}
	result.Findings = prose.Locate(capped(result.Findings))
	for i := range result.Findings {
		result.Findings[i].Checker = name
	}
	return check.Verdict{Status: check.StatusChecked, Reason: result.PassedOver, Result: result}, nil
}

// run returns the checker's result, or its panic as an error.
func run(ctx context.Context, checker check.Builtin, content *check.Content) (result check.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the %s checker could not make sense of it (%.120q); open it and save a new copy", checker.Name(), fmt.Sprint(cause))
		}
	}()
	return checker.Check(ctx, content)
}

// capped keeps the first MaxFindings, and puts one finding with a count in place of the rest of each rule's. So an
// error that comes late still fails a check.
func capped(findings []check.Finding) []check.Finding {
	if len(findings) <= MaxFindings {
		return findings
	}
	var rest []check.Finding
	for _, f := range findings[MaxFindings:] {
		i := slices.IndexFunc(rest, func(r check.Finding) bool { return r.Rule == f.Rule && r.Severity == f.Severity })
		if i < 0 {
			i = len(rest)
			rest = append(rest, check.Finding{Rule: f.Rule, Severity: f.Severity, Message: fmt.Sprintf(
				"There are more findings of this kind. Only a document's first %d are listed: fix those, or split it.", MaxFindings)})
		}
		rest[i].Count += max(f.Count, 1)
	}
	return slices.Concat(findings[:MaxFindings], rest)
}
