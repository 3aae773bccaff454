package world

import (
	"slices"

	"github.com/simsh/simsh/engine/vec"
)

// longestTrail bounds a trail's memory. A longer one keeps every second point, and then every fourth.
const longestTrail = 4096

type trail struct {
	points        []trailPoint
	skip, skipped int // steps between points
}

type trailPoint struct {
	pos    vec.Vec3
	time   float64
	corner bool
}

// Trail is where the body has been for the last Look.Trail seconds, ending where it is.
// Across the seam of wrapped bounds it jumps.
func (b *Body) Trail() (points []vec.Vec3) {
	if b.extra == nil || b.traits.Trail == 0 {
		return nil
	}
	for _, point := range b.extra.trail.points {
		if point.time >= b.world.Time()-b.traits.Trail {
			points = append(points, point.pos)
		}
	}
	points = append(points, b.Pos())
	if !b.moves() {
		return slices.Compact(points) // One that the script leaves in place has no path to draw.
	}
	return points
}

func (b *Body) extendTrail(corner bool) {
	if b.traits.Trail == 0 || corner && !b.moves() { // An impact does not turn a fixed body.
		return
	}
	t, now := &b.ensureExtra().trail, b.world.Time()
	t.skipped++
	if t.skipped <= t.skip && !corner {
		return
	}
	for len(t.points) > 0 && t.points[0].time < now-b.traits.Trail {
		t.points = t.points[1:]
	}
	t.points = append(t.points, trailPoint{b.Pos(), now, corner})
	t.skipped = 0
	if len(t.points) < longestTrail {
		return
	}
	odd := true
	t.points = slices.DeleteFunc(t.points, func(point trailPoint) bool {
		odd = !odd
		return odd && !point.corner
	})
	t.points = t.points[max(len(t.points)-3*longestTrail/4, 0):]
	t.skip = min(2*t.skip+1, 1<<30)
}
