package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"tidegate/shared/check"
	"tidegate/shared/report/diagnostic"
)

const longestLine = 4000

// console is the terminal. Everything that is printed passes through it, so that no file's name or vendor's message
// can move the cursor or forge a line.
type console struct{ stdout, stderr io.Writer }

func (c *console) say(format string, args ...any) {
	fmt.Fprintln(c.stdout, diagnostic.Inert(check.Line(fmt.Sprintf(format, args...), longestLine)))
}

func (c *console) warn(format string, args ...any) {
	fmt.Fprintln(c.stderr, diagnostic.Inert(check.Line(fmt.Sprintf(format, args...), longestLine)))
}

// warnLines prints a message of several lines, the later ones indented.
func (c *console) warnLines(message string) {
	for i, line := range strings.Split(message, "\n") {
		c.warn("%s%s", strings.Repeat("  ", min(i, 1)), line)
	}
}

// table prints rows in aligned columns.
func (c *console) table(rows [][]string) {
	w := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = check.Line(cell, longestLine)
		}
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	w.Flush()
}

// output is the flag of the commands that print data.
type output struct {
	JSON bool `name:"json" help:"Print JSON."`
}

// show prints data, which must encode as an object, as JSON if that was asked for, and otherwise calls text.
// Either way it says so if the data is the sandbox's.
func show[T any](c *console, o output, simulated bool, data T, text func()) error {
	if !o.JSON {
		if simulated {
			c.say("%s", simulatedLabel)
		}
		text()
		return nil
	}
	encoded, err := json.MarshalIndent(data, "", "  ")
	object := string(diagnostic.InertJSON(encoded))
	if simulated {
		object = strings.Replace(object, "{", "{\n  \"simulated\": true,", 1)
	}
	if err == nil {
		_, err = fmt.Fprintln(c.stdout, object)
	}
	return err
}

const simulatedLabel = "SIMULATED: these results come from the sandbox, not from a vendor."

// rough spells a duration as a person would.
func rough(d time.Duration) string {
	switch {
	case d < 90*time.Second:
		return fmt.Sprintf("%.0f s", max(d.Seconds(), 0))
	case d < 90*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.0f h", d.Hours())
	}
	return fmt.Sprintf("%.0f days", d.Hours()/24)
}

func moment(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }
