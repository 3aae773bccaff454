package broadphase

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/simsh/simsh/engine/vec"
)

func TestCellsFindEachPointWithinReachOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	var c Cells
	for trial := range 300 {
		var sides, period vec.Vec3
		for axis := range 3 {
			sides = sides.With(axis, float64(min(random.IntN(5), 1))*math.Exp(4*random.Float64()))
			period = period.With(axis, float64(random.IntN(2))*sides.At(axis))
		}
		points, reach := make([]vec.Vec3, random.IntN(200)), []float64{1, 1, 0.3, 4, math.Inf(1)}[trial%5]
		for i := range points {
			points[i] = vec.XYZ(sides.X*random.Float64()-7.7, sides.Y*random.Float64()+1e6, sides.Z*random.Float64())
		}
		c.Sort(points, reach, period)
		for i, p := range points {
			times := make([]int, len(points))
			for _, run := range c.Around(c.Home(int32(i)), nil) {
				for _, j := range c.Order[run.First:run.End] {
					times[j]++
				}
			}
			for j, other := range points {
				offset := other.Sub(p)
				for axis := range 3 {
					if period.At(axis) > 0 {
						offset = offset.With(axis, math.Remainder(offset.At(axis), period.At(axis)))
					}
				}
				if times[j] > 1 || times[j] == 0 && offset.Len() <= reach {
					t.Fatalf("trial %d: point %d, at %v from point %d, was found %d times", trial, j, offset, i, times[j])
				}
			}
		}
	}
}

func TestStraysAndEmptySpaceDoNotCrowdTheCells(t *testing.T) {
	points := []vec.Vec3{vec.XYZ(1e8, -1e8, 1e8)}
	for i := range 8000 {
		points = append(points, vec.XYZ(float64(i%20), float64(i/20%20), float64(i/400)))
	}
	for _, period := range []vec.Vec3{{}, vec.XYZ(1e9, 1e9, 1e9)} {
		var c Cells
		c.Sort(points, 1, period)
		found := int32(0)
		for _, run := range c.Around(c.Home(4211), nil) {
			found += run.End - run.First
		}
		if found > 64 {
			t.Errorf("with the period %v there are %d points around one", period, found)
		}
	}
}
