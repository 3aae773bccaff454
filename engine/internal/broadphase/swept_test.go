package broadphase

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simsh/simsh/engine/vec"
)

func randomVectors(seed uint64) func(size float64) vec.Vec3 {
	random := rand.New(rand.NewPCG(seed, 2))
	return func(size float64) vec.Vec3 {
		return vec.XYZ(random.Float64(), random.Float64(), random.Float64()).Scale(size)
	}
}

// Pairs of spheres fly on parabolas. Those that touch at some moment must have bounds that meet, and most others must not.
func TestSweptBoundsMissNoPairThatTouches(t *testing.T) {
	const radius, trials = 0.3, 3000
	vector := randomVectors(1)
	touched, passed := 0, 0
	for range trials {
		var bounds [2]Swept
		var at [2]func(theta float64) vec.Vec3
		for i := range bounds {
			start, chord, bend := vector(3), vector(4).Sub(vec.XYZ(2, 2, 2)), vector(0.5)
			at[i] = func(theta float64) vec.Vec3 { return start.AddScaled(theta, chord).AddScaled(4*theta*(1-theta), bend) }
			bounds[i].Set(&Sweeping{Domain: &Domain{}, Now: 1, Latest: 3}, 3, start, chord, bend, vec.XYZ(radius, radius, radius), radius)
		}
		meet := bounds[0].Box.Overlaps(&bounds[1].Box) && !bounds[0].Misses(&bounds[1].MovingSphere, vec.Vec3{}, 1)
		if !meet {
			passed++
		}
		for theta := 0.0; theta <= 1; theta += 0.01 {
			if at[0](theta).Sub(at[1](theta)).Len() < 2*radius {
				if !meet {
					t.Fatalf("the bounds %+v miss an impact at %g", bounds, theta)
				}
				touched++
				break
			}
		}
	}
	if touched < 100 || passed < trials/5 {
		t.Errorf("%d pairs touched and %d were ruled out", touched, passed)
	}
}

func TestPointsAndSpheresAreFoundAcrossPeriodicEdges(t *testing.T) {
	const side, radius = 10, 0.7
	vector := randomVectors(2)
	domain := Domain{Max: vec.XYZ(side, side, side), Period: vec.XYZ(side, side, 0), Wraps: true}
	points := make([]vec.Vec3, 1000)
	for i := range points {
		points[i] = vector(side)
	}
	var grid PointGrid
	var spheres RayGrid
	var searcher Searcher
	grid.Fill(points, radius)
	spheres.Fill(points, func(int32) float64 { return radius })
	for moved := range int32(200) {
		points[moved] = vector(side)
		grid.Put(moved, points[moved])
		spheres.Put(moved, points[moved], radius)
		centre := vector(side)
		near := searcher.Near(&domain, &grid, centre, radius, len(points))
		var traced []int32
		ray := Ray{centre.Sub(vec.XYZ(0, 0, 20)), vec.XYZ(0, 0, 1)}
		spheres.Trace(ray, new(20.0), &domain, func(id int32) { traced = append(traced, id) })
		for id, p := range points {
			if domain.Shortest(p.Sub(centre)).Len() < radius && (!slices.Contains(near, int32(id)) || !slices.Contains(traced, int32(id))) {
				t.Fatalf("%v is missing near %v", p, centre)
			}
		}
	}
}
