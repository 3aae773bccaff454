package main

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simsh/simsh/internal/testsize"
	"github.com/simsh/simsh/scripts"
)

func TestExamples(t *testing.T) {
	examples := scripts.Examples()
	if len(examples) == 0 {
		t.Fatal("no example is embedded")
	}
	passedCheck := regexp.MustCompile(`(?m)^pass  `)
	for _, example := range examples {
		t.Run(example.Topic+"/"+example.Name, func(t *testing.T) {
			if example.Topic != "basics" {
				testsize.SkipUnderRaceDetector(t)
			}
			t.Parallel()
			run := runExample(t, example.Name, "--log-level", "debug")
			if !passedCheck.MatchString(run.output) {
				t.Errorf("no sim.check passed:\n%s", run.output)
			}
			if strings.Contains(run.log, "a rule was interpreted") != slices.Contains(withInterpretedRules, example.Name) {
				t.Errorf("only the listed examples should have rules that are interpreted:\n%s", run.log)
			}
			if !testsize.Full() && example.Topic != "basics" {
				return // interpreted, some take minutes
			}
			interpreted := runExample(t, example.Name, "--no-compile")
			if run.output != interpreted.output || !maps.Equal(run.files, interpreted.files) {
				t.Errorf("--no-compile changes the files, or the output from\n%s\nto\n%s", run.output, interpreted.output)
			}
		})
	}
}

// One has a matrix in its rule, and the others have side effects.
var withInterpretedRules = []string{"normal_modes", "rainbow_growth", "schelling"}

type exampleRun struct {
	output, log string
	files       map[string]string
}

func runExample(t *testing.T, name string, flags ...string) exampleRun {
	var output, log strings.Builder
	home := t.TempDir()
	command := exec.CommandContext(t.Context(), "simsh", append([]string{"run", name, "--out", "out"}, flags...)...)
	command.Dir = home
	command.Stdout = &output
	command.Stderr = &log
	command.Env = append(command.Environ(), "HOME="+home, "TMPDIR="+home)
	if err := command.Run(); err != nil {
		t.Fatalf("%v\n%s%s", err, &output, &log)
	}
	run := exampleRun{output.String(), log.String(), map[string]string{}}
	must(t, fs.WalkDir(os.DirFS(home), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if !strings.HasPrefix(path, "out/") {
			t.Errorf("%s was left outside --out", path)
		}
		content, err := os.ReadFile(filepath.Join(home, path))
		run.files[path] = string(content)
		return err
	}))
	return run
}
