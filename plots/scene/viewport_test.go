package scene

import (
	"math"
	"testing"

	"github.com/simsh/simsh/plots"
)

func TestALiveViewGrowsAndColoursLast(t *testing.T) {
	layout, _ := NewLayout(Options{})
	options := plots.Options{YLim: plots.Limits{Min: -1, Max: math.NaN()}, YLabel: "height"}
	first := Scene{Bodies: []Body{{ID: 1}, {ID: 2, Center: Vector{X: 5, Y: 2}}}}
	second := Scene{Bodies: []Body{{ID: 2, Center: Vector{X: -3}}}}
	second.AddTarget(Vector{X: 99})
	layout.Update(&first, options)
	got := layout.Update(&second, options)
	if got.Min != (Vector{X: -3, Y: -1}) || got.Max != (Vector{X: 5, Y: 2}) || got.AxisNames[1] != "height" || got.View != ViewXY {
		t.Errorf("got %+v", got)
	}
	if rgba := second.Bodies[0].Color; rgba != first.Bodies[1].Color || rgba == first.Bodies[0].Color {
		t.Errorf("got %v after %v", rgba, first.Bodies)
	}
}

func TestALiveViewKeepsToThePresentWalls(t *testing.T) {
	layout, _ := NewLayout(Options{})
	layout.Update(&Scene{Max: Vector{X: 9, Y: 9}}, plots.Options{})
	if got := layout.Update(&Scene{Max: Vector{X: 2, Y: 3}}, plots.Options{}); got.Max.X != 2 || got.Max.Y != 3 {
		t.Errorf("got %+v", got)
	}
}
