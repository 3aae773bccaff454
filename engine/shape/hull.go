package shape

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/vec"
)

// mostHullPoints counts those inside too.
const mostHullPoints = 100_000

func newHull(points []vec.Vec3, flat bool) (Shape, error) {
	if flat {
		return Shape{}, errors.New("a hull needs dims = 3; in a flat world use polygon")
	}
	polytope, err := convexHull(points)
	if err != nil {
		return Shape{}, err
	}
	var mass massProperties
	origin := polytope.Vertices[0]
	for _, face := range polytope.Faces {
		corner := func(k int) vec.Vec3 { return polytope.Vertices[face.Corners[k]].Sub(origin) }
		for k := range face.Corners[2:] {
			mass.addTetrahedron(corner(0), corner(k+1), corner(k+2))
		}
	}
	s := Shape{kind: Hull, detail: mass.finish(origin, false)}
	for i, vertex := range polytope.Vertices {
		polytope.Vertices[i] = vertex.Sub(s.centre)
	}
	s.polytope = polytope
	s.thickness = polytope.halfWidth()
	s.bound()
	return s, nil
}

// wrapper finds a convex hull a face at a time, by turning a plane about each edge (gift wrapping).
// Unlike methods that make triangles, it gives points that share a plane one face.
type wrapper struct {
	Polytope
	points []vec.Vec3
	slack  float64
	open   map[[2]int]int // the face to the left of each edge whose other face is yet to be found
}

func convexHull(points []vec.Vec3) (Polytope, error) {
	extent, err := extentOf("hull", points, 4, mostHullPoints)
	if err != nil {
		return Polytope{}, err
	}
	w := wrapper{points: points, slack: negligible * extent, open: map[[2]int]int{}}
	// A plane that touches the lowest point is turned onto a second, and then a third.
	first := slices.MinFunc(points, func(a, b vec.Vec3) int {
		return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X), cmp.Compare(a.Z, b.Z))
	})
	normal, second := w.turnPlane(first, vec.XYZ(0, 0, 1), vec.XY(0, -1))
	normal, _ = w.turnPlane(first, second.Sub(first).Unit(), normal)
	const thinnest = 1e-7
	if !slices.ContainsFunc(points, func(p vec.Vec3) bool { return normal.Dot(first.Sub(p)) > thinnest*extent }) {
		return Polytope{}, errors.New("the hull is flat, since its corners lie in one plane; add a corner off that plane to give it a thickness")
	}
	w.addFace(first, normal)
	for i := 0; i < len(w.Faces); i++ {
		if len(w.Vertices) > MostCorners || len(w.Faces) > 2*MostCorners {
			return Polytope{}, fmt.Errorf("the hull has more than %d corners; give fewer, or use a radius or a cylinder for what is round", MostCorners)
		}
		face := w.Faces[i]
		for k, from := range face.Corners {
			to := face.Corners[(k+1)%len(face.Corners)]
			if _, isOpen := w.open[[2]int{from, to}]; isOpen {
				normal, _ := w.turnPlane(w.Vertices[from], w.Vertices[to].Sub(w.Vertices[from]).Unit(), face.Normal)
				w.addFace(w.Vertices[from], normal)
			}
		}
	}
	if len(w.open) > 0 {
		return Polytope{}, errors.New("some of the hull's corners are so nearly in one plane that its faces are unclear; round them to fewer digits")
	}
	return w.Polytope, nil
}

// turnPlane turns a plane that has every point behind it about a line in it, until it meets a point.
func (w *wrapper) turnPlane(origin, axis, normal vec.Vec3) (turned, met vec.Vec3) {
	forward, least := axis.Cross(normal), math.Inf(1)
	for _, point := range w.points {
		offset := point.Sub(origin)
		across := vec.XY(forward.Dot(offset), math.Abs(normal.Dot(offset)))
		if angle := across.Angle(); angle < least && across.Len() > w.slack {
			least, met = angle, point
		}
	}
	return met.Sub(origin).Cross(axis).Unit(), met
}

// addFace adds the outline of the points in a plane.
func (w *wrapper) addFace(origin, normal vec.Vec3) {
	face := Face{Normal: normal}
	corners := w.outline(origin, normal)
	for k, corner := range corners {
		index := slices.IndexFunc(w.Vertices, func(v vec.Vec3) bool { return v.Sub(corner).Len() <= w.slack })
		if index < 0 {
			index = len(w.Vertices)
			w.Vertices = append(w.Vertices, corner)
		}
		face.Corners = append(face.Corners, index)
		face.Sides = append(face.Sides, corners[(k+1)%len(corners)].Sub(corner).Cross(normal).Unit())
	}
	for k, from := range face.Corners {
		to := face.Corners[(k+1)%len(face.Corners)]
		if other, found := w.open[[2]int{to, from}]; found {
			delete(w.open, [2]int{to, from})
			w.Edges = append(w.Edges, Edge{[2]int{from, to}, [2]int{len(w.Faces), other}})
		} else {
			w.open[[2]int{from, to}] = len(w.Faces)
		}
	}
	w.Faces = append(w.Faces, face)
}

// outline wraps the points in a plane, anticlockwise.
func (w *wrapper) outline(origin, normal vec.Vec3) (corners []vec.Vec3) {
	within := slices.DeleteFunc(slices.Clone(w.points), func(p vec.Vec3) bool { return normal.Dot(origin.Sub(p)) > w.slack })
	start := slices.MaxFunc(within, func(a, b vec.Vec3) int { return cmp.Compare(a.Sub(origin).Len2(), b.Sub(origin).Len2()) })
	for at := start; len(corners) == 0 || at.Sub(start).Len() > w.slack && len(corners) <= MostCorners; {
		corners = append(corners, at)
		var side, next vec.Vec3
		for _, point := range within {
			offset := point.Sub(at)
			right, slack := normal.Dot(offset.Cross(side)), w.slack*max(side.Len(), offset.Len())
			if right > slack || right >= -slack && offset.Len2() > side.Len2() {
				side, next = offset, point
			}
		}
		at = next
	}
	return corners
}
