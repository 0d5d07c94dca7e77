package main

import (
	"errors"
	"os"

	"golang.org/x/term"

	"tidegate/shared/report"
	"tidegate/shared/report/diagnostic"
)

// The values of --format, but for text.
const (
	formatJSON   = "json"
	formatSARIF  = "sarif"
	formatGitHub = "github"
)

// newPrinter returns the writer of findings on standard output. compared says whether there is a baseline.
func newPrinter(out *console, format string, paths diagnostic.Paths, compared bool) report.Encoder {
	switch format {
	case formatJSON:
		return diagnostic.NewJSON(out.stdout)
	case formatSARIF:
		return diagnostic.NewSARIF(out.stdout, paths, version(), compared)
	case formatGitHub:
		return diagnostic.NewGitHub(out.stdout, stepSummary(os.Getenv("GITHUB_STEP_SUMMARY")), paths)
	}
	return diagnostic.NewText(out.stdout, paths, out.colourful())
}

// colourful reports whether standard output is a terminal whose user wants colour.
func (c *console) colourful() bool {
	file, ok := c.stdout.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// stepSummary is the path of the file that GitHub Actions shows on a job's page. It is empty anywhere else.
type stepSummary string

// Write appends to the file, if there is one.
func (s stepSummary) Write(markdown []byte) (int, error) {
	if s == "" {
		return len(markdown), nil
	}
	file, err := os.OpenFile(string(s), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return 0, err
	}
	n, err := file.Write(markdown)
	return n, errors.Join(err, file.Close())
}
