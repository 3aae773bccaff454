package narrowphase

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
)

var examples = [shape.KindCount]shape.Def{
	shape.Sphere: {Radius: 0.5}, shape.Capsule: {Radius: 0.3, Length: 1}, shape.Box: {Size: vec.XYZ(1, 0.6, 0.8)},
}

func place(t *testing.T, kind shape.Kind, pos, turn vec.Vec3) *Solid {
	outline, err := examples[kind].Build(false)
	if err != nil || outline.Kind() != kind {
		t.Fatalf("no example of a %v: %v", kind, err)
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
	for kindA := range shape.KindCount {
		for kindB := range shape.KindCount {
			for trial := 0; trial < 100 && kindA+kindB > 0; trial++ {
				start := vector().Unit().Scale(4)
				a, b := place(t, kindA, start, vector()), place(t, kindB, vec.Vec3{}, vector())
				gapAt := func(time float64) float64 {
					a.Pos = start.Scale(1 - time)
					return Separation(a, b)
				}
				time, found := Approach{Start: gapAt(0), Speed: 4, Grazing: 0.01}.TimeOfImpact(gapAt)
				gapAt(time)
				points := Manifold(a, b, 1e-9, nil)
				if !found || len(points) == 0 {
					t.Fatalf("%v on %v: found %v, with %d points", kindA, kindB, found, len(points))
				}
				for _, p := range points {
					at := p.OnA.AddScaled(-a.Radius, p.Normal)
					parted := *a
					parted.Pos = a.Pos.AddScaled(1e-3, p.Normal)
					if off := max(math.Abs(a.distanceTo(at)), math.Abs(b.distanceTo(at))); off > 1e-6 || Separation(&parted, b) < 0.9e-3 {
						t.Fatalf("%v on %v: %+v is off by %g, or its normal does not part them", kindA, kindB, p, off)
					}
				}
			}
		}
	}
}

func TestASolidLyingOnAPlaneOrABoxHasAPointForEachCorner(t *testing.T) {
	up, lying := vec.XY(0, 1), vec.XYZ(0, 0, math.Pi/2)
	for kind, want := range [shape.KindCount]int{shape.Point: 1, shape.Sphere: 1, shape.Capsule: 2, shape.Box: 4} {
		solid := place(t, shape.Kind(kind), vec.Vec3{}, lying)
		solid.Pos.Y = solid.Support(up)
		if got := len(OnPlane(solid, vec.Vec3{}, up, 1e-9, nil)); got != want {
			t.Errorf("%v: %d points on a plane, want %d", shape.Kind(kind), got, want)
		}
		table := place(t, shape.Box, vec.XY(0, -0.3), vec.Vec3{})
		if got := len(Manifold(solid, table, 1e-9, nil)); got < want {
			t.Errorf("%v: %d points on a box, want at least %d", shape.Kind(kind), got, want)
		}
	}
}

func TestANearMissIsNoImpact(t *testing.T) {
	gapAt := func(time float64) float64 { return math.Abs(time-0.5) + 1e-12 }
	if _, found := (Approach{Start: gapAt(0), Speed: 1}).TimeOfImpact(gapAt); found {
		t.Error("found an impact")
	}
}
