package shape

import (
	"cmp"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/simsh/simsh/engine/vec"
)

var (
	ell     = []vec.Vec3{vec.XY(0, 0), vec.XY(1, 0), vec.XY(1, 0.5), vec.XY(0.5, 0.5), vec.XY(0.5, 1), vec.XY(0, 1)}
	wedge   = []vec.Vec3{vec.XY(0, 0), vec.XY(0, 0.7), vec.XY(1.2, 0)}
	pyramid = []vec.Vec3{vec.XYZ(0, 0, 0), vec.XYZ(1, 0, 0), vec.XYZ(1, 0, 1), vec.XYZ(0, 0, 1), vec.XYZ(0.1, 0.96, 0.2), vec.XYZ(0.4, 0.1, 0.4)}
	mallet  = []Part{{Def: Def{Radius: 0.3}, Pos: vec.XY(0.4, 0.4)}, {Def: Def{Size: vec.XYZ(0.8, 0.3, 0.4)}, Pos: vec.XY(-0.2, -0.2), Rotation: vec.Turn(vec.XYZ(0, 0, 0.3))}}

	// solids has one shape of each kind that has a volume. The tests hold each description of it against Distance.
	solids = []Def{
		{Radius: 0.8}, {Radius: 0.4, Length: 1.1}, {Size: vec.XYZ(1.8, 1, 0.5)}, {Radius: 0.7, Length: 0.8, FlatEnds: true},
		{Polygon: &ell}, {Hull: &pyramid}, {Parts: &mallet},
	}
)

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
			s, err := def.Build(flat)
			if err != nil {
				continue
			}
			axes := cmp.Or(s.PrincipalAxes(), new(vec.Identity()))
			var sum, centre, products vec.Vec3
			count := 0.0
			for i := range cells * cells * cells {
				p := vec.XYZ(float64(i%cells)+0.5, float64(i/cells%cells)+0.5, float64(i/cells/cells)+0.5).Scale(2.0 / cells).Sub(vec.XYZ(1, 1, 1))
				if flat {
					p.Z = 0
				}
				if s.Distance(p) < -1e-9 {
					p = axes.Unapply(p)
					centre, products = centre.Add(p), products.Add(vec.XYZ(p.Y*p.Z, p.X*p.Z, p.X*p.Y))
					sum = sum.Add(vec.XYZ(p.Y*p.Y+p.Z*p.Z, p.X*p.X+p.Z*p.Z, p.X*p.X+p.Y*p.Y))
					count++
				}
			}
			if got, want := s.Inertia(3), sum.Scale(3/count); got.Sub(want).Len() > 0.015*want.Len() {
				t.Errorf("%v, flat %v: got %v, want %v", s.Kind(), flat, got, want)
			}
			if centre.Len() > 0.01*count || !flat && products.Len() > 0.01*sum.Len() {
				t.Errorf("%v, flat %v: the centre is off by %v, and the products of inertia are %v", s.Kind(), flat, centre.Div(count), products.Div(count))
			}
		}
	}
}

func TestSupportOutlineAndRaysAgreeWithDistance(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, def := range []Def{solids[0], solids[1], solids[2], {Hull: &pyramid}, {Polygon: &wedge}} {
		s := build(t, def, def.Polygon != nil)
		vertices, radius := s.Outline()
		for range 200 {
			direction := vec.XYZ(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()).Unit()
			if s.flat {
				direction = direction.With(2, 0).Unit()
			}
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
			if support+s.Support(direction.Neg()) < 1.5*s.Thickness() || support > s.BoundingRadius()+1e-14 || support > s.Bounds().Reach(direction) {
				t.Fatalf("%v along %v: support %g is beyond its bounds", s.Kind(), direction, support)
			}
			distance, normal, hit := s.RayCast(direction.Scale(5), direction.Neg(), 10)
			if point := direction.Scale(5 - distance); !hit || math.Abs(s.Distance(point.AddScaled(1e-3, normal))-1e-3) > 1e-12 {
				t.Fatalf("%v along %v: hit %v at %v with normal %v", s.Kind(), direction, hit, point, normal)
			}
		}
	}
}

func TestRaysEnterWhereTheDistanceFirstFallsToZero(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, def := range solids {
		s, hits := build(t, def, def.Polygon != nil), 0
		point := func() vec.Vec3 {
			p := vec.XYZ(random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
			if s.flat {
				p.Z = 0
			}
			return p
		}
		for range 200 {
			origin := point().Unit().Scale(2)
			direction := point().Scale(0.3).Sub(origin).Unit()
			distance, _, hit := s.RayCast(origin, direction, 4)
			if !hit {
				distance = 4
			} else if hits++; math.Abs(s.Distance(origin.AddScaled(distance, direction))) > 1e-13 {
				t.Fatalf("%v: the hit from %v along %v is off the surface", s.Kind(), origin, direction)
			}
			for along := 0.0; along < distance; along += 0.01 {
				if s.Distance(origin.AddScaled(along, direction)) < -1e-13 {
					t.Fatalf("%v: the ray from %v along %v is inside before %g", s.Kind(), origin, direction, distance)
				}
			}
		}
		if hits < 50 {
			t.Errorf("%v: only %d hits", s.Kind(), hits)
		}
	}
}

func TestAHullHoldsItsPointsAndKeepsEulersFormula(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 300 {
		points := make([]vec.Vec3, 12+random.IntN(60))
		axes := vec.Turn(vec.XYZ(random.Float64(), random.Float64(), random.Float64()).Scale(float64(round % 3))).Matrix()
		for i := range points {
			points[i] = vec.XYZ(random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
			if round%2 == 0 { // many share a plane, a line or a place
				points[i] = vec.XYZ(float64(random.IntN(3)), float64(random.IntN(3)), float64(random.IntN(3)))
			}
			points[i] = axes.Apply(points[i])
		}
		s := build(t, Def{Hull: &points}, false)
		if p := s.polytope; len(p.Vertices)-len(p.Edges)+len(p.Faces) != 2 {
			t.Fatalf("round %d: %d corners, %d edges and %d faces", round, len(p.Vertices), len(p.Edges), len(p.Faces))
		}
		for _, point := range points {
			if distance := s.Distance(point.Sub(s.Centre())); distance > 1e-12 {
				t.Fatalf("round %d: %v is %g outside", round, point, distance)
			}
		}
	}
}

func TestTheConvexPiecesOfAPolygonFillIt(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for round := range 300 {
		corners := make([]vec.Vec3, 5+random.IntN(30))
		for i := range corners {
			corners[i] = vec.Polar(0.1+random.Float64(), -2*math.Pi*float64(i)/float64(len(corners)))
		}
		if round%2 == 0 { // a staircase or a comb, whose corners line up
			corners = []vec.Vec3{{}}
			for x := range 8 {
				y := float64(1 + random.IntN(3))
				corners = append(corners, vec.XY(float64(x), y), vec.XY(float64(x+1), y))
			}
			corners = append(corners, vec.XY(8, 0))
		}
		s, area := build(t, Def{Polygon: &corners}, true), 0.0
		for _, piece := range s.pieces {
			for i, corner := range piece.corners {
				before, after := neighbours(piece.corners, i)
				if turn(before, corner, after) <= 0 {
					t.Fatalf("round %d: the piece %v is not convex", round, piece.corners)
				}
				area += corner.Cross(after).Z / 2
			}
		}
		if s.pieces != nil && math.Abs(area-s.content) > 1e-12 {
			t.Fatalf("round %d: the pieces cover %g of %g", round, area, s.content)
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
