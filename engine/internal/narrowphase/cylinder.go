package narrowphase

import (
	"math"

	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
)

// Cosines of a cylinder's tilt to a face. Beyond steepestCap its end is too steep to rest on. Beyond flattestSide it nearly stands,
// and the nearest point of its rim moves too fast to follow.
const steepestCap, flattestSide = 0.5, 0.95

// Round is a surface that curves about a point of contact's core: a sphere or, if it has an Axis, a circle about that.
// Following it, and not one point of the surface, keeps rolling exact. A negative radius is a hollow.
type Round struct {
	Radius float64
	Axis   vec.Vec3
}

// Offset goes from the core to the part of the surface that faces along a unit vector.
func (r Round) Offset(direction vec.Vec3) vec.Vec3 {
	if r.Axis != (vec.Vec3{}) {
		direction = direction.AddScaled(-direction.Dot(r.Axis), r.Axis).Unit()
	}
	return direction.Scale(r.Radius)
}

func (s *Solid) isCylinder() bool { return s.Shape.Kind() == shape.Cylinder }

// round is a cylinder's.
func (s *Solid) round() Round { return Round{s.Half.X, s.Axes.Y} }

// setRound gives side 0 or 1 of the point a Round.
func (p *Point) setRound(side int, round Round) {
	if p.Rounds == nil {
		p.Rounds = new([2]Round)
	}
	p.Rounds[side] = round
}

func (p *Point) surfaceOfA() vec.Vec3 {
	if p.Rounds == nil {
		return p.OnA
	}
	return p.OnA.Add(p.Rounds[0].Offset(p.Normal.Neg()))
}

func (p *Point) surfaceOfB() vec.Vec3 {
	if p.Rounds == nil {
		return p.OnB
	}
	return p.OnB.Add(p.Rounds[1].Offset(p.Normal))
}

// followCylinders moves each end of a point that is on a cylinder's side or rim to its axis.
func (p *Point) followCylinders(a, b *Solid) {
	const exact = 1e-6
	follow := func(side int, s *Solid, on *vec.Vec3, outward vec.Vec3) {
		if !s.isCylinder() || math.Abs(outward.Dot(s.Axes.Y)) > flattestSide {
			return
		}
		core := on.Sub(s.round().Offset(outward))
		if core.Sub(s.Pos).Cross(s.Axes.Y).Len() < exact*s.Half.X {
			*on = core
			p.setRound(side, s.round())
		}
	}
	follow(0, a, &p.OnA, p.Normal.Neg())
	if b != nil {
		follow(1, b, &p.OnB, p.Normal)
	}
}

// tryCurved tries the directions in which the side or a rim of the cylinder a may touch b.
func (c *convexPair) tryCurved(enough float64) {
	c.trySide(c.a, c.b)
	if c.b.isCylinder() {
		c.trySide(c.b, c.a)
	}
	for _, end := range [...]float64{-1, 1} {
		own := c.a.rim(end)
		for i := 0; i < len(c.b.polytope.Edges) && c.edge.gap <= enough; i++ {
			from, along := c.b.edge(c.b.polytope.Edges[i])
			nearest := from.AddScaled(min(max(own.origin.Sub(from).Dot(along)/along.Len2(), 0), 1), along)
			if nearest.Sub(own.origin).Len() < 2*own.radius { // a farther edge is clear of the side's axis too
				c.tryRim(&own, own.normalToLine(from, along.Unit()))
			}
		}
		for _, otherEnd := range [...]float64{-1, 1} {
			if c.b.isCylinder() && c.edge.gap <= enough {
				c.tryRims(&own, new(c.b.rim(otherEnd)))
			}
		}
	}
}

func (p *placed) rim(end float64) flat {
	normal := p.Axes.Y.Scale(end)
	return flat{origin: p.centre.AddScaled(p.Half.Y, normal), normal: normal, radius: p.Half.X, across: p.Axes.X}
}

// trySide takes the direction from a cylinder's axis to the nearest point of the other solid.
func (c *convexPair) trySide(own, other *placed) {
	line := localSegment(own.Solid, other.Solid)
	t := line.nearest(other.Solid)
	outward := other.Axes.Apply(other.gap(line.at(t)).Normal).Neg()
	on := own.centre.AddScaled(t*own.Half.Y, own.Axes.Y).Add(own.round().Offset(outward))
	normal := outward
	if own == c.a {
		normal = outward.Neg()
	}
	if gap := c.gapAlong(normal); gap > c.edge.gap {
		if own == c.b {
			on = on.AddScaled(gap, normal)
		}
		c.edge = axis{normal, gap, on}
	}
}

// tryRim takes a direction that points out of one of a's rims. One square to the axis is the side's.
func (c *convexPair) tryRim(rim *flat, outward vec.Vec3) {
	if gap := c.gapAlong(outward.Neg()); gap > c.edge.gap && outward.Dot(rim.normal) > 1e-12 {
		c.edge = axis{outward.Neg(), gap, rim.farthest(outward)}
	}
}

// farthest is the point of a disc that lies farthest along a direction.
func (f *flat) farthest(direction vec.Vec3) vec.Vec3 {
	return f.origin.AddScaled(f.radius, f.inPlane(direction).Unit())
}

// normalToLine is the direction out of a rim, and across a line, along which the gap between them is greatest.
// Seen along the line the rim is an ellipse, and this is its normal at the point nearest to the line.
func (f *flat) normalToLine(through, along vec.Vec3) vec.Vec3 {
	major := along.Cross(f.normal).Unit()
	minor, offset := major.Cross(along), through.Sub(f.origin)
	major = major.Scale(math.Copysign(1, major.Dot(offset)))
	x, y, ratio := major.Dot(offset), minor.Dot(offset), along.Dot(f.normal)
	if y <= 0 {
		return major
	}
	slope := func(s float64) float64 { // of the gap, as the direction turns from the major axis to the minor
		c := 1 - s
		return y*c - x*s + f.radius*(1-ratio*ratio)*c*s/max(math.Sqrt(c*c+ratio*ratio*s*s), math.SmallestNonzeroFloat64)
	}
	s := 1.0
	if x > 0 {
		s = findRoot(slope, sample{0, y}, sample{1, -x}, 0)
	}
	return major.Scale(1-s).AddScaled(s, minor).Unit()
}

// tryRims looks round b's rim for tangents whose nearest point to a's rim is on b's.
func (c *convexPair) tryRims(own, other *flat) {
	const samples = 16
	if own.origin.Sub(other.origin).Len() > own.radius+other.radius+min(own.radius, other.radius) {
		return
	}
	var outward vec.Vec3
	sideways := other.normal.Cross(other.across)
	ahead := func(angle float64) float64 {
		turn := vec.Polar(1, angle)
		radial := other.across.Scale(turn.X).AddScaled(turn.Y, sideways)
		point, tangent := other.origin.AddScaled(other.radius, radial), other.normal.Cross(radial)
		outward = own.normalToLine(point, tangent)
		return own.farthest(outward).Sub(point).Dot(tangent)
	}
	last := sample{0, ahead(0)}
	for i := 1.0; i <= samples; i++ {
		next := sample{2 * math.Pi * i / samples, ahead(2 * math.Pi * i / samples)}
		if last.value >= 0 != (next.value >= 0) {
			sign := math.Copysign(1, last.value)
			ahead(findRoot(func(angle float64) float64 { return sign * ahead(angle) },
				sample{last.at, sign * last.value}, sample{next.at, sign * next.value}, 1e-14*other.radius))
			c.tryRim(own, outward)
		}
		last = next
	}
}

// addEndsOfSide lets a cylinder lie steadily along an edge or another cylinder.
func (c *convexPair) addEndsOfSide(m *manifold) {
	gapAt := func(point vec.Vec3) (float64, vec.Vec3) { return c.b.Surface(c.b.Pos.Add(point)) }
	from, to := c.b.lineFacing(c.edge.normal)
	own := c.a.Axes.Y
	start, end := from.Sub(c.a.centre).Dot(own), to.Sub(c.a.centre).Dot(own)
	if math.Abs(to.Sub(from).Unit().Dot(own)) < aligned || min(start, end) >= c.a.Half.Y || max(start, end) <= -c.a.Half.Y {
		return
	}
	for _, station := range [...]float64{start, end} {
		core := c.a.centre.AddScaled(min(max(station, -c.a.Half.Y), c.a.Half.Y), own)
		_, normal := gapAt(core)
		on := core.Add(c.a.round().Offset(normal.Neg()))
		gap, _ := gapAt(on)
		m.add(on, normal, gap, Fixed)
	}
}

func cylinderOnPlane(a *Solid, origin, normal vec.Vec3, margin float64, points []Point) []Point {

	own, plane := a.from(a.Pos), flat{origin: origin.Sub(a.Pos), normal: normal}
	add := func(on vec.Vec3) {
		if height := plane.height(on); height <= margin {
			point := Point{OnA: a.Pos.Add(on), OnB: a.Pos.Add(on.AddScaled(-height, normal)), Normal: normal, Gap: height}
			point.followCylinders(a, nil)
			points = append(points, point)
		}
	}
	cosine := math.Abs(a.Axes.Y.Dot(normal))
	if cosine < flattestSide {
		from, to := own.lineFacing(normal.Neg())
		add(from)
		add(to)
	} else {
		own.flatFacing(normal.Neg()).visitRim(&plane, 0, add)
	}
	return points
}
