package narrowphase

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
)

// Polygons, hulls, boxes and cylinders meet by the separating axis test. The gap along any direction is at most the distance,
// and the greatest is along a face's normal or across two edges or rims.

const (
	// aligned is the cosine above which a face's several points are preferred to an edge's one, since they give a steady rest.
	aligned = 0.99
	// flush, as a share of the size, lets the least twist leave the corners of a face on its twin.
	flush = 1e-4
)

// axis is a direction from b to a, with the gap along it.
type axis struct {
	normal vec.Vec3
	gap    float64
	onA    vec.Vec3 // where two edges or rims meet
}

// convexPair is two convex solids, measured from b's centre.
type convexPair struct {
	a, b       *placed
	face, edge axis // the best of each sort
	faceOfA    bool
}

func (c *convexPair) gap() float64 { return max(c.face.gap, c.edge.gap) }

func (c *convexPair) gapAlong(normal vec.Vec3) float64 {
	return -c.a.reach(normal.Neg()) - c.b.reach(normal)
}

// findAxes stops at any gap above enough. If either solid is a cylinder, a is.
func findAxes(a, b *Solid, enough float64) convexPair {
	c := convexPair{a: a.from(b.Pos), b: b.from(b.Pos)}
	c.face.gap, c.edge.gap = math.Inf(-1), math.Inf(-1)
	c.tryFaces(c.b, c.a, enough)
	c.tryFaces(c.a, c.b, enough)
	switch {
	case c.face.gap > enough:
	case a.isCylinder():
		c.tryCurved(enough)
	default:
		c.tryEdges()
	}
	return c
}

func (c *convexPair) tryFaces(own, other *placed, enough float64) {
	try := func(normal vec.Vec3, level float64) {
		if gap := -other.reach(normal.Neg()) - level; gap > c.face.gap {
			c.face, c.faceOfA = axis{normal: normal, gap: gap}, own == c.a
			if c.faceOfA {
				c.face.normal = normal.Neg()
			}
		}
	}
	if own.isCylinder() {
		for _, normal := range [...]vec.Vec3{own.Axes.Y, own.Axes.Y.Neg()} {
			try(normal, normal.Dot(own.centre)+own.Half.Y)
		}
	}
	for i := 0; i < len(own.normals) && c.face.gap <= enough; i++ {
		try(own.normals[i], own.normals[i].Dot(own.vertices[own.polytope.Faces[i].Corners[0]]))
	}
}

// tryEdges looks only at edges whose arcs of normals cross, since no others can touch (Gregorius 2013).
func (c *convexPair) tryEdges() {
	const parallel = 1e-6
	for _, edgeA := range c.a.polytope.Edges {
		fromA, alongA := c.a.edge(edgeA)
		left, right := c.a.normals[edgeA.Faces[0]], c.a.normals[edgeA.Faces[1]]
		for _, edgeB := range c.b.polytope.Edges {
			first, second := c.b.normals[edgeB.Faces[0]], c.b.normals[edgeB.Faces[1]]
			if first.Dot(alongA)*second.Dot(alongA) >= 0 {
				continue
			}
			fromB, alongB := c.b.edge(edgeB)
			across := alongA.Cross(alongB)
			if left.Dot(alongB)*right.Dot(alongB) >= 0 || across.Len2() < parallel*parallel*alongA.Len2()*alongB.Len2() {
				continue
			}
			normal := across.Unit().Scale(math.Copysign(1, across.Dot(first.Add(second))))
			if gap := normal.Dot(fromA.Sub(fromB)); gap > c.edge.gap && normal.Dot(left.Add(right)) < 0 {
				share := fromB.Sub(fromA).Cross(alongB).Dot(across) / across.Len2()
				c.edge = axis{normal, gap, fromA.AddScaled(min(max(share, 0), 1), alongA)}
			}
		}
	}
}

func (p *placed) edge(e shape.Edge) (from, along vec.Vec3) {
	return p.vertices[e.Ends[0]], p.vertices[e.Ends[1]].Sub(p.vertices[e.Ends[0]])
}

func convexSeparation(a, b *Solid) float64 {
	const clear = 0.1 // of the thickness; a wider gap need not be exact
	return new(findAxes(a, b, clear*min(a.Shape.Thickness(), b.Shape.Thickness()))).gap()
}

func convexManifold(a, b *Solid, margin float64, points []Point) []Point {
	c := findAxes(a, b, margin)
	if c.gap() > margin {
		return points
	}
	m := manifold{a: a, b: b, margin: margin, points: points, first: len(points), size: 2 * min(a.Shape.Thickness(), b.Shape.Thickness())}
	const roundOff = 1e-12
	edgeIsBest := c.edge.gap > c.face.gap+roundOff*m.size
	if !edgeIsBest || c.edge.normal.Dot(c.face.normal) > aligned {
		c.preferFixed()
		c.addFace(&m)
	}
	// A face's points are exact on straight edges, but not on curved ones.
	if edgeIsBest && (len(m.points) == m.first || a.isCylinder()) {
		m.add(c.edge.onA, c.edge.normal, c.edge.gap, Fixed)
		if a.isCylinder() {
			c.addEndsOfSide(&m)
		}
	}
	return m.points
}

// preferFixed exchanges a moving solid's face for a fixed solid's that is parallel to it.
func (c *convexPair) preferFixed() {
	const parallel = 1 - 1e-6
	other, sign := c.a, -1.0
	if c.faceOfA {
		other, sign = c.b, 1
	}
	if !other.Fixed {
		return
	}
	if normal := other.flatFacing(c.face.normal.Scale(sign)).normal.Scale(sign); normal.Dot(c.face.normal) > parallel {
		c.face.normal = normal
		c.faceOfA = !c.faceOfA
	}
}

// addFace adds the points at which the other solid's nearest side lies over the best face.
func (c *convexPair) addFace(m *manifold) {
	own, other, outward, frame := c.b, c.a, c.face.normal, SolidB
	if c.faceOfA {
		own, other, outward, frame = c.a, c.b, outward.Neg(), SolidA
	}
	face, facing, slack := own.flatFacing(outward), other.flatFacing(outward.Neg()), flush*m.size
	add := func(onOther vec.Vec3) {
		gap := face.height(onOther)
		if c.faceOfA {
			onOther = onOther.AddScaled(-gap, outward)
		}
		m.add(onOther, c.face.normal, gap, frame)
	}
	cosine := -facing.normal.Dot(outward)
	if other.isCylinder() && cosine < flattestSide {
		from, to := other.lineFacing(outward.Neg())
		face.visitPart(from, to, slack, add)
	}
	if !other.isCylinder() || cosine > steepestCap {
		facing.visitOutline(face, slack, add)
	}
	if len(face.corners) != 2 && cosine > steepestCap {
		face.visitOutline(facing, slack, func(point vec.Vec3) {
			if facing.radius > 0 || face.radius > 0 || slices.Contains(face.corners, point) { // two polygons' crossings are in already
				if onOther := point.AddScaled(facing.height(point)/cosine, outward); facing.holds(onOther, slack) || facing.radius > 0 {
					add(onOther)
				}
			}
		})
	}
	for _, vertex := range other.vertices { // those of the next side, for a solid that rolls
		if height := face.height(vertex); height <= m.margin && height < face.height(other.centre) && face.holds(vertex, slack) {
			add(vertex)
		}
	}
}

// manifold gathers the points of two solids, given on A's surface and from B's centre.
type manifold struct {
	a, b         *Solid
	margin, size float64
	points       []Point
	first        int
}

// add keeps the deeper of two points that are all but the same.
func (m *manifold) add(onA, normal vec.Vec3, gap float64, frame NormalFrame) {
	const same, roundOff = 1e-3, 1e-13
	if gap > m.margin {
		return
	}
	point := Point{OnA: m.b.Pos.Add(onA), OnB: m.b.Pos.Add(onA.AddScaled(-gap, normal)), Normal: normal, Gap: gap, Frame: frame}
	index := m.first
	for index < len(m.points) && m.points[index].surfaceOfA().Sub(point.OnA).Len2() > same*same*m.size*m.size {
		index++
	}
	point.followCylinders(m.a, m.b)
	if index == len(m.points) {
		m.points = append(m.points, point)
	} else if gap < m.points[index].Gap-roundOff*m.size {
		m.points[index] = point
	}
}
