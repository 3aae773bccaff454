package shape

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/simsh/simsh/engine/vec"
)

// solids has one shape of each kind that has a volume. The tests hold each description of it against Distance.
var solids = []Def{{Radius: 0.8}, {Radius: 0.4, Length: 1.1}, {Size: vec.XYZ(1.8, 1, 0.5)}}

func build(t *testing.T, def Def, flat bool) Shape {
	s, err := def.Build(flat)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEveryKindIsTested(t *testing.T) {
	if len(solids) != int(KindCount)-1 {
		t.Fatal("add the new kind to solids")
	}
}

func TestInertiaIsThatOfThePointsInside(t *testing.T) {
	const cells = 100
	for _, def := range solids {
		for _, flat := range []bool{false, true} {
			s := build(t, def, flat)
			var sum vec.Vec3
			count := 0.0
			for i := range cells * cells * cells {
				p := vec.XYZ(float64(i%cells)+0.5, float64(i/cells%cells)+0.5, float64(i/cells/cells)+0.5).Scale(2.0 / cells).Sub(vec.XYZ(1, 1, 1))
				if flat {
					p.Z = 0
				}
				if s.Distance(p) < -1e-9 {
					sum = sum.Add(vec.XYZ(p.Y*p.Y+p.Z*p.Z, p.X*p.X+p.Z*p.Z, p.X*p.X+p.Y*p.Y))
					count++
				}
			}
			if got, want := s.Inertia(3), sum.Scale(3/count); got.Sub(want).Len() > 0.015*want.Len() {
				t.Errorf("%v, flat %v: got %v, want %v", s.Kind(), flat, got, want)
			}
		}
	}
}

func TestSupportOutlineAndRaysAgreeWithDistance(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, def := range solids {
		s := build(t, def, false)
		vertices, radius := s.Outline()
		for range 200 {
			direction := vec.XYZ(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()).Unit()
			farthest := vertices[0]
			for _, vertex := range vertices {
				if vertex.Dot(direction) > farthest.Dot(direction) {
					farthest = vertex
				}
			}
			farthest = farthest.AddScaled(radius, direction)
			support := s.Support(direction)
			if math.Abs(farthest.Dot(direction)-support) > 1e-14 || math.Abs(s.Distance(farthest)) > 1e-14 {
				t.Fatalf("%v along %v: support %g, outline at %v", s.Kind(), direction, support, farthest)
			}
			if support < s.Thickness()-1e-14 || support > s.BoundingRadius()+1e-14 || support > s.Bounds().Reach(direction) {
				t.Fatalf("%v along %v: support %g is beyond its bounds", s.Kind(), direction, support)
			}
			distance, normal, hit := s.RayCast(direction.Scale(5), direction.Neg(), 10)
			if point := direction.Scale(5 - distance); !hit || math.Abs(s.Distance(point.AddScaled(1e-3, normal))-1e-3) > 1e-12 {
				t.Fatalf("%v along %v: hit %v at %v with normal %v", s.Kind(), direction, hit, point, normal)
			}
		}
	}
}

func TestImpossibleShapesAreRefused(t *testing.T) {
	for _, def := range []Def{
		{Radius: -1}, {Radius: math.Inf(1)}, {Length: 1}, {Radius: 1, Length: math.NaN()}, {Size: vec.XY(1, 1)}, {Radius: 1, Size: vec.XYZ(1, 1, 1)},
	} {
		if _, err := def.Build(false); err == nil {
			t.Errorf("%+v was built", def)
		}
	}
}
