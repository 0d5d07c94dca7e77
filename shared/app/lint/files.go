package lint

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tidegate/shared/config/setting"
	"tidegate/shared/extract"
	"tidegate/shared/store/blob"
)

// file is one that a path names, or one in a folder that a path names.
type file struct {
	// Object's Key is the file's path as it was given.
	blob.Object
	// aliases are the other names by which the configuration may know it: its path from the working directory, and
	// its path below the folder that was given, which is its key under `run`.
	aliases []string
	named   bool
	// unlisted is set if it is a folder or a file that could not be looked at.
	unlisted *blob.Unlisted
}

// wanted reports whether one of the file's names is included, and none is excluded.
func (f file) wanted(c setting.Documents) bool {
	includes, excludes := setting.Documents{Include: c.Include}, setting.Documents{Include: c.Exclude}
	return slices.ContainsFunc(f.aliases, includes.Wants) && !slices.ContainsFunc(f.aliases, excludes.Wants)
}

// mayHoldWanted is wanted for a folder.
func (f file) mayHoldWanted(c setting.Documents) bool {
	includes, excludes := setting.Documents{Include: c.Include}, setting.Documents{Include: []setting.Pattern{"**"}, Exclude: c.Exclude}
	reached := func(alias string) bool { return !includes.WantsNoneIn(alias) }
	return slices.ContainsFunc(f.aliases, reached) && !slices.ContainsFunc(f.aliases, excludes.WantsNoneIn)
}

// list returns the files at the paths, each once and in the order given, and those of the paths that are folders.
func (l Lint) list(ctx context.Context) (files []file, folders []string, _ error) {
	seen := map[string]bool{}
	add := func(f file) {
		if !seen[f.aliases[0]] {
			seen[f.aliases[0]] = true
			files = append(files, f)
		}
	}
	for _, given := range l.Paths {
		info, err := os.Stat(given)
		if err != nil {
			return nil, nil, err
		}
		key, relative := filepath.ToSlash(given), Relative(given)
		if info.Mode().IsRegular() {
			add(file{blob.Object{Key: key, Size: info.Size()}, []string{relative}, true, nil})
			continue
		}
		if !info.IsDir() {
			return nil, nil, fmt.Errorf("%s is neither a file nor a folder", given)
		}
		folders = append(folders, given)
		for object, err := range l.Folder(given).List(ctx, "", "") {
			var unlisted *blob.Unlisted
			if errors.As(err, &unlisted) {
				object.Key = unlisted.Key
			} else if err != nil {
				return nil, nil, err
			}
			below := object.Key
			object.Key = join(key, below)
			f := file{Object: object, aliases: []string{join(relative, below), below}, unlisted: unlisted}
			if strings.HasSuffix(below, "/") && f.mayHoldWanted(l.Config.Documents) || !extract.Ignored(below) && f.wanted(l.Config.Documents) {
				add(f)
			}
		}
	}
	return files, folders, nil
}

// join keeps a folder as it was written, but for ".".
func join(folder, below string) string {
	if folder == "." {
		return below
	}
	return strings.TrimRight(folder, "/") + "/" + below
}

// Relative returns a path from the working directory, with forward slashes. One on another drive stays absolute.
func Relative(path string) string {
	if filepath.IsAbs(path) {
		here, _ := os.Getwd() // without it, Rel fails
		if relative, err := filepath.Rel(here, path); err == nil {
			path = relative
		}
	}
	return filepath.ToSlash(filepath.Clean(path))
}
