// Package testsize keeps `go test ./...` to a few minutes. SIMSH_TEST_FULL=true, which .ci/run sets, runs the rest.
package testsize

import (
	"os"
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

// Cases is how many generated cases to try: all in a full run, and else a fifth.
func Cases(all int) int {
	if Full() {
		return all
	}
	return (all + 4) / 5
}
