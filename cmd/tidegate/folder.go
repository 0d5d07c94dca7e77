package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tidegate/shared/config/setting"
	"tidegate/shared/extract"
	"tidegate/shared/report"
	"tidegate/shared/store/blob"
	"tidegate/shared/store/blob/dir"
)

// lastFolder is the object in which a state folder remembers the folder of its latest run.
const lastFolder = "last-folder.txt"

// folder is a folder of documents, and the state folder that knows it. Both paths are resolved.
type folder struct{ path, state string }

// name leads from the state folder to the documents, so it stays the same when the two are moved together.
func (f folder) name() string {
	relative, err := filepath.Rel(f.state, f.path)
	if err != nil { // on another drive
		return f.path
	}
	return filepath.ToSlash(relative)
}

// source identifies the folder in the ledger.
func (f folder) source() string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(f.name()))) }

func (f folder) remember(ctx context.Context, data blob.Store) error {
	return blob.Write(ctx, data, lastFolder, []byte(f.name()))
}

// recall returns the path that was last remembered, or "" if there is none.
func recall(ctx context.Context, data blob.Source, state string) string {
	name, err := blob.Read(ctx, data, lastFolder)
	if err != nil || filepath.IsAbs(string(name)) {
		return string(name)
	}
	return filepath.Join(resolve(state), string(name))
}

// documents returns the folder's files, but for hidden folders, the state folder and Tidegate's reports.
func (f folder) documents() blob.Source {
	documents := dir.New(f.path)
	documents.Skip = func(key string) bool {
		if strings.HasSuffix(key, "/") {
			return extract.Ignored(key+"a") || filepath.Join(f.path, key) == f.state
		}
		return f.inReport(key)
	}
	return documents
}

// inReport reports whether a file belongs to a report, whichever run wrote it. A user's own report.html has no search
// file beside it.
func (f folder) inReport(key string) bool {
	parent, name := path.Split(key)
	if slices.Contains([]string{report.HTMLFile, report.CSVFile, report.JSONFile}, name) {
		_, err := os.Stat(filepath.Join(f.path, parent, report.SearchFile))
		return err == nil
	}
	page := path.Join(path.Base(parent), name)
	return page == report.SearchFile || report.IsPage(page)
}

// usable refuses a folder that is missing, and an exclusion that was written from above the folder: it would match
// nothing, and let private documents through.
func (f folder) usable(exclude []setting.Pattern) error {
	if f.path == "" {
		return errors.New("give the folder of documents: this state folder has not had a run on one")
	}
	if info, err := os.Stat(f.path); err != nil {
		return err
	} else if !info.IsDir() {
		return fmt.Errorf("%s is a file; give the folder that it is in", f.path)
	}
	above := strings.Split(filepath.ToSlash(f.path), "/")
	for i, name := range above {
		if _, err := os.Stat(filepath.Join(f.path, name)); err == nil {
			continue
		}
		for _, p := range exclude {
			if meant, found := strings.CutPrefix(string(p), strings.Join(above[i:], "/")+"/"); found && !slices.Contains(exclude, setting.Pattern(meant)) {
				return fmt.Errorf("documents.exclude: %q matches nothing, because a key is the path below %s: write %q", p, f.path, meant)
			}
		}
	}
	return nil
}

// resolve returns the one name of a path, as far as it exists.
func resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}
