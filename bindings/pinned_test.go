package bindings

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/simsh/simsh/internal/testsize"
)

var pin = flag.Bool("pin", false, "record the hashes of the pinned scenes; say in the commit why they changed")

const pinnedHashes = "testdata/pinned_hashes.txt"

// TestPinnedScenes shows that a change has left results as they were, to the last bit. It does not show that they are right.
// Each scene runs straight through on one thread, and through a checkpoint on three.
func TestPinnedScenes(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the hashes are of x86-64; elsewhere Go fuses products with sums")
	}
	if !*pin {
		testsize.SkipUnlessFull(t)
	}
	output := func(threads int, expression string) string {
		b := newBench(t)
		b.options.Threads = threads
		b.mustRun(`local pinned = require("lib.pinned") io.write(` + expression + `)`)
		return b.stdout.String()
	}
	var listing strings.Builder
	for name := range strings.SplitSeq(output(1, `table.concat(pinned.names, "\n")`), "\n") {
		state := output(1, fmt.Sprintf("pinned.run(%q)", name))
		if output(3, fmt.Sprintf("pinned.run(%q, true)", name)) != state {
			t.Errorf("%s ends differently on three threads and through a checkpoint", name)
		}
		hash := sha256.Sum256([]byte(state))
		fmt.Fprintf(&listing, "%x %s\n", hash[:8], name)
	}
	if *pin {
		if err := os.WriteFile(pinnedHashes, []byte(listing.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	pinned, err := os.ReadFile(pinnedHashes)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(listing.String()) {
		if !strings.Contains(string(pinned), line) {
			t.Errorf("the result has changed: %s", line)
		}
	}
}
