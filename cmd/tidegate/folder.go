package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tidegate/shared/app/lint"
	"tidegate/shared/config/setting"
	"tidegate/shared/extract"
	"tidegate/shared/report"
	"tidegate/shared/report/diagnostic"
	"tidegate/shared/store/blob"
	"tidegate/shared/store/blob/dir"
)

// folder is a folder of documents, and the state folder that knows it. Both paths are resolved.
type folder struct {
	path, state string
	// only, if set, is the key of the one file that was asked for. That file has a history of its own, so that the
	// folder's other documents do not seem to have gone.
	only string
	// scope, if set, keeps a walk out of the folders in which nothing is wanted.
	scope *setting.Documents
}

// findFolder returns the folder at a path, or that of the file at it. A file in the folder of the latest run keeps the
// key that it has there, so the same patterns match it.
func findFolder(path, latest, state string) folder {
	f := folder{path: resolve(path), state: resolve(state)}
	if !isFile(f.path) {
		return f
	}
	key, err := filepath.Rel(latest, f.path)
	if err != nil || key == "." || !filepath.IsLocal(key) {
		latest, key = filepath.Dir(f.path), filepath.Base(f.path)
	}
	f.path, f.only = latest, filepath.ToSlash(key)
	return f
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// name leads from the state folder to the documents, so it stays the same when the two are moved together.
func (f folder) name() string {
	whole := filepath.Join(f.path, f.only)
	relative, err := filepath.Rel(f.state, whole)
	if err != nil { // on another drive
		return whole
	}
	return filepath.ToSlash(relative)
}

// key returns the key of the file at a path. A path that is outside the folder is returned as it is.
func (f folder) key(path string) string {
	key, err := filepath.Rel(f.path, resolve(path))
	if err != nil || !filepath.IsLocal(key) {
		return path
	}
	return filepath.ToSlash(key)
}

// source identifies the folder in the ledger.
func (f folder) source() string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(f.name()))) }

// recall returns the path of the folder that a state folder knows by a name, or "" for none.
func recall(name, state string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(resolve(state), name)
}

// documents returns the folder's files, but for hidden folders, the state folder and Tidegate's reports.
func (f folder) documents() blob.Source {
	documents := dir.New(f.path)
	documents.Skip = func(key string) bool {
		if f.only != "" {
			onTheWay := strings.HasSuffix(key, "/") && strings.HasPrefix(f.only, key)
			return key != f.only && !onTheWay
		}
		if strings.HasSuffix(key, "/") {
			return extract.Ignored(key+"a") || f.inState(key) || f.scope != nil && f.scope.WantsNoneIn(key)
		}
		return f.inReport(key)
	}
	return documents
}

// inState reports whether a folder is the state folder or, where that is the documents' folder itself, a half of it.
func (f folder) inState(key string) bool {
	return filepath.Join(f.path, key) == f.state || f.path == f.state && (key == liveHalf+"/" || key == sandboxHalf+"/")
}

// inReport reports whether a file belongs to a report, whichever run wrote it. A user's own report.html has no search
// file beside it.
func (f folder) inReport(key string) bool {
	parent, name := path.Split(key)
	if slices.Contains([]string{report.HTMLFile, report.CSVFile, report.JSONFile, diagnostic.SARIFFile}, name) {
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
	if _, err := os.Stat(f.path); err != nil {
		return err
	}
	if f.only != "" {
		return f.excluded(exclude)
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

// excluded refuses a single file that an exclusion covers, from whichever folder on the way to it that was written.
func (f folder) excluded(exclude []setting.Pattern) error {
	file := lint.Relative(filepath.Join(f.path, f.only))
	for rest := file; rest != ""; _, rest, _ = strings.Cut(rest, "/") {
		for _, p := range exclude {
			if p.Match(rest) || p.Match(f.only) {
				return fmt.Errorf("%s is not checked, because documents.exclude has %q", file, p)
			}
		}
	}
	return nil
}

// writable makes the report's folder, and finds out whether a report can be written there.
func writable(out string) error {
	for _, folder := range []string{out, filepath.Join(out, report.PagesFolder)} {
		err := os.MkdirAll(folder, 0o777)
		var probe *os.File
		if err == nil {
			probe, err = os.CreateTemp(folder, ".probe-")
		}
		if err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			return fmt.Errorf("the report cannot be written in %s (%w); choose another folder with --out", folder, cause.Err)
		}
	}
	for _, name := range []string{report.HTMLFile, report.CSVFile, report.JSONFile} {
		if info, err := os.Stat(filepath.Join(out, name)); err == nil && info.IsDir() {
			return fmt.Errorf("the report cannot be written in %s, where %s is a folder; choose another with --out", out, name)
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
