package geom

import (
	"slices"
	"testing"
)

func TestConvexHullKeepsOnlyCorners(t *testing.T) {
	got := ConvexHull([]Point{{1, 1}, {0, 1}, {2, 1}, {1, 0}, {1, 2}, {1, 2}, {0.5, 0.5}})
	if want := []Point{{0, 1}, {1, 0}, {2, 1}, {1, 2}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
