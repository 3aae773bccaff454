package narrowphase

import (
	"math"

	"github.com/simsh/simsh/engine/curve"
	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
)

// A flat solid meets a two-sided curve where one of its corners is nearest to the curve, or the curve bulges towards one of its sides.

// Side is given the normal from a curve to the centre of a round solid, and their distance.
// It reports whether the centre belongs on the other side.
type Side func(normal vec.Vec3, distance float64, at *curve.Point) (isBehind bool)

// OnCurve is Manifold with a curve as B. side may be nil.
func OnCurve(a *Solid, c *curve.Curve, side Side, margin float64, points []Point) []Point {
	if pieces := a.Shape.Pieces(); pieces != nil {
		for i := range pieces {
			piece, first := a.piece(i), len(points)
			points = dropHidden(piece, nil, OnCurve(piece, c, nil, margin, points), first)
			points = a.adopt(i, points, first)
		}
		return points
	}
	core, deepest := a.from(vec.Vec3{}), a.Shape.Thickness()
	if a.Shape.Kind() == shape.Point {
		deepest = Band(c)
	}
	add := func(on, normal vec.Vec3, distance float64, at *curve.Point, frame NormalFrame) {
		if gap := distance - a.Radius - Skin(a.Shape, c); gap <= margin {
			points = append(points, pointOnCurve(Point{OnA: on, OnB: at.Pos, Normal: normal, Gap: gap, Frame: frame}, at, a.Shape, c))
		}
	}
	for i, vertex := range core.vertices {
		reach := margin + a.Radius + Skin(a.Shape, c)
		c.VisitNear(vertex, max(reach, deepest), func(at curve.Point) {
			normal, distance := Offset(&at, vertex)
			if side != nil && side(normal, distance, &at) || core.pokesThrough(i, c, &at, normal) {
				normal, distance = normal.Neg(), -distance
			}
			if len(core.normals) > 0 && !core.faces(i, normal.Neg()) {
				return
			}
			add(vertex, normal, distance, &at, Line)
			visitRises(c, &at, normal, reach, func(corner, rise, facing vec.Vec3) {
				if offset := vertex.Sub(corner); offset.Dot(rise) <= 0 { // beyond that it has a nearest point of its own
					add(vertex, facing, offset.Dot(facing), &curve.Point{Pos: vertex.AddScaled(-offset.Dot(facing), facing), Tangent: rise}, Fixed)
				}
			})
		})
	}
	const nearlyLowest = 0.1 // radians; a side that is about to rock on to a corner needs the point already
	for i, outward := range core.normals {
		face := &core.polytope.Faces[i]
		from, to := core.vertices[face.Corners[0]], core.vertices[face.Corners[1]]
		c.VisitLowest(outward, from.Add(to).Scale(0.5), to.Sub(from).Len()/2+max(margin+a.Radius, deepest), nearlyLowest, func(at curve.Point) {
			height, local := outward.Dot(at.Pos.Sub(from)), a.Axes.Unapply(at.Pos.Sub(a.Pos))
			if core.polytope.IsOver(face, local) && (height >= 0 || a.Radius == 0 && a.gap(local).Normal.Dot(face.Normal) > aligned) {
				add(at.Pos.AddScaled(-height, outward), outward.Neg(), height, &at, SolidA)
			}
		})
	}
	return points
}

// visitRises visits each corner within reach at which the curve, followed from a point, turns towards the side that a normal is on.
// It gives the direction of the part beyond the corner, and that part's normal. What slides there will meet it next.
func visitRises(c *curve.Curve, from *curve.Point, normal vec.Vec3, reach float64, visit func(corner, rise, facing vec.Vec3)) {
	const nearlyLevel = 0.3
	c.VisitCorners(from.Pos, reach, func(corner vec.Vec3, legs [2]vec.Vec3) {
		back := from.Pos.Sub(corner)
		for k, rise := range legs {
			level := legs[1-k]
			if rise.Dot(normal) > 0 && math.Abs(level.Dot(normal)) < nearlyLevel && back.Unit().Dot(level) > 1-nearlyLevel*nearlyLevel/2 {
				if facing := level.AddScaled(-level.Dot(rise), rise); facing.Len() > flush {
					visit(corner, rise, facing.Unit())
				}
			}
		}
	})
}

// Skin is the thickness that a curve has for a shape: none, but for a point, which round-off would put on either side.
func Skin(outline *shape.Shape, c *curve.Curve) float64 {
	if outline.Kind() != shape.Point {
		return 0
	}
	return 1e-11 * c.Scale()
}

// Band is the farthest that a point which slides on a curve is taken to have strayed behind it.
func Band(c *curve.Curve) float64 { return 0.01 * c.Size() }

// Offset is the unit vector from a point of a flat curve to one that it is nearest to, and their distance.
func Offset(at *curve.Point, to vec.Vec3) (normal vec.Vec3, distance float64) {
	offset := to.Sub(at.Pos)
	normal = vec.XY(-at.Tangent.Y, at.Tangent.X)
	const noise = 1e-14
	if at.IsSharp && math.Abs(offset.Dot(at.Tangent)) > noise*(to.Len()+offset.Len()) {
		return offset.Unit(), offset.Len()
	}
	distance = offset.Dot(normal)
	return normal.Scale(math.Copysign(1, distance)), math.Abs(distance)
}

// pointOnCurve follows the circle that fits the curve there, or its tangent if it is all but straight.
func pointOnCurve(p Point, at *curve.Point, outline *shape.Shape, c *curve.Curve) Point {
	const straight = 1e-6
	bend, skin := -at.Curvature.Dot(p.Normal), Skin(outline, c)
	isCorner := at.IsSharp && (p.Frame == SolidA || math.Abs(p.Normal.Dot(at.Tangent)) > straight)
	switch {
	case isCorner && p.OnA.Sub(p.OnB).Dot(p.Normal) > 0 && outline.Radius() > 0:
	case !isCorner && math.Abs(bend)*c.Size() > straight && (p.Frame == Line || bend > 0):
		p.OnB = at.Pos.AddScaled(-1/bend, p.Normal)
		p.setRound(1, Round{Radius: 1/bend + skin})
	default:
		p.OnB = at.Pos.AddScaled(skin, p.Normal)
		if p.Frame == Line {
			p.Frame = Fixed
		}
	}
	return p
}

// neighbors is the corners on either side of one, in a flat world.
func (p *placed) neighbors(index int) [2]vec.Vec3 {
	count := len(p.vertices)
	return [...]vec.Vec3{p.vertices[(index+count-1)%count], p.vertices[(index+1)%count]}
}

// faces reports whether a corner could touch something that lies in a direction from it, if the solid turned a little.
func (p *placed) faces(index int, direction vec.Vec3) bool {
	const little = 0.7 // the sine of that turn
	for _, next := range p.neighbors(index) {
		if next.Sub(p.vertices[index]).Unit().Dot(direction) > little {
			return false
		}
	}
	return true
}

// pokesThrough reports whether the curve passes between a corner and the rest of the solid.
func (p *placed) pokesThrough(index int, c *curve.Curve, at *curve.Point, normal vec.Vec3) bool {
	vertex := p.vertices[index]
	if p.Radius > 0 || len(p.normals) == 0 || normal.Dot(p.centre.Sub(at.Pos)) >= 0 {
		return false
	}
	for _, next := range p.neighbors(index) {
		side := next.Sub(vertex)
		if _, _, crosses := c.RayCast(vertex, side.Unit(), -1e-12*c.Scale(), side.Len()); crosses {
			return true
		}
	}
	return false
}

// CurveSeparation is Separation for a curve. room is scratch space.
func CurveSeparation(a *Solid, c *curve.Curve, room *[]Point) float64 {
	clear := c.Nearest(a.Pos).Pos.Sub(a.Pos).Len() - a.Shape.BoundingRadius()
	if a.Shape.IsRound() || clear > a.Shape.Thickness() {
		return clear - Skin(a.Shape, c)
	}
	least := a.Shape.Thickness()
	*room = OnCurve(a, c, nil, least, (*room)[:0])
	for i := range *room {
		least = min(least, (*room)[i].Gap)
	}
	return least
}
