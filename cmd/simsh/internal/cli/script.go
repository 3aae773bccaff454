package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/scripts"
)

// A script is Lua to run: a file, an example or a snippet.
type script struct {
	name   string // as errors give it
	source []byte
	folder string // where require and input paths look first; "" for none
}

// findScript looks for the file name, then name.lua, then an example, so that
// a student's edited copy of an example is the one that runs. commands are
// further things that name could be a misspelling of.
func findScript(name string, commands []string) (script, error) {
	isFolder := false
	for _, path := range []string{name, name + ".lua"} {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			isFolder = true
			continue
		}
		source, err := readScript(path)
		if err == nil {
			return script{name: path, source: source, folder: filepath.Dir(path)}, nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return script{}, fmt.Errorf("cannot read the script: %w", err)
		}
	}
	if example, found := scripts.Find(name); found {
		return script{name: example.Name + ".lua", source: []byte(example.Source)}, nil
	}
	if isFolder {
		return script{}, fmt.Errorf("%q is a folder; name a script in it", name)
	}
	kinds := "file or example"
	if len(commands) > 0 {
		kinds = "command, file or example"
	}
	known := append(append(scriptsBeside(name), commands...), exampleNames()...)
	return script{}, notFound(kinds, name, known)
}

// reread takes a file's present text. A pipe can be read only once, so its text stays.
func (s *script) reread() error {
	if info, err := os.Stat(s.name); err == nil && !info.Mode().IsRegular() {
		return nil
	}
	source, err := readScript(s.name)
	if err != nil {
		return fmt.Errorf("cannot read the script: %w", err)
	}
	s.source = source
	return nil
}

func readScript(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return lua.ReadScript(file)
}

// scriptsBeside lists the Lua files in the folder that path points into.
func scriptsBeside(path string) []string {
	folder, _ := filepath.Split(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	var paths []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".lua" {
			paths = append(paths, folder+entry.Name())
		}
	}
	return paths
}

func notFound(kind, name string, known []string) error {
	bare := func(name string) string { return strings.TrimSuffix(name, ".lua") }
	var stems []string
	for _, other := range known {
		stems = append(stems, bare(other))
	}
	if stem, found := declare.Nearest(bare(name), stems); found {
		return fmt.Errorf("there is no %s %q; did you mean %q?", kind, name, known[slices.Index(stems, stem)])
	}
	return fmt.Errorf(`there is no %s %q; "simsh examples" lists the examples`, kind, name)
}
