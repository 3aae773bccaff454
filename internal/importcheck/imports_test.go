// Package importcheck has only tests. They enforce which folders of the module may import which.
package importcheck

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	module = "github.com/simsh/simsh/"
	root   = "../.."
)

// mayImport says what each top-level folder may import besides itself, of this module and of the reserved libraries.
var mayImport = map[string][]string{
	"cmd":      {"internal", "bindings", "scripts", "lua", "engine", "plots", gopherLua},
	"bindings": {"internal", "lua", "engine", "plots", gopherLua},
	"lua":      {"internal", gopherLua},
	"engine":   {"internal"},
	"plots":    {"internal", gonumPlot},
	"internal": {},
	"scripts":  {},
}

const (
	gopherLua = "github.com/yuin/gopher-lua"
	gonumPlot = "gonum.org/v1/plot"
)

func TestImportsPointOneWay(t *testing.T) {
	for _, file := range sourceFiles(t) {
		top, _, _ := strings.Cut(file.folder, "/")
		if _, known := mayImport[top]; !known {
			t.Errorf("%s is outside the layout; see docs/architecture.md", file.path)
		}
		for _, imported := range file.imports {
			// The examples are tested by running them.
			if forbidden(top, imported) && (top != "scripts" || !file.isTest) {
				t.Errorf("%s imports %s, which nothing in %s/ may; see docs/architecture.md", file.path, imported, top)
			}
		}
	}
}

func forbidden(top, imported string) bool {
	imported, isOurs := strings.CutPrefix(imported, module)
	if !isOurs && !within(imported, gopherLua) && !within(imported, gonumPlot) {
		return imported == "C"
	}
	return !within(imported, top) && !slices.ContainsFunc(mayImport[top], func(allowed string) bool { return within(imported, allowed) })
}

func TestForbidden(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"engine", module + "engine/vec"}:  false,
		{"engine", "gonum.org/v1/gonum"}:   false,
		{"bindings", module + "plots/web"}: false,
		{"engine", module + "plots"}:       true,
		{"engine", gopherLua + "/ast"}:     true,
		{"engine", "C"}:                    true,
		{"lua", module + "engine/vec"}:     true,
		{"bindings", gonumPlot + "/vg"}:    true,
		{"bindings", module + "cmd/simsh"}: true,
		{"plots", module + "lua/declare"}:  true,
	} {
		if forbidden(pair[0], pair[1]) != want {
			t.Errorf("%s importing %s: forbidden should be %v", pair[0], pair[1], want)
		}
	}
}

func within(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }

type sourceFile struct {
	path, folder string
	isTest       bool
	imports      []string
}

// sourceFiles reads the Go files for every system. Reading them also tells go test when its cached result is stale.
func sourceFiles(t *testing.T) (files []sourceFile) {
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case path.Ext(name) != ".go":
			return nil
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), path.Join(root, name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		file := sourceFile{path: name, folder: path.Dir(name), isTest: strings.HasSuffix(name, "_test.go")}
		for _, spec := range parsed.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			file.imports = append(file.imports, imported)
		}
		files = append(files, file)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(files) == 0 {
		t.Fatal("found no Go files")
	}
	return files
}
