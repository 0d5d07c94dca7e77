package site

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tidegate/shared/report"
)

// List is a run of documents as assets/search.js loads them. Each row is an array, in which a text that many rows share
// is its place in a table.
type List struct {
	rows   bytes.Buffer
	texts  []string
	places map[string]int
}

// Add appends a document. Documents must come in the order of their keys.
func (l *List) Add(d report.Document) {
	e := report.NewEntry(d)
	rules, kinds := map[int]bool{}, map[string]bool{}
	for _, f := range d.Open() {
		rules[l.place(brief(f.Checker), brief(f.Rule), brief(f.Severity))] = true
		kinds[report.Kind(f)] = true
	}
	page := strings.TrimSuffix(strings.TrimPrefix(d.Page, report.PagesFolder), ".html")
	l.rows.Write(mustJSON([]any{
		listedKey(d.Key), page, l.place(string(d.Status)), l.place(unticked(e.Reason)), l.place(ownerName(d.Owner)),
		l.place(report.FileType(d.Key)), l.place(tags(d, e)...),
		append([]int{}, slices.Sorted(maps.Keys(rules))...), strings.Join(slices.Sorted(maps.Keys(kinds)), ""),
		e.Score, e.Rank(), e.Open, e.Errors, e.New, e.Fixed, e.Last,
	}))
	l.rows.WriteString(",\n")
}

// place returns where the table has some words, which are parted by tabs.
func (l *List) place(words ...string) int {
	text := strings.Join(words, "\t")
	if _, known := l.places[text]; !known {
		if l.places == nil {
			l.places = map[string]int{}
		}
		l.places[text] = len(l.texts)
		l.texts = append(l.texts, text)
	}
	return l.places[text]
}

// Size returns about how many bytes the file has so far.
func (l *List) Size() int { return l.rows.Len() }

// File returns the list as the file of the part that begins at a key.
func (l *List) File(from string) File {
	texts := mustJSON(append([]string{}, l.texts...))
	return code(report.ListFile(from), fmt.Appendf(nil, "tidegateList(%s, [\n%s]);\n", texts, l.rows.Bytes()))
}

// tags returns the values of the filters `status` and `show` that find a document, besides its own status.
func tags(d report.Document, e report.Entry) []string {
	var all []string
	tag := func(name string, applies bool) {
		if applies {
			all = append(all, name)
		}
	}
	tag("attention", e.Troubled)
	tag("result", assessed(d.Status))
	tag("open", e.Open > 0)
	tag("clean", e.Open == 0 && assessed(d.Status))
	tag("new", e.New > 0)
	tag("fixed", e.Fixed > 0)
	tag("changed", e.New+e.Fixed > 0)
	tag("ignored", e.Ignored > 0)
	tag("first", e.FirstCheck)
	tag("unread", len(d.UnreadPages) > 0)
	for _, m := range d.Months {
		tag(foundIn(m), m.Found > 0)
		tag(fixedIn(m), m.Fixed > 0)
	}
	return all
}

func foundIn(m report.Month) string { return "found-" + m.Month }

func fixedIn(m report.Month) string { return "fixed-" + m.Month }
