package picture

import (
	"slices"
	"testing"

	"github.com/simsh/simsh/plots"
)

func TestOneKeepsItsColorWhateverElseTheGridHolds(t *testing.T) {
	swatchOfOne := func(values ...float64) plots.Swatch {
		var r valueRange
		for _, value := range values {
			r.include(value)
		}
		swatches := r.swatches(0)
		i := slices.IndexFunc(swatches, func(s plots.Swatch) bool { return s.Value == 1 })
		if i < 0 {
			t.Fatalf("%v has no colour for 1", values)
		}
		return swatches[i]
	}
	life := swatchOfOne(0, 1)
	if life.Name != "" {
		t.Errorf("live cells have the key %q", life.Name)
	}
	for _, values := range [][]float64{{1}, {1, -1}, {-1}, {-1, 0, 1}, {0, 1, 8}} {
		if one := swatchOfOne(values...); one.Color != life.Color || one.Name == "" {
			t.Errorf("among %v, 1 is %+v", values, one)
		}
	}
}
