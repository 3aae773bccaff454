package picture

import (
	"math"
	"testing"

	"github.com/simsh/simsh/plots"
)

func TestOneEndOfAnAxisCanBeFixed(t *testing.T) {
	axes := plots.Options{XLim: plots.Limits{Min: -5, Max: math.NaN()}, YLim: plots.Limits{Min: math.NaN(), Max: 9}}
	if got, want := withOwnLimits([4]float64{1, 2, 3, 4}, axes), [4]float64{-5, 2, 3, 9}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnAxisIsReversedOnlyByTwoEnds(t *testing.T) {
	axes := plots.Options{XLim: plots.Limits{Min: 5, Max: -5}, YLim: plots.Limits{Min: 9, Max: math.NaN()}}
	if got, want := withOwnLimits([4]float64{1, 2, 3, 4}, axes), [4]float64{5, -5, 3, 4}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
