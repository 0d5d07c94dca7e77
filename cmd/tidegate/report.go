package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"tidegate/shared/report"
	"tidegate/shared/report/publish"
	"tidegate/shared/store/blob"
	"tidegate/shared/store/blob/dir"
)

type reportCommand struct {
	targetFlags
	Out string `placeholder:"DIR" default:"tidegate-report" help:"Where to put it (default: tidegate-report)."`
}

func (reportCommand) Help() string {
	return `For a state folder it writes the report of the latest run's folder again, under the present thresholds, at no cost.

    tidegate report --stack tidegate --out ./report`
}

func (c reportCommand) Run(ctx context.Context, out *console) error {
	in, err := c.openAnyway(ctx, "")
	if err != nil {
		return err
	}
	defer in.Close()
	switch {
	case in.stack != nil:
		err = download(ctx, in.Data, c.Out)
	case in.broken != nil:
		err = in.broken
	default:
		_, err = publish.Local{
			Ledger: in.Ledger, Data: in.Data, Out: dir.New(c.Out), Config: in.Config, Simulated: in.simulated,
			Files:     publish.Address(in.folder.path, resolve(c.Out)),
			Documents: in.Documents != nil, Websites: true,
		}.Write(ctx)
	}
	if err == nil {
		out.say("%s", filepath.Join(c.Out, report.HTMLFile))
	}
	return err
}

// download copies the latest report and its pages.
func download(ctx context.Context, data blob.Source, folder string) error {
	if _, err := data.Stat(ctx, publish.LatestFolder+report.HTMLFile); errors.Is(err, blob.ErrNotFound) {
		return errors.New("the stack has no report yet; the first is written within five minutes of deploying")
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for object, err := range data.List(ctx, publish.LatestFolder, "") {
		group.Go(func() error {
			if err != nil {
				return err
			}
			return copyObject(ctx, data, object.Key, root)
		})
	}
	return group.Wait()
}

func copyObject(ctx context.Context, data blob.Source, key string, root *os.Root) error {
	content, _, err := data.Open(ctx, key)
	if errors.Is(err, blob.ErrNotFound) { // a refresh has just removed the page
		return nil
	} else if err != nil {
		return err
	}
	defer content.Close()
	name := strings.TrimPrefix(key, publish.LatestFolder)
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := root.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
