package picture

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/curve"
	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/plots/scene"
)

// shapeCache turns the engine's shapes and curves, which never change, into those of a scene. The zero value is ready.
type shapeCache struct {
	byShape map[*shape.Shape]*scene.Geometry
	// byContent lets bodies share a geometry, though each was given its own list of corners.
	byContent map[string]*scene.Geometry
	polylines map[*curve.Curve][]scene.Vector
	lastID    int
}

// trim starts afresh once the cache holds far more than is in use. It comes before each scene.
func (c *shapeCache) trim(inUse int) {
	const spare = 1000
	if c.byShape == nil || len(c.byShape)+len(c.polylines) > 2*inUse+spare {
		c.byShape = map[*shape.Shape]*scene.Geometry{}
		c.byContent = map[string]*scene.Geometry{}
		c.polylines = map[*curve.Curve][]scene.Vector{}
	}
}

func sceneVectors(points []vec.Vec3) []scene.Vector {
	return xslices.Map(points, func(v vec.Vec3) scene.Vector { return scene.Vector(v) })
}

func axesOf(m vec.Mat3) [3]scene.Vector {
	return [3]scene.Vector{scene.Vector(m.X), scene.Vector(m.Y), scene.Vector(m.Z)}
}

func (c *shapeCache) polyline(line *curve.Curve) []scene.Vector {
	const tolerance = 3e-5 // of its size, which shows no facets even when magnified ten times
	if c.polylines[line] == nil {
		c.polylines[line] = sceneVectors(line.Polyline(tolerance))
	}
	return c.polylines[line]
}

// bodyOf is a body that has a shape and nothing else.
func (c *shapeCache) bodyOf(s *shape.Shape) (body scene.Body, err error) {
	body.Shape, err = scene.ParseShape(s.Kind().String())
	bounds := s.Bounds()
	body.Radius = s.Radius()
	body.Size = scene.Vector(bounds.Half.Scale(2))
	if kind := s.Kind(); err != nil || kind != shape.Polygon && kind != shape.Hull && kind != shape.Compound {
		return body, err
	}
	body.Geometry = c.byShape[s]
	if body.Geometry == nil {
		body.Geometry, err = c.geometryOf(s)
		c.byShape[s] = body.Geometry
	}
	return body, err
}

func (c *shapeCache) geometryOf(s *shape.Shape) (*scene.Geometry, error) {
	g := &scene.Geometry{}
	switch s.Kind() {
	case shape.Polygon:
		g.Vertices = sceneVectors(s.Corners())
		g.Faces = convexFaces(s)
	case shape.Hull:
		polytope := s.Polytope(nil)
		g.Vertices = sceneVectors(polytope.Vertices)
		g.Faces = xslices.Map(polytope.Faces, func(f shape.Face) scene.Face { return scene.Face{Normal: scene.Vector(f.Normal), Corners: f.Corners} })
	default:
		for _, piece := range s.Parts() {
			part, err := c.bodyOf(&piece.Shape)
			if err != nil {
				return nil, err
			}
			delete(c.byShape, &piece.Shape) // It is only a copy.
			part.Center = scene.Vector(piece.Pos)
			part.Axes = axesOf(piece.Axes)
			g.Parts = append(g.Parts, part)
		}
	}
	content := fmt.Sprint(*g)
	if c.byContent[content] == nil {
		c.lastID++
		g.ID = c.lastID
		c.byContent[content] = g
	}
	return c.byContent[content], nil
}

// convexFaces lists the corners of a polygon that lie on each of its convex pieces.
func convexFaces(polygon *shape.Shape) []scene.Face {
	slack := 1e-9 * polygon.BoundingRadius()
	pieces := polygon.Pieces()
	if pieces == nil {
		pieces = []shape.Piece{{Shape: *polygon, Axes: vec.Identity()}}
	}
	return xslices.Map(pieces, func(piece shape.Piece) scene.Face {
		face := scene.Face{Normal: scene.Vector{Z: 1}}
		for i, corner := range polygon.Corners() {
			if distance, _ := piece.Surface(corner); math.Abs(distance) <= slack {
				face.Corners = append(face.Corners, i)
			}
		}
		return face
	})
}
