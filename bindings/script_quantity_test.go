package bindings

import (
	"regexp"
	"testing"

	"github.com/simsh/simsh/internal/quantity"
)

func TestEveryDeclaredUnitParses(t *testing.T) {
	withUnit, found := regexp.MustCompile(`^(\S+): .*?, in (.*?)(?:, default .*|, repeated)?$`), map[string]string{}
	for _, line := range newBench(t).registry.Listing() {
		if match := withUnit.FindStringSubmatch(line); match != nil {
			found[match[1]] = match[2]
			if _, err := quantity.New(match[2], 1); err != nil {
				t.Errorf("the unit of %s is %q: %v", match[1], match[2], err)
			}
		}
	}
	for name, want := range map[string]string{"Body.mass": "kg", "World:run(1)": "s", "sim.world(1).gravity": "m/s²"} {
		if found[name] != want {
			t.Errorf("%s has the unit %q, want %q", name, found[name], want)
		}
	}
}
