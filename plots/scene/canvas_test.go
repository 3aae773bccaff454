package scene

import (
	"math"
	"testing"

	"github.com/simsh/simsh/plots"
)

func charges(at map[float64]float64) func(Vector) Vector {
	return func(p Vector) (sum Vector) {
		for x, charge := range at {
			r := p.sub(Vector{X: x})
			sum = sum.add(r.scale(charge / math.Pow(r.length(), 3)))
		}
		return sum
	}
}

// drawField returns a scene of one field, over the square from −2 to 2.
func drawField(t *testing.T, canvas *Canvas, value func(Vector) Vector, options FieldOptions) *Scene {
	t.Helper()
	scene := &Scene{}
	canvas.Begin(scene, [3]plots.Limits{{Min: -2, Max: 2}, {Min: -2, Max: 2}})
	if err := canvas.Field(func(p Vector) (Vector, error) { return value(p), nil }, options, Brush{}); err != nil {
		t.Fatal(err)
	}
	return scene
}

func fieldLines(t *testing.T, value func(Vector) Vector, count int) (lines [][]Vector) {
	t.Helper()
	for _, p := range drawField(t, NewCanvas(Solid), value, FieldOptions{Lines: count}).Primitives {
		if p.Kind == Line {
			lines = append(lines, p.Points)
		}
	}
	return lines
}

func TestFieldLinesRunFromSourcesToSinks(t *testing.T) {
	leaving, arriving := 0, 0
	for _, line := range fieldLines(t, charges(map[float64]float64{-1: 1, 1: -1}), 12) {
		first, last := line[0], line[len(line)-1]
		fromSource, toSink := first.Distance(Vector{X: -1}) < 1e-3, last.Distance(Vector{X: 1}) < 1e-3
		if !fromSource && first.maxAbs() < 2-1e-9 || !toSink && last.maxAbs() < 2-1e-9 {
			t.Errorf("a line runs from %v to %v", first, last)
		}
		if fromSource {
			leaving++
		}
		if toSink {
			arriving++
		}
		// Along a line, the sum of q·cos θ over the charges is constant.
		flux := func(p Vector) float64 { return p.sub(Vector{X: -1}).Unit().X - p.sub(Vector{X: 1}).Unit().X }
		if early, late := flux(line[len(line)/4]), flux(line[len(line)/2]); math.Abs(early-late) > 1e-4 {
			t.Errorf("a line strays from the flux %g to %g", early, late)
		}
	}
	if leaving != 12 || arriving != 12 {
		t.Errorf("%d lines leave and %d arrive; want 12", leaving, arriving)
	}
}

func TestFieldLinesAroundAWireCloseAndAreEvenlySpaced(t *testing.T) {
	previous := 0.0
	for i, line := range fieldLines(t, func(p Vector) Vector { return Vector{-p.Y, p.X, 0}.scale(1 / p.dot(p)) }, 10)[:4] {
		radius := line[0].length()
		if line[0] != line[len(line)-1] || i > 0 && math.Abs(radius-previous-0.4) > 0.01 {
			t.Errorf("a line of radius %g, after one of %g, ends at %v", radius, previous, line[len(line)-1])
		}
		if line[0].cross(line[1]).Z <= 0 {
			t.Errorf("a line of radius %g runs against the field", radius)
		}
		previous = radius
	}
}

func TestArrowheadsOnLinesPointAlongTheField(t *testing.T) {
	along, heads := Vector{1, 0.3, 0}.Unit(), 0
	for _, p := range drawField(t, NewCanvas(Solid), func(Vector) Vector { return along }, FieldOptions{Lines: 10}).Primitives {
		if p.Kind == Arrow && p.Points[1].sub(p.Points[0]).Unit().Distance(along) < 1e-9 {
			heads++
		}
	}
	if heads < 10 {
		t.Errorf("%d do", heads)
	}
}

func TestFieldArrowsKeepOneScaleBesideACharge(t *testing.T) {
	canvas := NewCanvas(Solid)
	weak := drawField(t, canvas, charges(map[float64]float64{0: 1}), FieldOptions{Samples: 11}) // One sample is on the charge.
	strong := drawField(t, canvas, charges(map[float64]float64{0: 2}), FieldOptions{Samples: 11})
	canvas.Rescale(weak)
	length := func(s *Scene, i int) float64 {
		arrow := s.toScale(s.Primitives[i])
		return arrow.Points[0].Distance(arrow.Points[1])
	}
	if ratio := length(strong, 0) / length(weak, 0); math.Abs(ratio-2) > 1e-9 || length(strong, 0) < 0.03 {
		t.Errorf("in the corner, twice the field has %g times the arrow, of length %g", ratio, length(strong, 0))
	}
	beside := strong.Primitives[59]
	if length(strong, 59) > 4.0/11 || strong.toScale(beside).Style.Width <= beside.Style.Width {
		t.Errorf("beside the charge, the arrow is %+v", strong.toScale(beside))
	}
}

func TestAFollowedBodyStaysInPlace(t *testing.T) {
	for _, view := range []View{ViewXY, View3D} {
		var scenes []*Scene
		for _, at := range []Vector{{X: 20, Y: 1}, {X: 70, Y: 5}} {
			ball := Body{Shape: Sphere, Radius: 0.5, Center: at, Color: pureRed}
			scenes = append(scenes, &Scene{Bodies: []Body{ball}, Focus: at, Planes: []Plane{{Normal: Vector{Y: 1}}}})
		}
		layout := newTestLayout(t, Options{View: view, Follow: true}, scenes...)
		_, first := redness(pictureOf(t, layout.Figure(scenes[0])))
		_, second := redness(pictureOf(t, layout.Figure(scenes[1])))
		if moved := second.Min.Sub(first.Min); first.Dx() < 25 || max(moved.X, -moved.X, moved.Y, -moved.Y) > 3 {
			t.Errorf("in %s it is at %v and then %v", view, first, second)
		}
	}
}

func TestAFlatWorldHasDiscs(t *testing.T) {
	scene := Scene{Flat: true, Bodies: []Body{{Shape: Sphere, Radius: 1, Axes: [3]Vector{{X: 1}, {Y: 1}, {Z: 1}}, Color: pureRed}}}
	picture := pictureOf(t, newTestLayout(t, Options{}, &scene).Figure(&scene))
	_, b := redness(picture)
	middle, quarter := b.Min.Add(b.Max).Div(2), b.Dx()/4
	lit, shaded := picture.RGBAAt(middle.X-quarter, middle.Y-quarter), picture.RGBAAt(middle.X+quarter, middle.Y+quarter)
	if spoke := picture.RGBAAt(middle.X+quarter, middle.Y); lit != shaded || spoke.R >= lit.R {
		t.Errorf("its sides are %v and %v, and its spoke is %v", lit, shaded, spoke)
	}
}

func TestALabelMovesOffATrailByDegreesAndStays(t *testing.T) {
	alone := &Scene{Max: Vector{10, 10, 0}, Bodies: []Body{{Name: "ball", Center: Vector{5, 5, 0}}}}
	crossed := &Scene{Max: alone.Max, Bodies: []Body{alone.Bodies[0], {ID: 1, Shape: Sphere, Radius: 0.5, Center: Vector{4.3, 5, 0}}}}
	crossed.Bodies[0].Trail = [][]Vector{{{5, 9, 0}, {5, 5, 0}}}
	layout := newTestLayout(t, Options{}, alone, crossed)
	side := -math.Pi / 2
	for _, scene := range []*Scene{alone, crossed, crossed, crossed, crossed, alone} {
		pictureOf(t, layout.Figure(scene))
		place, _ := layout.labelPlaces.Load(0)
		if now := place.(labelPlace).now.side; math.Abs(now-side) > maxLabelTurn+1e-9 || now < side {
			t.Errorf("the label went from the angle %g to %g", side, now)
		}
		side = place.(labelPlace).now.side
	}
	if math.Cos(side) < 0.5 {
		t.Errorf("the label is at the angle %g, and not to the right", side)
	}
}

func TestYLimIsAlongZInAViewThatIsAutomaticallyXZ(t *testing.T) {
	layout, err := NewLayout(Options{})
	if err != nil {
		t.Fatal(err)
	}
	scene := Scene{Down: Vector{Z: -1}, Bodies: []Body{{Center: Vector{X: 1, Z: 2}}}}
	ylim := plots.Limits{Min: 3, Max: 7}
	if got, want := layout.Limits(&scene, plots.Options{YLim: ylim}), [3]plots.Limits{2: ylim}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
