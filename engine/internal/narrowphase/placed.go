package narrowphase

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
)

// placed is a convex solid measured from a nearby origin, along the world's axes. A cylinder has no polytope.
type placed struct {
	*Solid
	centre   vec.Vec3
	polytope shape.Polytope
	vertices []vec.Vec3
	normals  []vec.Vec3

	room   [8]vec.Vec3
	facing flat
	// For a solid that has pieces:
	piece       Solid
	otherPieces otherPieces
}

// scratch is the solid's own working space.
func (s *Solid) scratch() *placed {
	if s.room == nil {
		s.room = &placed{}
	}
	return s.room
}

// from is valid until the solid's next use.
func (s *Solid) from(origin vec.Vec3) *placed {
	p := s.scratch()
	p.Solid, p.centre = s, s.Pos.Sub(origin)
	p.vertices, p.normals = p.vertices[:0], p.normals[:0]
	p.polytope = shape.Polytope{}
	if s.isCylinder() {
		return p
	}
	p.polytope = s.Shape.Polytope(&p.room)
	for _, vertex := range p.polytope.Vertices {
		p.vertices = append(p.vertices, p.centre.Add(s.Axes.Apply(vertex)))
	}
	for i := range p.polytope.Faces {
		p.normals = append(p.normals, s.Axes.Apply(p.polytope.Faces[i].Normal))
	}
	return p
}

// farthest is the vertex that lies farthest along a direction, and how far.
func (p *placed) farthest(direction vec.Vec3) (index int, reach float64) {
	reach = math.Inf(-1)
	for i := range p.vertices {
		if along := p.vertices[i].Dot(direction); along > reach {
			index, reach = i, along
		}
	}
	return index, reach
}

// reach is how far the solid extends from the origin along a unit vector.
func (p *placed) reach(direction vec.Vec3) float64 {
	if p.isCylinder() {
		return p.centre.Dot(direction) + p.Support(direction)
	}
	_, reach := p.farthest(direction)
	return reach
}

// flatFacing is the flat side that is turned most along a direction, among those that reach farthest that way.
func (p *placed) flatFacing(direction vec.Vec3) *flat {
	f := &p.facing
	f.corners, f.sides = f.corners[:0], f.sides[:0]
	if p.isCylinder() {
		f.normal = p.Axes.Y.Scale(math.Copysign(1, p.Axes.Y.Dot(direction)))
		f.origin = p.centre.AddScaled(p.Half.Y, f.normal)
		f.radius, f.across = p.Half.X, p.Axes.X
		return f
	}
	vertex, _ := p.farthest(direction)
	var face *shape.Face
	best := math.Inf(-1)
	for i, normal := range p.normals {
		if cosine := normal.Dot(direction); cosine > best && slices.Contains(p.polytope.Faces[i].Corners, vertex) {
			face, best = &p.polytope.Faces[i], cosine
			f.normal = normal
		}
	}
	for k, corner := range face.Corners {
		f.corners, f.sides = append(f.corners, p.vertices[corner]), append(f.sides, p.Axes.Apply(face.Sides[k]))
	}
	f.origin, f.radius = f.corners[0], 0
	return f
}

// lineFacing is the straight part of the outline that reaches farthest along a direction and lies most nearly across it.
func (p *placed) lineFacing(direction vec.Vec3) (from, to vec.Vec3) {
	if p.isCylinder() {
		middle := p.centre.Add(p.round().Offset(direction))
		return middle.AddScaled(-p.Half.Y, p.Axes.Y), middle.AddScaled(p.Half.Y, p.Axes.Y)
	}
	vertex, _ := p.farthest(direction)
	from, to = p.vertices[vertex], p.vertices[vertex]
	least := math.Inf(1)
	for _, edge := range p.polytope.Edges {
		a, b := p.vertices[edge.Ends[0]], p.vertices[edge.Ends[1]]
		if slices.Contains(edge.Ends[:], vertex) {
			if slope := math.Abs(b.Sub(a).Unit().Dot(direction)); slope < least {
				from, to, least = a, b, slope
			}
		}
	}
	return from, to
}
