package agent

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

// solid is the points within radius of the convex hull of some corners. It is all that the planner knows of shapes. A point has no corners.
type solid struct {
	owner   fmt.Stringer
	corners []vec.Vec3
	radius  float64
}

// solidsOf is a body's convex pieces, with its centre at a given place.
func solidsOf(b *world.Body, centre vec.Vec3) (solids []solid) {
	pieces, axes := b.Shape().Pieces(), b.Rotation().Matrix()
	if pieces == nil {
		pieces = []shape.Piece{{Shape: *b.Shape(), Axes: vec.Identity()}}
	}
	for _, piece := range pieces {
		corners, radius := piece.Outline()
		for i, corner := range corners {
			corners[i] = centre.Add(axes.Apply(piece.Pos.Add(piece.Axes.Apply(corner))))
		}
		solids = append(solids, solid{b, corners, radius})
	}
	return solids
}

// solidsOfWall is short lines, made thick enough to cover the curve.
func solidsOfWall(wall *world.Plane) (solids []solid) {
	const share = 1e-3 // of its size
	c := wall.Def().Curve
	points := c.Polyline(share)
	for i := 1; i < len(points); i++ {
		middle := points[i-1].Add(points[i]).Scale(0.5)
		const margin = 1.2 // the middle is not quite the farthest
		solids = append(solids, solid{wall, []vec.Vec3{points[i-1], points[i]}, margin * c.Nearest(middle).Pos.Sub(middle).Len()})
	}
	return solids
}

// outline is an obstacle in the plane of a path: the points within radius of a convex polygon.
type outline struct {
	owner     fmt.Stringer
	corners   []vec.Vec3 // anticlockwise; there may be only one or two
	radius    float64
	low, high vec.Vec3 // a rectangle that holds it
}

// section is an outline that covers the cut at z = 0 through the points within radius of the corners' hull.
// It is exact for a sphere and for a box square to the cut, and otherwise errs on the safe side.
func section(corners []vec.Vec3, radius, tolerance float64) (o outline, cuts bool) {
	var projection []vec.Vec3 // of the part of the hull that is within radius of the plane
	bottom, top := math.Inf(1), math.Inf(-1)
	for i, a := range corners {
		bottom, top = min(bottom, a.Z), max(top, a.Z)
		if math.Abs(a.Z) <= radius {
			projection = append(projection, vec.XY(a.X, a.Y))
		}
		for _, b := range corners[:i] {
			for _, level := range [...]float64{-radius, radius} {
				if (a.Z < level) != (b.Z < level) {
					projection = append(projection, a.AddScaled((level-a.Z)/(b.Z-a.Z), b.Sub(a)).With(2, 0))
				}
			}
		}
	}
	height := max(bottom, -top, 0)
	if height >= radius-tolerance {
		return o, false
	}
	o.corners = hull(projection, tolerance)
	o.radius = math.Sqrt((radius - height) * (radius + height))
	o.low, o.high = o.corners[0], o.corners[0]
	for _, corner := range o.corners {
		o.low, o.high = o.low.Min(corner.Sub(vec.XY(o.radius, o.radius))), o.high.Max(corner.Add(vec.XY(o.radius, o.radius)))
	}
	return o, true
}

// hull is the convex hull, anticlockwise (Andrew's monotone chain), less any corner that makes no real turn.
func hull(points []vec.Vec3, tolerance float64) []vec.Vec3 {
	slices.SortFunc(points, func(a, b vec.Vec3) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	points = slices.Compact(points)
	if len(points) == 1 {
		return points
	}
	var corners []vec.Vec3
	for range 2 {
		base := len(corners)
		for _, p := range points {
			for n := len(corners); n >= base+2 && turn(corners[n-2], corners[n-1], p) <= 0; n-- {
				corners = corners[:n-1]
			}
			corners = append(corners, p)
		}
		corners = corners[:len(corners)-1]
		slices.Reverse(points)
	}
	for i := len(corners) - 1; i >= 0 && len(corners) > 1; i-- {
		before, after := corners[(i+len(corners)-1)%len(corners)], corners[(i+1)%len(corners)]
		if nearestOn(before, after, corners[i]).Sub(corners[i]).Len() < tolerance/8 {
			corners = slices.Delete(corners, i, i+1)
		}
	}
	return corners
}

// turn is positive if p is to the left of the line from a to b.
func turn(a, b, p vec.Vec3) float64 { return (b.X-a.X)*(p.Y-a.Y) - (b.Y-a.Y)*(p.X-a.X) }

func left(direction vec.Vec3) vec.Vec3 { return vec.XY(-direction.Y, direction.X) }

// nearestOn is the point of the segment from a to b that is nearest to p.
func nearestOn(a, b, p vec.Vec3) vec.Vec3 {
	along := b.Sub(a)
	if share := p.Sub(a).Dot(along) / along.Len2(); share > 0 {
		return a.AddScaled(min(share, 1), along)
	}
	return a
}

func (o *outline) side(i int) (a, b vec.Vec3) { return o.corners[i], o.corners[(i+1)%len(o.corners)] }

// depth is how far inside the outline a point is, with the quickest way out.
func (o *outline) depth(p vec.Vec3) (depth float64, out vec.Vec3) {
	least, within := math.Inf(1), len(o.corners) > 2
	for i := range o.corners {
		a, b := o.side(i)
		within = within && turn(a, b, p) >= 0
		if away := p.Sub(nearestOn(a, b, p)); away.Len() < least {
			least, out = away.Len(), away.Unit()
			if along := b.Sub(a); p.Sub(a).Dot(along) > 0 && p.Sub(b).Dot(along) < 0 {
				// Beside a side, its normal is exact where a tiny offset's direction is not.
				out = left(along).Unit().Neg()
				if len(o.corners) == 2 && turn(a, b, p) > 0 {
					out = out.Neg()
				}
			} else if least == 0 {
				out = left(along).Unit().Neg()
			}
		}
	}
	if within {
		least = -least
	}
	return o.radius - least, out
}

// blocks reports whether the segment from p to q goes deeper than tolerance.
func (o *outline) blocks(p, q vec.Vec3, tolerance float64) bool {
	if p.X < o.low.X && q.X < o.low.X || p.X > o.high.X && q.X > o.high.X || p.Y < o.low.Y && q.Y < o.low.Y || p.Y > o.high.Y && q.Y > o.high.Y {
		return false
	}
	// The line passes to one side of the whole rectangle.
	half := o.high.Sub(o.low).Scale(0.5)
	if math.Abs(turn(p, q, o.low.Add(half))) > half.X*math.Abs(q.Y-p.Y)+half.Y*math.Abs(q.X-p.X) {
		return false
	}
	reach := max(o.radius-tolerance, 0)
	closer := func(a, b, point vec.Vec3) bool { return nearestOn(a, b, point).Sub(point).Len2() < reach*reach }
	within := len(o.corners) > 2
	for i := range o.corners {
		a, b := o.side(i)
		crosses := turn(p, q, a)*turn(p, q, b) < 0 && turn(a, b, p)*turn(a, b, q) < 0
		if crosses || closer(p, q, a) || closer(a, b, p) || closer(a, b, q) {
			return true
		}
		within = within && turn(a, b, p) > 0
	}
	return within
}
