package narrowphase

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
)

var (
	ell     = []vec.Vec3{vec.XY(0, 0), vec.XY(1, 0), vec.XY(1, 0.4), vec.XY(0.4, 0.4), vec.XY(0.4, 1), vec.XY(0, 1)}
	wedge   = []vec.Vec3{vec.XY(0, 0), vec.XY(1, 0), vec.XY(0, 0.5)}
	pyramid = []vec.Vec3{vec.XYZ(0, -0.5, -0.5), vec.XYZ(0, 0.5, -0.5), vec.XYZ(0, 0.5, 0.5), vec.XYZ(0, -0.5, 0.5), vec.XYZ(0.8, 0.1, 0)}
	hammer  = []shape.Part{{Def: shape.Def{Radius: 0.15, Length: 1}}, {Def: shape.Def{Size: vec.XYZ(0.8, 0.3, 0.3)}, Pos: vec.XY(0, 0.5)}}

	examples = [shape.KindCount]shape.Def{
		shape.Sphere: {Radius: 0.5}, shape.Capsule: {Radius: 0.3, Length: 1}, shape.Box: {Size: vec.XYZ(1, 0.6, 0.8)},
		shape.Cylinder: {Radius: 0.5, Length: 0.4, FlatEnds: true}, shape.Polygon: {Polygon: &wedge}, shape.Hull: {Hull: &pyramid},
		shape.Compound: {Parts: &hammer},
	}
)

// place gives nil for a shape that is not for such a world.
func place(def shape.Def, flat bool, pos, turn vec.Vec3) *Solid {
	outline, err := def.Build(flat)
	if err != nil {
		return nil
	}
	solid := &Solid{}
	solid.Place(&outline, pos, new(vec.Turn(turn).Matrix()))
	return solid
}

func (s *Solid) distanceTo(point vec.Vec3) float64 {
	return s.Shape.Distance(s.Axes.Unapply(point.Sub(s.Pos)))
}

// One solid flies at another. At the time of impact there must be a point on both surfaces, whose normal parts them.
func TestEveryPairTouchesAtItsTimeOfImpact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vector := func() vec.Vec3 { return vec.XYZ(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()) }
	defs := append(examples[:], shape.Def{Polygon: &ell}, shape.Def{Radius: 0.2, Length: 1.5, FlatEnds: true})
	for i, first := range defs {
		for k, second := range defs {
			for trial := 0; trial < 200 && i+k > 0; trial++ {
				flat, start, turns := trial%2 == 0, vector(), [2]vec.Vec3{vector(), vector()}
				if flat {
					start.Z, turns = 0, [2]vec.Vec3{{Z: turns[0].Z}, {Z: turns[1].Z}}
				}
				a, b := place(first, flat, start.Unit().Scale(4), turns[0]), place(second, flat, vec.Vec3{}, turns[1])
				if a != nil && b != nil {
					checkImpact(t, a, b)
				}
			}
		}
	}
}

func checkImpact(t *testing.T, a, b *Solid) {
	start, isConvex := a.Pos, a.Shape.Pieces() == nil && b.Shape.Pieces() == nil
	gapAt := func(time float64) float64 {
		a.Pos = start.Scale(1 - 2*time)
		return Separation(a, b)
	}
	time, found := Approach{Start: gapAt(0), Speed: 8, Grazing: 0.001}.TimeOfImpact(gapAt)
	gapAt(time)
	points := Manifold(a, b, 1e-9, nil)
	if len(points) == 0 && (found || isConvex) {
		t.Errorf("%v on %v: found %v, with no points", a.Shape.Kind(), b.Shape.Kind(), found)
	}
	for _, p := range points {
		at := p.surfaceOfA().AddScaled(-a.Radius, p.Normal)
		parted := *a
		parted.Pos = a.Pos.AddScaled(1e-6, p.Normal)
		if off := max(math.Abs(a.distanceTo(at)), math.Abs(b.distanceTo(at))); off > 1e-6 || Separation(&parted, b) < 0.9e-6 && found {
			t.Errorf("%v on %v: %+v is off by %g, or its normal does not part them", a.Shape.Kind(), b.Shape.Kind(), p, off)
		}
	}
}

func TestASolidLyingOnAPlaneOrABoxHasAPointForEachCorner(t *testing.T) {
	up, lying := vec.XY(0, 1), vec.XYZ(0, 0, math.Pi/2)
	for kind, want := range map[shape.Kind]int{shape.Point: 1, shape.Sphere: 1, shape.Capsule: 2, shape.Box: 4, shape.Cylinder: 2, shape.Hull: 4} {
		solid := place(examples[kind], false, vec.Vec3{}, lying)
		solid.Pos.Y = solid.Support(up.Neg())
		if got := len(OnPlane(solid, vec.Vec3{}, up, 1e-9, nil)); got != want {
			t.Errorf("%v: %d points on a plane, want %d", kind, got, want)
		}
		table := place(examples[shape.Box], false, vec.XY(0, -0.3), vec.Vec3{})
		if got := len(Manifold(solid, table, 1e-9, nil)); got < want {
			t.Errorf("%v: %d points on a box, want at least %d", kind, got, want)
		}
	}
}

func TestTheSeamOfAConcavePolygonIsNoEdge(t *testing.T) {
	floor := place(shape.Def{Polygon: &[]vec.Vec3{vec.XY(-1, 0), vec.XY(-1, -1), vec.XY(0, -0.2), vec.XY(1, -1), vec.XY(1, 0), vec.XY(0.3, 0)}},
		true, vec.Vec3{}, vec.Vec3{})
	floor.Pos = floor.Shape.Centre()
	tee := place(shape.Def{Parts: &[]shape.Part{{Def: shape.Def{Size: vec.XY(1, 1)}, Pos: vec.XY(-0.5, -0.5)}, {Def: shape.Def{Size: vec.XY(1, 1)}, Pos: vec.XY(0.5, -0.5)}}},
		true, vec.XY(0, -0.5), vec.Vec3{})
	for _, ground := range []*Solid{floor, tee} {
		for _, def := range []shape.Def{{Radius: 0.1}, {Size: vec.XY(0.2, 0.2)}} {
			for x := -0.5; x < 0.5; x += 0.01 {
				points := Manifold(place(def, true, vec.XY(x, 0.0999), vec.Vec3{}), ground, 0.05, nil)
				if len(points) == 0 || slices.ContainsFunc(points, func(p Point) bool { return p.Normal.Y < 1-1e-9 }) {
					t.Fatalf("on a %v at x = %g: %+v", ground.Shape.Kind(), x, points)
				}
			}
		}
	}
}

func TestANearMissIsNoImpact(t *testing.T) {
	gapAt := func(time float64) float64 { return math.Abs(time-0.5) + 1e-12 }
	if _, found := (Approach{Start: gapAt(0), Speed: 1}).TimeOfImpact(gapAt); found {
		t.Error("found an impact")
	}
}
