package bindings

import (
	"testing"

	"github.com/simsh/simsh/internal/testsize"
)

// The far slices are zero everywhere, and are searched at every scale, so this is too long for testdata/calculus.lua.
func TestIntegralsNestOverInfiniteRanges(t *testing.T) {
	testsize.SkipUnlessFull(t)
	t.Parallel()
	runChunk(t, "nested.lua", []string{
		`local function slice(x) return data.integrate(function(y) return math.exp(-x * x - y * y) end, 0, math.huge) end`,
		`require("expect").near(data.integrate(slice, 0, math.huge), math.pi / 4, 1e-12)`,
	})
}
