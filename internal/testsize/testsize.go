// Package testsize decides how much of the long tests to run. Plain `go test ./...` takes a few minutes, and less is run
// under the race detector, which is some ten times slower. SIMSH_TEST_FULL=true runs everything.
package testsize

import (
	"os"
	"runtime/debug"
	"slices"
	"testing"
)

// Full reports whether the long tests are wanted.
func Full() bool { return os.Getenv("SIMSH_TEST_FULL") == "true" }

// SkipUnlessFull marks a long test.
func SkipUnlessFull(t *testing.T) {
	t.Helper()
	if !Full() {
		t.Skip("this test is long; set SIMSH_TEST_FULL=true")
	}
}

// SkipUnderRaceDetector marks a test that the detector would make long, and in which it has nothing new to find.
func SkipUnderRaceDetector(t *testing.T) {
	t.Helper()
	build, ok := debug.ReadBuildInfo()
	if ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		SkipUnlessFull(t)
	}
}

// Cases is how many generated cases to try: all in a full run, and else a fifth.
func Cases(all int) int {
	if Full() {
		return all
	}
	return (all + 4) / 5
}
