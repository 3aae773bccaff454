package narrowphase

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
)

// A solid that is not convex meets others a piece at a time. Where its pieces join there are seams, which are not edges.

// piece is one of a solid's in its place. It is valid until the next call.
func (s *Solid) piece(index int) *Solid {
	room, p := s.scratch(), &s.Shape.Pieces()[index]
	room.piece.Place(&p.Shape, s.toWorld(p.Pos), new(s.Axes.Times(&p.Axes)))
	room.otherPieces = otherPieces{s, index}
	room.piece.Fixed, room.piece.Cover = s.Fixed, &room.otherPieces
	return &room.piece
}

// otherPieces is the Cover of one piece of a solid.
type otherPieces struct {
	whole *Solid
	index int
}

// Hides implements Cover.
func (o *otherPieces) Hides(point, normal vec.Vec3) bool {
	const reach = 0.04 // of the thickness
	s, pieces := o.whole, o.whole.Shape.Pieces()
	on, outward := s.Axes.Unapply(point.Sub(s.Pos)), s.Axes.Unapply(normal)
	own := pieces[o.index].Surface
	for i := range pieces {
		if i != o.index && Hides(pieces[i].Surface, own, on, outward, reach*s.Shape.Thickness()) {
			return true
		}
	}
	return s.Cover != nil && s.Cover.Hides(point, normal)
}

// clearance is at most the distance from a piece to another solid.
func (s *Solid) clearance(p *shape.Piece, other *Solid) float64 {
	return other.RoundedBox.Gap(other.Axes.Unapply(s.toWorld(p.Pos).Sub(other.Pos))).Width - p.BoundingRadius()
}

func piecesSeparation(a, b *Solid) float64 {
	least, pieces := math.Inf(1), a.Shape.Pieces()
	for i := range pieces {
		if a.clearance(&pieces[i], b) < least {
			least = min(least, Separation(a.piece(i), b))
		}
	}
	return least
}

func piecesManifold(a, b *Solid, margin float64, points []Point) []Point {
	pieces := a.Shape.Pieces()
	for i := range pieces {
		if first := len(points); a.clearance(&pieces[i], b) <= margin {
			points = a.adopt(i, Manifold(a.piece(i), b, margin, points), first)
		}
	}
	return points
}

func piecesOnPlane(a *Solid, origin, normal vec.Vec3, margin float64, points []Point) []Point {
	for i := range a.Shape.Pieces() {
		piece, first := a.piece(i), len(points)
		points = dropHidden(piece, nil, OnPlane(piece, origin, normal, margin, points), first)
		points = a.adopt(i, points, first)
	}
	return points
}

// adopt makes the last points, which are a piece's, the solid's own. It drops those that an earlier piece has.
func (s *Solid) adopt(index int, points []Point, first int) []Point {
	const same = 1e-9
	radius, size := s.Shape.Pieces()[index].Radius(), s.Shape.Thickness()
	kept := points[:first]
	for _, point := range points[first:] {
		if radius > 0 {
			point.setRound(0, Round{Radius: radius})
		}
		isRepeat := slices.ContainsFunc(kept[:first], func(p Point) bool {
			return p.OnA.Sub(point.OnA).Len() < same*size && p.Normal.Dot(point.Normal) > 1-same
		})
		if !isRepeat {
			kept = append(kept, point)
		}
	}
	return kept
}
