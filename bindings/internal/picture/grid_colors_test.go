package picture

import (
	"math"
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

func TestAnOpenEndOfAColorMapSpansAllThePictures(t *testing.T) {
	open := math.NaN()
	for _, c := range []struct{ given, want plots.Limits }{
		{plots.Limits{Min: 3, Max: open}, plots.Limits{Min: 3, Max: 8}},
		{plots.Limits{Min: open, Max: 5}, plots.Limits{Min: 2, Max: 5}},
		{plots.Limits{Min: open, Max: open}, plots.Limits{Min: 2, Max: 8}},
		{plots.Limits{Min: 8, Max: open}, plots.Limits{Min: 8, Max: 16}},
		{plots.Limits{Min: open, Max: 0}, plots.Limits{Min: -1, Max: 0}},
		{plots.Limits{Min: 9, Max: 1}, plots.Limits{Min: 9, Max: 1}},
	} {
		if got := (valueRange{low: 2, high: 8}).scale(plots.Palette{Limits: c.given}).Limits; got != c.want {
			t.Errorf("%v became %v, want %v", c.given, got, c.want)
		}
	}
}
