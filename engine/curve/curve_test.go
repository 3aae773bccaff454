package curve

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/simsh/simsh/engine/vec"
)

func fit(f func(s float64) vec.Vec3, from, to float64) (*Curve, error) {
	return FromFunction(func(s float64) (vec.Vec3, error) { return f(s), nil }, from, to)
}

func stadium(s float64) vec.Vec3 {
	half := 2 + math.Pi
	switch sign := 1 - 2*math.Floor(s/half); {
	case math.Mod(s, half) < 2 && s < 2*half:
		return vec.XY(math.Mod(s, half)-1, -1).Scale(sign)
	case s < 2*half:
		return vec.XY(1, 0).Add(vec.Polar(1, math.Mod(s, half)-2-math.Pi/2)).Scale(sign)
	}
	return vec.XY(-1, -1)
}

func TestAFitFollowsItsFunction(t *testing.T) {
	for name, c := range map[string]struct {
		f                 func(s float64) vec.Vec3
		from, to          float64
		clearance         float64
		closed, hasCorner bool
	}{
		"circle":     {f: func(s float64) vec.Vec3 { return vec.Polar(2, s).Add(vec.XY(100, 0)) }, to: 2 * math.Pi, clearance: 2, closed: true},
		"stadium":    {f: stadium, to: 4 + 2*math.Pi, clearance: 1, closed: true},
		"cycloid":    {f: func(s float64) vec.Vec3 { return vec.XY(s-math.Sin(s), math.Cos(s)-1) }, to: math.Pi},
		"root":       {f: func(x float64) vec.Vec3 { return vec.XY(x, -math.Sqrt(1-x*x)) }, from: -1, to: 1, clearance: -1},
		"backwards":  {f: func(x float64) vec.Vec3 { return vec.XY(x, x*x) }, from: 1, to: -1, clearance: 0.5},
		"vee":        {f: func(x float64) vec.Vec3 { return vec.XY(x, math.Abs(x-0.3)) }, from: -1, to: 1, hasCorner: true},
		"loop":       {f: func(s float64) vec.Vec3 { return vec.XY(0.3*s+math.Sin(s), -math.Cos(s)) }, from: -1, to: 7},
		"tiny helix": {f: func(s float64) vec.Vec3 { return vec.Polar(1, s).With(2, s).Scale(1e-9) }, to: 9, clearance: 2e-9},
	} {
		curve, err := fit(c.f, c.from, c.to)
		if err != nil {
			t.Fatal(name, err)
		}
		_, _, hasCorner := curve.FirstCorner()
		if curve.closed != c.closed || hasCorner != c.hasCorner || c.clearance >= 0 && math.Abs(curve.Clearance()-c.clearance) > 0.3*c.clearance+1e-4*curve.size {
			t.Errorf("%s: closed %v, corner %v, clearance %g, %d pieces", name, curve.closed, hasCorner, curve.Clearance(), len(curve.pieces))
		}
		for i := range 1001 {
			point := c.f(between(c.from, c.to, float64(i)/1000))
			if off := curve.Nearest(point).Pos.Sub(point).Len(); off > 1e-11*curve.size {
				t.Fatalf("%s is %g from %v", name, off, point)
			}
		}
	}
}

func TestCurvatureIsTheFunctions(t *testing.T) {
	curve, _ := fit(func(x float64) vec.Vec3 { return vec.XY(x, math.Cosh(x)) }, -2, 2)
	for x := -1.9; x < 2; x += 0.013 {
		got, want := curve.NearestFrom(0, vec.XY(x, math.Cosh(x))).Curvature.Len(), 1/(math.Cosh(x)*math.Cosh(x))
		if math.Abs(got-want) > 1e-8 {
			t.Fatalf("at x = %g: got %.12g, want %.12g", x, got, want)
		}
	}
}

func TestNoRayLeavesAClosedCurve(t *testing.T) {
	smooth, _ := fit(stadium, 0, 4+2*math.Pi)
	square, _ := FromPoints([]vec.Vec3{vec.XY(1, 1), vec.XY(-1, 1), vec.XY(-1, -1), vec.XY(1, -1), vec.XY(1, 1)})
	random := rand.New(rand.NewPCG(1, 2))
	for _, curve := range []*Curve{smooth, square} {
		for i := range 2000 {
			origin, direction := vec.XY(random.Float64(), random.Float64()).Scale(0.5), vec.Polar(1, 7*random.Float64())
			if i%2 == 0 {
				direction = curve.pieces[i/2%len(curve.pieces)].start.Pos.Sub(origin).Unit()
			}
			distance, at, hit := curve.RayCast(origin, direction, 0, math.Inf(1))
			if !hit || at.Pos.Sub(origin.AddScaled(distance, direction)).Len() > 1e-10 {
				t.Fatalf("from %v along %v: %v at %v", origin, direction, hit, at.Pos)
			}
		}
	}
}

func TestBadCurvesAreRefused(t *testing.T) {
	for want, f := range map[string]func(s float64) vec.Vec3{
		"must be finite": func(s float64) vec.Vec3 { return vec.XY(s, math.Sqrt(0.5-s)) },
		"jumps":          func(s float64) vec.Vec3 { return vec.XY(s, math.Floor(s+0.3)) },
		"depend on s":    func(float64) vec.Vec3 { return vec.XY(1, 1) },
		"too rough":      func(s float64) vec.Vec3 { return vec.XY(s, 1e-6*rand.Float64()) },
	} {
		if _, err := fit(f, 0, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
