// Package scripts holds the example scenarios, built into the program.
//
// An example is the file <topic>/<name>.lua. Its name is unique across topics,
// and its first comment line is its summary.
package scripts

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

//go:embed */*.lua
var files embed.FS

// The workloads in this folder measure speed and teach nothing.
const benchmarks = "bench"

// Topics are those of the examples, in the order of a course.
var Topics = []string{"basics", "mechanics", "collisions", "orbits", "rigid", "equations", "methods", "lab", "chance", "pde", "grids", "agents", "games"}

// Example is one bundled scenario.
type Example struct {
	Topic, Name string
	Summary     string
	Source      string
}

// Examples returns every example, sorted by topic and then by name.
func Examples() []Example {
	// Neither a fixed pattern nor an embedded file can fail.
	paths, _ := fs.Glob(files, "*/*.lua")
	var examples []Example
	for _, file := range paths {
		topic := path.Dir(file)
		if topic == benchmarks {
			continue
		}
		source, _ := files.ReadFile(file)
		examples = append(examples, Example{
			Topic:   topic,
			Name:    strings.TrimSuffix(path.Base(file), ".lua"),
			Summary: Summary(string(source)),
			Source:  string(source),
		})
	}
	return examples
}

// Find returns the example called name or topic/name.
func Find(name string) (Example, bool) {
	for _, example := range Examples() {
		if name == example.Name || name == example.Topic+"/"+example.Name {
			return example, true
		}
	}
	return Example{}, false
}

// Summary is a script's first line of comment.
func Summary(source string) string {
	for line := range strings.Lines(source) {
		if comment, ok := strings.CutPrefix(line, "--"); ok {
			return strings.TrimSpace(comment)
		}
	}
	return ""
}
