package curve

import (
	"math"

	"github.com/simsh/simsh/engine/vec"
)

type sphere struct {
	centre vec.Vec3
	radius float64
}

func (s *sphere) distanceTo(point vec.Vec3) float64 { return point.Sub(s.centre).Len() - s.radius }

// bound fills in the node of the tree that holds the pieces from first up to end.
func (c *Curve) bound(node, first, end int) sphere {
	s := &c.tree[node]
	if end-first == 1 {
		s.centre = c.pieces[first].terms[0]
		for _, term := range c.pieces[first].terms[1:] {
			s.radius += term.Len() * (1 + 1e-9)
		}
		return *s
	}
	middle := (first + end) / 2
	left, right := c.bound(2*node+1, first, middle), c.bound(2*node+2, middle, end)
	offset := right.centre.Sub(left.centre)
	low, high := min(-left.radius, offset.Len()-right.radius), max(left.radius, offset.Len()+right.radius)
	*s = sphere{left.centre.AddScaled((low+high)/2, offset.Unit()), (high - low) / 2}
	return *s
}

// visitPieces visits those that may be within reach of a point, the nearer first. The visitor may lower the reach.
func (c *Curve) visitPieces(node, first, end int, point vec.Vec3, reach *float64, visit func(index int)) {
	middle := (first + end) / 2
	switch {
	case c.tree[node].distanceTo(point) > *reach:
	case end-first == 1:
		visit(first)
	case c.tree[2*node+1].distanceTo(point) <= c.tree[2*node+2].distanceTo(point):
		c.visitPieces(2*node+1, first, middle, point, reach, visit)
		c.visitPieces(2*node+2, middle, end, point, reach, visit)
	default:
		c.visitPieces(2*node+2, middle, end, point, reach, visit)
		c.visitPieces(2*node+1, first, middle, point, reach, visit)
	}
}

// root is the point of a piece at which a function changes sign, given its value at the start. f also gives its rate with distance.
// It uses Newton's method, kept inside a bracket.
func (c *Curve) root(index int, low, high, atLow float64, f func(p *Point) (value, slope float64)) Point {
	const mostSteps, settled = 100, 1e-15
	t := (low + high) / 2
	for step := 0; ; step++ {
		point, speed := c.atWithSpeed(index, t)
		value, slope := f(&point)
		if value < 0 == (atLow < 0) {
			low = t
		} else {
			high = t
		}
		next := t - value/(slope*speed)
		if math.Abs(next-t)*speed <= settled*(c.size+point.Pos.Len()) || high-low < settled || step == mostSteps {
			return point
		}
		if !(next > low && next < high) {
			next = (low + high) / 2
		}
		t = next
	}
}

// visitMinima visits the points of a piece at which a function is less than on either side. slope gives its rate along the curve,
// and the rate of that. A junction belongs to the later piece.
func (c *Curve) visitMinima(index int, slope func(p *Point) (value, rate float64), visit func(Point)) {
	p, previous := &c.pieces[index], c.previous(index)
	atStart, _ := slope(&p.start)
	atEnd, _ := slope(&p.end)
	before := 0.0
	if previous != nil {
		before, _ = slope(&previous.end)
	}
	if atStart >= 0 && before <= 0 {
		visit(p.start)
	}
	if atStart < 0 && atEnd > 0 {
		visit(c.root(index, -1, 1, atStart, slope))
	}
	if atEnd <= 0 && index == len(c.pieces)-1 && !c.closed {
		visit(p.end)
	}
}

func distanceSlope(to vec.Vec3) func(p *Point) (value, rate float64) {
	return func(p *Point) (value, rate float64) {
		offset := p.Pos.Sub(to)
		return offset.Dot(p.Tangent), 1 + offset.Dot(p.Curvature)
	}
}

// VisitNear visits each point within reach of another that is nearer to it than those on either side.
func (c *Curve) VisitNear(to vec.Vec3, reach float64, visit func(Point)) {
	c.visitPieces(0, 0, len(c.pieces), to, &reach, func(index int) {
		c.visitMinima(index, distanceSlope(to), func(p Point) {
			if p.Pos.Sub(to).Len() <= reach {
				visit(p)
			}
		})
	})
}

// VisitLowest visits the points, perhaps within reach of a centre, that are lower along a direction than those on either side.
// A corner counts if it is within slack radians of that.
func (c *Curve) VisitLowest(up, centre vec.Vec3, reach, slack float64, visit func(Point)) {
	c.visitPieces(0, 0, len(c.pieces), centre, &reach, func(index int) {
		c.visitMinima(index, func(p *Point) (value, rate float64) {
			value = p.Tangent.Dot(up)
			if p.IsSharp && math.Abs(value) < slack && len(c.pieces[c.pieceAt(p.Place)].terms) == 2 {
				value = 0
			}
			return value, p.Curvature.Dot(up)
		}, visit)
	})
}

// VisitCorners visits those within reach of a point, with the two directions in which the curve leaves each.
func (c *Curve) VisitCorners(near vec.Vec3, reach float64, visit func(corner vec.Vec3, legs [2]vec.Vec3)) {
	c.visitPieces(0, 0, len(c.pieces), near, &reach, func(index int) {
		if start, previous := &c.pieces[index].start, c.previous(index); previous != nil && start.IsSharp && start.Pos.Sub(near).Len() <= reach {
			visit(start.Pos, [...]vec.Vec3{previous.end.Tangent.Neg(), start.Tangent})
		}
	})
}

// Nearest is the curve's nearest point to another.
func (c *Curve) Nearest(to vec.Vec3) Point {
	nearest := c.pieces[0].start
	reach := math.Inf(1)
	try := func(p Point) {
		if distance := p.Pos.Sub(to).Len(); distance < reach {
			nearest, reach = p, distance
		}
	}
	c.visitPieces(0, 0, len(c.pieces), to, &reach, func(index int) { c.visitMinima(index, distanceSlope(to), try) })
	return nearest
}

// NearestFrom slides along the curve from a place, for as long as that brings it nearer to a point. So it keeps to its branch at a crossing.
func (c *Curve) NearestFrom(place float64, to vec.Vec3) Point {
	count, index, slope := len(c.pieces), c.pieceAt(place), distanceSlope(to)
	for step, direction := 0, 0; step <= count; step++ {
		p := &c.pieces[index]
		atStart, _ := slope(&p.start)
		atEnd, _ := slope(&p.end)
		switch {
		case atStart < 0 && atEnd > 0:
			return c.root(index, -1, 1, atStart, slope)
		case atStart >= 0 && (direction > 0 || c.previous(index) == nil):
			return p.start
		case atStart >= 0:
			direction = -1
		case direction < 0 || index == count-1 && !c.closed:
			return p.end
		default:
			direction = 1
		}
		index = (index + direction + count) % count
	}
	return c.Nearest(to)
}

// RayCast is where a ray in the x-y plane first crosses a flat curve, beyond least and within most.
func (c *Curve) RayCast(origin, direction vec.Vec3, least, most float64) (distance float64, at Point, hit bool) {
	left := vec.XY(-direction.Y, direction.X)
	side := func(p *Point) (value, slope float64) { return p.Pos.Sub(origin).Dot(left), p.Tangent.Dot(left) }
	try := func(index int, from, to *Point) {
		before, _ := side(from)
		if after, _ := side(to); before < 0 != (after < 0) {
			point := c.root(index, 2*(from.Place-float64(index))-1, 2*(to.Place-float64(index))-1, before, side)
			if along := point.Pos.Sub(origin).Dot(direction); along > least && along <= most {
				distance, most = along, along
				at, hit = point, true
			}
		}
	}
	reach := most
	c.visitPieces(0, 0, len(c.pieces), origin, &reach, func(index int) {
		p := &c.pieces[index]
		middle := p.end
		if heading := p.start.Tangent.Dot(left); heading*p.end.Tangent.Dot(left) < 0 { // it may cross twice
			middle = c.root(index, -1, 1, heading, func(p *Point) (float64, float64) { return p.Tangent.Dot(left), p.Curvature.Dot(left) })
		}
		try(index, &p.start, &middle)
		try(index, &middle, &p.end)
		reach = most
	})
	return distance, at, hit
}
