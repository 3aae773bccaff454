package geometry

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/simsh/simsh/engine/vec"
)

// The gap must be open at every sample before the time found, and shut at that time.
func TestCrossingsAgreeWithSampling(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vector := func(size float64) vec.Vec3 {
		return vec.XYZ(2*random.Float64()-1, 2*random.Float64()-1, 2*random.Float64()-1).Scale(size)
	}
	crossings := 0
	for trial := range 3000 {
		shape := []RoundedBox{{Radius: 1}, {Half: vector(1).Abs()}, {vector(1).Abs(), random.Float64()}}[trial%3]
		path := Path{Degree: 1 + random.IntN(MaxDegree)}
		for k := range path.Degree + 1 {
			path.Terms[k] = vector(1.5 + float64(k))
		}
		find, side := shape.Enters, 1.0
		if shape.Gap(path.At(0)).Width < 0 {
			find, side = shape.Leaves, -1
		}
		theta, found := find(&path)
		if !found {
			theta = 1
		} else if crossings++; math.Abs(shape.Gap(path.At(theta)).Width) > 1e-12 {
			t.Fatalf("trial %d: the gap at θ = %g is %g", trial, theta, shape.Gap(path.At(theta)).Width)
		}
		chord := path.At(1).Sub(path.At(0))
		for i := range 200 {
			point := path.At(theta * float64(i) / 200)
			if side*shape.Gap(point).Width < 0 {
				t.Fatalf("trial %d: missed a crossing before θ = %g", trial, theta)
			}
			if off := point.Sub(path.At(0)).AddScaled(-theta*float64(i)/200, chord).Abs().Sub(path.Bulge()); max(off.X, off.Y, off.Z) > 1e-14 {
				t.Fatalf("trial %d: %v is beyond the path's bulge", trial, point)
			}
		}
	}
	if crossings < 500 {
		t.Errorf("only %d paths crossed their shapes", crossings)
	}
}

func TestAnOverlapIsMeasuredFromItsStart(t *testing.T) {
	hop := Path{Degree: 2, Terms: [MaxDegree + 1]vec.Vec3{{Y: -1e-17}, {Y: 1}, {Y: -2}}}
	if theta, found := Sinks(&hop, vec.XY(0, 1), 0); !found || theta != 0.5 {
		t.Errorf("a hop from just below the floor lands at θ = %g, %v; want 0.5", theta, found)
	}
}
