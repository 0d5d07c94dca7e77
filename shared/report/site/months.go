package site

import (
	"path"
	"slices"
	"strings"

	"tidegate/shared/config"
	"tidegate/shared/report"
)

// months is what the template of the page of months sees.
type months struct {
	report.Summary
	Title, Style string
	Tables       []monthTable
}

// monthTable is the months of all the documents or of one owner's, the latest first.
type monthTable struct {
	Name, Anchor                  string
	Open, Documents, Found, Fixed int
	Rows                          []monthRow
}

type monthRow struct {
	Name         string
	Found, Fixed count
	// The widths are in percent of the table's highest count.
	FoundWidth, FixedWidth float64
}

func newMonths(s report.Summary) months {
	tables := []monthTable{newMonthTable("All documents", "all", "", s.Standing)}
	for _, o := range s.Owners {
		tables = append(tables, newMonthTable(o.Name, anchor(o), o.Name, o.Standing))
	}
	if s.Unowned.Documents.Total() > 0 {
		tables = append(tables, newMonthTable(config.NoOwner, "no-owner", config.NoOwner, s.Unowned))
	}
	return months{s, "Found and fixed, by month", path.Base(report.StyleFile), tables}
}

func anchor(o report.Owner) string { return strings.TrimSuffix(path.Base(o.Page), ".html") }

func newMonthTable(name, anchor, owner string, s report.Standing) monthTable {
	table := monthTable{Name: name, Anchor: anchor, Open: s.Findings.Open, Documents: s.Documents.Total()}
	highest := 0
	for _, m := range s.Months {
		table.Found, table.Fixed, highest = table.Found+m.Found, table.Fixed+m.Fixed, max(highest, m.Found, m.Fixed)
	}
	list := func(tag string) string { return listAddress("../"+report.HTMLFile, "owner", owner, "show", tag) }
	for _, m := range slices.Backward(s.Months) {
		table.Rows = append(table.Rows, monthRow{
			m.Name(), count{m.Found, list(foundIn(m))}, count{m.Fixed, list(fixedIn(m))}, percent(m.Found, highest), percent(m.Fixed, highest),
		})
	}
	return table
}
