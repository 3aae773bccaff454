package scene

import (
	"math"
	"testing"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/internal/geom"
)

func TestEveryKindOfPrimitiveLiesUnderOrOverTheBodies(t *testing.T) {
	for _, kind := range []Kind{Line, Arrow, Polygon, Marker, Text} {
		for _, overlay := range []bool{false, true} {
			style := Style{Color: pureRed, Width: 3, Size: 14, Marker: plots.Square, Overlay: overlay}
			points := []Vector{{X: -0.3}, {Y: 0.3}, {X: 0.3}}
			scene := Scene{Max: Vector{X: 2, Y: 2}, Min: Vector{X: -2, Y: -2}}
			scene.Primitives = []Primitive{{Kind: kind, Points: points, Style: style, Text: "F"}}
			alone, _ := redIn(t, Options{}, scene)
			scene.Bodies = []Body{{Shape: Sphere, Radius: 1, Color: pureBlue}}
			withBody, _ := redIn(t, Options{}, scene)
			if alone < 20 || (withBody > 0) != overlay {
				t.Errorf("%s, overlay %v: %d pixels alone, and %d on a body", kind, overlay, alone, withBody)
			}
		}
	}
}

func TestACoilKeepsItsTurnsAndWidthAsItStretches(t *testing.T) {
	const restLength = 60 // pixels, which gives 5½ turns with a radius of 60/9
	for _, length := range []float64{30, 60, 200} {
		line := Coil.Pattern().layOut(geom.Point{}, geom.Pt(length, 0), restLength, 1)
		peaks := 0
		radius := 0.0
		for i := 1; i < len(line); i++ {
			if line[i-1].Y < 1 && line[i].Y >= 1 {
				peaks++
			}
			radius = max(radius, line[i].Y)
		}
		if peaks != 6 || math.Abs(radius/(restLength/9.0)-1) > 0.03 || line[len(line)-1] != geom.Pt(length, 0) {
			t.Errorf("at %g pixels it has %d peaks of %g, and ends at %v", length, peaks, radius, line[len(line)-1])
		}
	}
}

func TestEveryShapeHasANameAndIsDrawn(t *testing.T) {
	for shape := range ShapeCount {
		if parsed, err := ParseShape(shape.String()); parsed != shape || err != nil || shape.String() == "" {
			t.Errorf("shape %d is named %q, which gives %d, %v", shape, shape, parsed, err)
		}
		body := Body{Shape: shape, Radius: 1, Size: Vector{1, 1, 1}, Color: pureRed}
		if shape >= Plate {
			body.Geometry = &Geometry{
				Vertices: []Vector{{-0.5, -0.5, 0}, {0.5, 0, 0}, {0, 0.5, 0}}, Faces: []Face{{Vector{Z: 1}, []int{0, 1, 2}}},
				Parts: []Body{{Shape: Sphere, Radius: 0.5}},
			}
		}
		if count, _ := redIn(t, Options{}, Scene{Bodies: []Body{body}}); count < 20 {
			t.Errorf("a %s covers %d pixels", shape, count)
		}
	}
	if _, err := ParseShape("torus"); err == nil {
		t.Error("an unknown shape was accepted")
	}
}
