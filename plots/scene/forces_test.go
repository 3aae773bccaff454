package scene

import (
	"math"
	"slices"
	"testing"

	"github.com/simsh/simsh/plots/internal/geom"
)

// weighed has one red arrow, from a body on a floor.
func weighed(newtons float64) *Scene {
	return &Scene{
		Bodies: []Body{{Shape: Box, Size: Vector{1, 1, 0}, Center: Vector{Y: 0.5}}}, Planes: []Plane{{Normal: Vector{Y: 1}}},
		Forces: []Force{{Name: "gravity", At: Vector{Y: 0.5}, Vector: Vector{Y: -newtons}}},
	}
}

func TestForcesKeepOneScaleAndStayInTheFrame(t *testing.T) {
	light, heavy := weighed(10), weighed(30)
	layout := newTestLayout(t, Options{Forces: true}, light, heavy)
	_, short := redness(pictureOf(t, layout.Figure(light)))
	_, long := redness(pictureOf(t, layout.Figure(heavy)))
	_, middle := redness(pictureOf(t, layout.Figure(weighed(20))))
	// Each has the same label beyond its tip.
	if first, second := middle.Max.Y-short.Max.Y, long.Max.Y-middle.Max.Y; first < 20 || math.Abs(float64(first-second)) > 2 {
		t.Errorf("10, 20 and 30 N cover %v, %v and %v", short, middle, long)
	}
}

func TestALabelCostsLessOnABodyThanAcrossItsEdge(t *testing.T) {
	o, body := newObstacles(geom.LTRB(0, 0, 300, 300), 1), geom.LTRB(100, 100, 250, 250)
	o.addBody(silhouette{body, body.Outline(), 0})
	if on, across := o.cost(geom.LTRB(150, 150, 200, 165)), o.cost(geom.LTRB(60, 150, 110, 165)); on >= across {
		t.Errorf("it costs %g on the body, and %g across its edge", on, across)
	}
}

func TestConveyorArrowsLieUnderTheSurfaceAndPointItsWay(t *testing.T) {
	belt := Vector{X: -2, Y: 1}
	scene := Scene{Flat: true, Conveyors: []Conveyor{{Plane{Normal: Vector{Y: 1}}, belt}, {Plane{Normal: belt.Unit()}, belt}}}
	scene.AddWallConveyor([]Vector{{X: -1}, {}, {X: 3}}, belt)
	scene.AddWallConveyor([]Vector{{X: 3}, {X: -1}}, belt)
	arrows := append(scene.PlaneConveyors(Vector{X: -1}, Vector{X: 3, Y: 2}), scene.Primitives...)
	if len(arrows) != 2+3+3 {
		t.Fatalf("there are %d arrows", len(arrows))
	}
	for _, arrow := range arrows {
		if tail, tip := arrow.Points[0], arrow.Points[1]; tip.X >= tail.X || tip.Y != tail.Y || tip.Y >= 0 || tip.X < -1 || tail.X > 3 {
			t.Errorf("an arrow goes from %v to %v", tail, tip)
		}
	}
}

func TestALoneBodyHasLongerArrows(t *testing.T) {
	pair := weighed(10)
	pair.Forces = append(pair.Forces, Force{Body: 1, Name: "gravity", At: Vector{Y: 0.5}, Vector: Vector{Y: -10}})
	lengthIn := func(scene *Scene) float64 {
		bounds := aabb{high: Vector{1, 1, 0}}
		return newTestLayout(t, Options{Forces: true}, scene).holdForces(&bounds).Length
	}
	if alone, paired := lengthIn(weighed(10)), lengthIn(pair); alone < 1.4*paired {
		t.Errorf("the longest arrow is %g for one body, and %g for two", alone, paired)
	}
}

func TestABriefPeakDoesNotSetTheScale(t *testing.T) {
	for peak, want := range map[float64]float64{30: 30, 1000: 10} {
		layout := newTestLayout(t, Options{Forces: true}, append(slices.Repeat([]*Scene{weighed(10)}, 20), weighed(peak))...)
		if got := layout.forces.strongest(); got != want {
			t.Errorf("with a peak of %g N the scale is for %g N, want %g", peak, got, want)
		}
	}
}

func TestOnlyArrowsThatLieOnEachOtherAreShifted(t *testing.T) {
	const gap = 8
	weight := [2]geom.Point{{}, {Y: 100}}
	for name, c := range map[string]struct {
		arrow [2]geom.Point
		shift float64
	}{
		"normal":   {[2]geom.Point{{Y: 20}, {Y: -80}}, gap},
		"beside":   {[2]geom.Point{{X: 5, Y: 20}, {X: 5, Y: -80}}, 3},
		"tension":  {[2]geom.Point{{}, {Y: -100}}, 0},
		"friction": {[2]geom.Point{{Y: 20}, {X: 50, Y: 20}}, 0},
	} {
		got := shiftClear(c.arrow, [][2]geom.Point{weight}, gap)
		if shift := geom.Pt(c.shift, 0); got != [2]geom.Point{c.arrow[0].Add(shift), c.arrow[1].Add(shift)} {
			t.Errorf("%s: got %v, want it moved by %g", name, got, c.shift)
		}
	}
}

func TestASlackRopeOverAPulleyBowsOutAndKeepsItsLength(t *testing.T) {
	scene := Scene{Down: Vector{Y: -9.8}}
	scene.AddThreadedRope([]Vector{{Y: -2}, {}, {X: 0.1}, {X: 0.1, Y: -2}}, 4.1/4.5)
	length, bounds := 0.0, emptyAABB()
	path := scene.Primitives[0].Points
	for i, point := range path {
		length += point.Distance(path[max(i-1, 0)])
		bounds.include(point)
	}
	if math.Abs(length-4.5) > 1e-3 || bounds.low.X > -0.2 || bounds.high.X < 0.3 {
		t.Errorf("it is %g long, within %v", length, bounds)
	}
}
