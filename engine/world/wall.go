package world

import (
	"errors"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/curve"
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/internal/narrowphase"
	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
)

// A wall is a Plane that has a Curve. It has two sides and no thickness, so a point on it must be told which side is its own.

// Walls lists the planes that have a Curve.
func (w *World) Walls() []*Plane {
	return slices.DeleteFunc(slices.Clone(w.planes.Live()), func(p *Plane) bool { return p.def.Curve == nil })
}

func (w *World) checkWall(c *curve.Curve) error {
	switch {
	case c == nil:
	case !w.flat:
		return errors.New("a wall needs a world with dims = 2; in three dimensions use a track for a bead, or planes and fixed bodies")
	case !c.IsFlat():
		return errors.New("a wall must lie in the x-y plane, but this one has a z")
	}
	return nil
}

// wall is the curve that a pairing's body meets, or nil.
func (p pairing) wall() *curve.Curve {
	if p.plane == nil {
		return nil
	}
	return p.plane.def.Curve
}

// touchesOnce reports whether the body is round, and too small to touch its wall in two places.
func (p pairing) touchesOnce() bool {
	const safety = 0.7
	return p.a.traits.shape.IsRound() && p.a.traits.shape.Radius() < safety*p.wall().Clearance()
}

// wallGap is pairing.gap for a round body.
func (p pairing) wallGap(pos vec.Vec3) geometry.Gap {
	at := p.wall().Nearest(pos)
	normal, distance := narrowphase.Offset(&at, pos)
	if p.isBehindWall(normal, distance, &at) {
		normal, distance = normal.Neg(), -distance
	}
	bend := -at.Curvature.Dot(normal)
	curl := bend / (1 + bend*distance)
	if at.IsSharp && math.Abs(normal.Dot(at.Tangent)) > listedGap {
		curl = 1 / distance
	}
	outline := &p.a.traits.shape
	return geometry.Gap{Width: distance - outline.Radius() - narrowphase.Skin(outline, p.wall()), Normal: normal, Curl: vec.XY(curl, curl)}
}

// isBehindWall is a narrowphase.Side. A body keeps the side that its contact has. One that was put right on the wall
// takes the side that it is moving to, or else the upper one, or else the hollow one.
func (p pairing) isBehindWall(normal vec.Vec3, distance float64, at *curve.Point) bool {
	const same, clearly = 0.7, 0.1 // cosines
	if c := p.constraint(); c != nil && distance < narrowphase.Band(p.wall()) {
		least, most := 0.0, 0.0
		for i := range c.points {
			least, most = min(least, c.points[i].Normal.Dot(normal)), max(most, c.points[i].Normal.Dot(normal))
		}
		for i := range c.jacobians {
			least, most = min(least, c.jacobians[i].Linear.Dot(normal)), max(most, c.jacobians[i].Linear.Dot(normal))
		}
		if least < -same || most > same {
			return most <= same
		}
	}
	if distance >= narrowphase.Skin(&shape.Shape{}, p.wall())/2 {
		return false
	}
	if heading := p.a.vel.Unit().Dot(normal); math.Abs(heading) > clearly {
		return heading < 0
	}
	if down := p.a.world.gravity.Unit().Dot(normal); math.Abs(down) > impactGap {
		return down > 0
	}
	return at.Curvature.Dot(normal) < 0
}

// keepOffWall moves a point that has strayed behind a wall back to its own side, before its contact forgets which that is.
func (c *constraintState) keepOffWall() {
	if c.wall() == nil || !c.a.traits.isPoint() || !c.a.Alive() {
		return
	}
	c.a.world.paths.freeze(c.a)
	if gap := c.wallGap(c.a.pos); gap.Width < 0 {
		c.a.pos = c.a.pos.AddScaled(-gap.Width, gap.Normal)
	}
}

// freePlace is where a point was last seen on its own side of a wall.
type freePlace struct {
	pos, normal vec.Vec3
	foot        curve.Point
}

// isAcross reports whether the way from there to another place crosses the wall an odd number of times.
func (f *freePlace) isAcross(wall *curve.Curve, next *freePlace) (isAcross bool) {
	const sameStretch = 0.99 // where a ray would be nearly a tangent, and so uncertain
	way := next.pos.Sub(f.pos)
	if !f.foot.IsSharp && !next.foot.IsSharp && f.foot.Tangent.Dot(next.foot.Tangent) > sameStretch && math.Abs(f.foot.Place-next.foot.Place) < 2 {
		return f.normal.Dot(next.normal) < 0
	}
	for passed, crosses := 0.0, true; crosses; {
		passed, _, crosses = wall.RayCast(f.pos, way.Unit(), passed, way.Len())
		isAcross = isAcross != crosses
	}
	return isAcross
}

// wallGapAt is the gap of a turningPair.
func (t *turningPair) wallGapAt(theta float64) float64 {
	a, wall := &t.solids[0], t.wall()
	if !t.a.traits.isPoint() {
		return narrowphase.CurveSeparation(a, wall, &t.a.world.workers.main.found)
	}
	here, skin := freePlace{pos: a.Pos, foot: wall.Nearest(a.Pos)}, narrowphase.Skin(a.Shape, wall)
	if theta == 0 {
		gap := t.wallGap(a.Pos)
		t.lastFree = freePlace{a.Pos.AddScaled(max(-gap.Width, 0), gap.Normal), gap.Normal, here.foot}
		return gap.Width
	}
	var distance float64
	here.normal, distance = narrowphase.Offset(&here.foot, a.Pos)
	if distance < a.Pos.Sub(t.lastFree.pos).Len() && t.lastFree.isAcross(wall, &here) {
		return -distance - skin
	}
	if distance >= skin {
		t.lastFree = here
	}
	return distance - skin
}
