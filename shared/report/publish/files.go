package publish

import (
	"bytes"
	"context"

	"tidegate/shared/report"
	"tidegate/shared/store/blob"
)

// write puts an edition's files into a folder of out. The first page goes last, since it links to the others.
// each, if given, sees every document.
func (f *refresh) write(ctx context.Context, e edition, folder string, links report.Links, each func(report.Document)) error {
	type list struct {
		name    string
		begin   func(*spool) (report.Encoder, error)
		file    *spool
		encoder report.Encoder
	}
	lists := []*list{
		{name: report.JSONFile, begin: func(w *spool) (report.Encoder, error) { return report.NewJSON(w, e.summary, links) }},
		{name: report.CSVFile, begin: func(w *spool) (report.Encoder, error) { return report.NewCSV(w, e.summary, links) }},
	}
	if folder == f.folder {
		lists = append(lists, &list{name: report.SearchFile, begin: func(w *spool) (report.Encoder, error) { return report.NewSearch(w), nil }})
	}
	for _, l := range lists {
		var err error
		if l.file, err = newSpool(); err != nil {
			return err
		}
		defer l.file.discard()
		if l.encoder, err = l.begin(l.file); err != nil {
			return err
		}
	}

	for r, err := range rows(e.index) {
		if err != nil {
			return err
		}
		d := r.document(f.rules(), f.baseline)
		for _, l := range lists {
			if err := l.encoder.Encode(d); err != nil {
				return err
			}
		}
		if each != nil {
			each(d)
		}
	}

	for _, l := range lists {
		if err := l.encoder.Close(); err != nil {
			return err
		}
		if err := l.file.put(ctx, f.out, folder+l.name); err != nil {
			return err
		}
	}
	var page bytes.Buffer
	if err := report.WriteHTML(&page, e.summary, links); err != nil {
		return err
	}
	return blob.Write(ctx, f.out, folder+report.HTMLFile, page.Bytes())
}
