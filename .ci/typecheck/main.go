// Typecheck checks a program and all that it imports for another platform: go run .ci/typecheck/main.go GOOS GOARCH PACKAGE
//
// It finds what a build would find, short of linking, in a fraction of the time, since it generates no code.
package main

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

// listed is a package as `go list` describes it.
type listed struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
}

var checked = map[string]*types.Package{"unsafe": types.Unsafe}

// Import implements types.Importer. `go list` puts a package after all that it imports.
func (p listed) Import(path string) (*types.Package, error) {
	if vendored := p.ImportMap[path]; vendored != "" {
		path = vendored
	}
	return checked[path], nil
}

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: typecheck GOOS GOARCH PACKAGE")
	}
	list := exec.Command("go", "list", "-deps", "-json=ImportPath,Dir,GoFiles,ImportMap", os.Args[3])
	list.Env = append(os.Environ(), "GOOS="+os.Args[1], "GOARCH="+os.Args[2], "CGO_ENABLED=0")
	list.Stderr = os.Stderr
	out, err := list.Output()
	must(err)

	positions := token.NewFileSet()
	for packages := json.NewDecoder(bytes.NewReader(out)); packages.More(); {
		var p listed
		must(packages.Decode(&p))
		if p.ImportPath == "unsafe" {
			continue
		}
		files := make([]*ast.File, len(p.GoFiles))
		for i, name := range p.GoFiles {
			files[i], err = parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
			must(err)
		}
		config := types.Config{Importer: p, Sizes: types.SizesFor("gc", os.Args[2])}
		checked[p.ImportPath], err = config.Check(p.ImportPath, positions, files, nil)
		must(err)
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
