package shape

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

// Polytope is a convex polyhedron or, in a flat world, a convex polygon, whose faces have two corners each.
type Polytope struct {
	Vertices []vec.Vec3
	Faces    []Face
	Edges    []Edge // none in a flat world
}

// Face is one face of a Polytope.
type Face struct {
	Normal  vec.Vec3
	Corners []int      // anticlockwise from outside
	Sides   []vec.Vec3 // by corner: the outward normal, in the face's plane, of the side that starts there
}

// Edge is where two faces meet.
type Edge struct{ Ends, Faces [2]int }

// The faces and edges of any box, and those of a flat capsule's axis.
var (
	unitCube, _ = convexHull(boxVertices(Shape{box: geometry.RoundedBox{Half: vec.XYZ(1, 1, 1)}}))
	unitSquare  = flatPolytope([]vec.Vec3{vec.XY(-1, -1), vec.XY(1, -1), vec.XY(1, 1), vec.XY(-1, 1)})
	unitSegment = flatPolytope([]vec.Vec3{vec.XY(0, -1), vec.XY(0, 1)})
	unitPoint   = Polytope{Vertices: make([]vec.Vec3, 1)}
)

// Polytope is the core of a convex shape that is no cylinder: all that lies Radius inside it. Its vertices may be put in room.
// A capsule's has faces only across the x-y plane.
func (s *Shape) Polytope(room *[8]vec.Vec3) Polytope {
	var unit Polytope
	switch {
	case s.detail != nil:
		return s.polytope
	case s.IsRound():
		return unitPoint
	case s.kind == Capsule:
		unit = unitSegment
	case s.flat:
		unit = unitSquare
	default:
		unit = unitCube
	}
	half := s.box.Half
	for i, v := range unit.Vertices {
		room[i] = vec.XYZ(v.X*half.X, v.Y*half.Y, v.Z*half.Z)
	}
	return Polytope{room[:len(unit.Vertices)], unit.Faces, unit.Edges}
}

// flatPolytope takes the corners anticlockwise.
func flatPolytope(corners []vec.Vec3) Polytope {
	p := Polytope{Vertices: corners}
	for i, corner := range corners {
		next := (i + 1) % len(corners)
		along := corners[next].Sub(corner).Unit()
		p.Faces = append(p.Faces, Face{vec.XY(along.Y, -along.X), []int{i, next}, []vec.Vec3{along.Neg(), along}})
	}
	return p
}

func polytopeVertices(s Shape) []vec.Vec3 { return slices.Clone(s.polytope.Vertices) }

// Support is how far it extends along a vector.
func (p *Polytope) Support(direction vec.Vec3) float64 {
	reach := math.Inf(-1)
	for i := range p.Vertices {
		if along := p.Vertices[i].Dot(direction); along > reach {
			reach = along
		}
	}
	return reach
}

// Height is how far a point is in front of a face.
func (p *Polytope) Height(f *Face, point vec.Vec3) float64 {
	return f.Normal.Dot(point.Sub(p.Vertices[f.Corners[0]]))
}

// IsOver reports whether a point is within a face's sides.
func (p *Polytope) IsOver(f *Face, point vec.Vec3) bool {
	for k, side := range f.Sides {
		if side.Dot(point.Sub(p.Vertices[f.Corners[k]])) > 0 {
			return false
		}
	}
	return true
}

func (p *Polytope) gap(point vec.Vec3) geometry.Gap {
	var highest *Face
	height := math.Inf(-1)
	for i := range p.Faces {
		if h := p.Height(&p.Faces[i], point); h > height {
			highest, height = &p.Faces[i], h
		}
	}
	if height <= 0 || p.IsOver(highest, point) {
		return geometry.Gap{Width: height, Normal: highest.Normal}
	}
	nearest := geometry.Gap{Width: math.Inf(1)}
	trySegment := func(from, to int) {
		offset, along := point.Sub(p.Vertices[from]), p.Vertices[to].Sub(p.Vertices[from])
		share, curl := min(max(offset.Dot(along)/along.Len2(), 0), 1), vec.XYZ(1, 1, 1)
		offset = offset.AddScaled(-share, along)
		if share > 0 && share < 1 {
			curl = vec.Vec3{X: 1}
		}
		if distance := offset.Len(); distance < nearest.Width {
			nearest = geometry.Gap{Width: distance, Normal: offset.Unit(), Curl: curl}
		}
	}
	for _, edge := range p.Edges {
		trySegment(edge.Ends[0], edge.Ends[1])
	}
	for i := 0; i < len(p.Faces) && len(p.Edges) == 0; i++ {
		trySegment(p.Faces[i].Corners[0], p.Faces[i].Corners[1])
	}
	const noise = 1e-9 // of the point's distance from the centre; a shorter offset has no sure direction
	if nearest.Width <= noise*point.Len() {
		return geometry.Gap{Width: height, Normal: highest.Normal}
	}
	return nearest
}

// halfWidth is half of the least width across a face.
func (p *Polytope) halfWidth() float64 {
	least := math.Inf(1)
	for i := range p.Faces {
		normal := p.Faces[i].Normal
		least = min(least, p.Support(normal)+p.Support(normal.Neg()))
	}
	return least / 2
}
