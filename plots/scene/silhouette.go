package scene

import (
	"math"

	"github.com/simsh/simsh/plots/internal/geom"
)

// silhouette is a convex outline, grown by a radius.
type silhouette struct {
	geom.Rect
	corners []geom.Point
	radius  float64
}

func (r *renderer) silhouetteOf(q item) silhouette {
	points, radius := q.path, r.area.Unit
	if q.body != nil {
		points = q.body.corners()
		radius = r.vectorToScreen(q.at, r.right.scale(q.body.Radius)).Len()
		if dot := r.layout.dotRadius(q.body) * r.area.Unit; r.screenRadius(q.body, q.at) < dot {
			radius = dot
		}
	}
	return r.silhouetteAround(points, radius)
}

// convexPieces cover a body, and not its hollows.
func (r *renderer) convexPieces(q item) (pieces []silhouette) {
	if q.body.Shape != Plate {
		return []silhouette{r.silhouetteOf(q)}
	}
	vertices := q.body.vertices(q.at)
	for _, f := range q.body.Geometry.Faces {
		pieces = append(pieces, r.silhouetteAround(f.pick(vertices), 0))
	}
	return pieces
}

func (r *renderer) silhouetteAround(points []Vector, radius float64) silhouette {
	s := silhouette{corners: r.allToScreen(points), radius: radius}
	if len(points) > 2 {
		s.corners = geom.ConvexHull(s.corners)
	}
	left, right := s.extent(geom.Pt(1, 0))
	top, bottom := s.extent(geom.Pt(0, 1))
	s.Rect = geom.LTRB(left, top, right, bottom)
	return s
}

func (s *silhouette) extent(along geom.Point) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, corner := range s.corners {
		low, high = min(low, corner.Dot(along)), max(high, corner.Dot(along))
	}
	return low - s.radius, high + s.radius
}

// reach is how far the outline lies from its middle in a direction.
func (s *silhouette) reach(out geom.Point) float64 {
	beyond := func(normal geom.Point) float64 {
		_, far := s.extent(normal)
		return (far - s.Center().Dot(normal)) / out.Dot(normal)
	}
	reach := beyond(out)
	for i, corner := range s.corners {
		edge := s.corners[(i+1)%len(s.corners)].Sub(corner)
		if normal := geom.Pt(edge.Y, -edge.X).Scale(1 / edge.Len()); out.Dot(normal) > flatness {
			reach = min(reach, beyond(normal))
		}
	}
	return reach
}

// meets must be close to exact, since pairs that only seem to overlap make false cycles.
func (s *silhouette) meets(t *silhouette) bool {
	const graze = 0.5 // pixels
	parted := func(along geom.Point) bool {
		along = along.Scale(1 / along.Len())
		sLow, sHigh := s.extent(along)
		tLow, tHigh := t.extent(along)
		return min(sHigh-tLow, tHigh-sLow) < graze
	}
	if !s.Overlaps(t.Rect) || parted(s.Center().Sub(t.Center())) {
		return false
	}
	for _, corners := range [2][]geom.Point{s.corners, t.corners} {
		for i, corner := range corners {
			if edge := corners[(i+1)%len(corners)].Sub(corner); edge != (geom.Point{}) && parted(geom.Pt(-edge.Y, edge.X)) {
				return false
			}
		}
	}
	return true
}
