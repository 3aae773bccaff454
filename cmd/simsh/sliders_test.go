package main

import (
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

// Here the failed checks are the lesson, and the example's comment says so.
var failingOnPurpose = []string{"motor_cart/friction=0"}

// sliderPrelude prints the settings at the ends of each slider. With fewer digits, a max of 1/6 would round to above itself.
const sliderPrelude = `
local param = sim.param
function sim.param(name, default, options)
  if options and options.min and options.max then
    print(string.format("slider end: %s=%.17g", name, options.min))
    print(string.format("slider end: %s=%.17g", name, options.max))
    if stop_at_slider then os.exit(0) end
  end
  return param(name, default, options)
end

-- The steps are the same, but only the first and last pictures are drawn.
function animate_briefly(model, path, options)
  if options.duration < math.huge then options.fps, options.speed = 1, options.duration end
  return model:animate(path, options)
end`

var (
	sliderEnd        = regexp.MustCompile(`(?m)^slider end: (.+)$`)
	animateCall      = regexp.MustCompile(`([\w.]+):animate\(`)
	onlyFailedChecks = regexp.MustCompile(`^simsh: \d+ of \d+ checks failed.*\n$`)
)

func TestExamplesAtTheEndsOfTheirSliders(t *testing.T) {
	testsize.SkipUnlessFull(t)
	for _, example := range scripts.Examples() {
		t.Run(example.Name, func(t *testing.T) {
			t.Parallel()
			// A model's methods cannot be replaced, so the calls are.
			script := filepath.Join(t.TempDir(), example.Name+".lua")
			must(t, os.WriteFile(script, []byte(animateCall.ReplaceAllString(example.Source, "animate_briefly($1, ")), 0o644))

			// The runs at the first slider's ends reveal the others, which saves a whole run at the defaults.
			output, log, err := runWithSliders(t, script, "-e", "stop_at_slider = true")
			if err != nil {
				t.Fatalf("%v\n%s%s", err, output, log)
			}
			ends := withNewEnds(nil, output)
			for i := 0; i < len(ends); i++ {
				output, log, err := runWithSliders(t, script, "--set", ends[i])
				if slices.Contains(failingOnPurpose, example.Name+"/"+ends[i]) {
					if !onlyFailedChecks.MatchString(log) {
						t.Errorf("--set %s should fail checks, and nothing else:\n%s%s", ends[i], output, log)
					}
				} else if err != nil || log != "" {
					t.Errorf("--set %s should pass, with no warning (%v):\n%s%s", ends[i], err, output, log)
				}
				ends = withNewEnds(ends, output)
			}
		})
	}
}

func runWithSliders(t *testing.T, script string, flags ...string) (output, log string, err error) {
	var stdout, stderr strings.Builder
	// The timeout only keeps a hung example from outliving the test.
	command := exec.CommandContext(t.Context(), "simsh", slices.Concat(
		[]string{"-e", sliderPrelude, "--threads", "1", "--timeout", "5m", "--log-level", "warn"}, flags, []string{script})...)
	command.Dir = filepath.Dir(script)
	command.Stdout, command.Stderr = &stdout, &stderr
	err = command.Run()
	return stdout.String(), stderr.String(), err
}

func withNewEnds(ends []string, output string) []string {
	for _, match := range sliderEnd.FindAllStringSubmatch(output, -1) {
		if !slices.Contains(ends, match[1]) {
			ends = append(ends, match[1])
		}
	}
	return ends
}
