package publish

import (
	"context"
	"io"
	"iter"
	"slices"

	"tidegate/shared/report"
	"tidegate/shared/store/blob"
)

// export is the downloads of one report as they are written: the files that list every document.
type export struct {
	summary report.Summary
	links   report.Links
	// files holds the downloads by the owner whose documents they list, and under "" those that list them all.
	files map[string][]*download
}

type download struct {
	path    string
	file    *spool
	encoder report.Encoder
}

type beginning func(io.Writer, report.Summary, report.Links) (report.Encoder, error)

// writeDownloads writes the JSON and the CSV of some documents into a folder. The latest report also has a CSV for
// each owner.
func writeDownloads(ctx context.Context, out blob.Store, folder string, s report.Summary, links report.Links, documents iter.Seq2[report.Document, error]) error {
	x := export{s, links, map[string][]*download{}}
	defer x.discard()
	if err := x.beginAll(); err != nil {
		return err
	}
	for d, err := range documents {
		if err != nil {
			return err
		}
		if err := x.encode(d); err != nil {
			return err
		}
	}
	for _, owner := range append([]report.Owner{{}}, s.Owners...) {
		for _, d := range x.files[owner.Name] {
			if err := d.encoder.Close(); err != nil {
				return err
			}
			if err := d.file.put(ctx, out, folder+d.path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (x export) beginAll() error {
	if err := x.begin("", report.CSVFile, report.NewCSV, x.summary); err != nil {
		return err
	}
	if x.summary.Scan == "" {
		for _, owner := range x.summary.Owners {
			if err := x.begin(owner.Name, owner.CSV, report.NewCSV, x.summary.Of(owner)); err != nil {
				return err
			}
		}
	}
	return x.begin("", report.JSONFile, report.NewJSON, x.summary) // last, since a purge that is repeated starts from it
}

func (x export) begin(owner, path string, begin beginning, s report.Summary) error {
	file, err := newSpool()
	if err != nil {
		return err
	}
	d := &download{path: path, file: file}
	x.files[owner] = append(x.files[owner], d)
	d.encoder, err = begin(file, s, x.links)
	return err
}

func (x export) encode(d report.Document) error {
	files := x.files[""]
	if d.Owner != "" {
		files = slices.Concat(files, x.files[d.Owner])
	}
	for _, file := range files {
		if err := file.encoder.Encode(d); err != nil {
			return err
		}
	}
	return nil
}

func (x export) discard() {
	for _, files := range x.files {
		for _, d := range files {
			d.file.discard()
		}
	}
}
