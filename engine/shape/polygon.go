package shape

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/vec"
)

// MostCorners is the most that a polygon or a hull has. A contact takes time in proportion to the product of two shapes' corners.
const MostCorners = 256

// negligible, as a share of a shape's extent, is a distance that only round-off would make.
const negligible = 1e-10

// Corners is those of a polygon, anticlockwise, or nil.
func (s *Shape) Corners() []vec.Vec3 {
	if s.detail == nil {
		return nil
	}
	return s.corners
}

func newPolygon(given []vec.Vec3, flat bool) (Shape, error) {
	if !flat {
		return Shape{}, errors.New("a polygon needs a world with dims = 2; in three dimensions use hull, or parts")
	}
	corners, err := simpleOutline(given)
	if err != nil {
		return Shape{}, err
	}
	var mass massProperties
	perimeter := 0.0
	for i, corner := range corners {
		next := corners[(i+1)%len(corners)]
		mass.addTriangle(corner.Sub(corners[0]), next.Sub(corners[0]))
		perimeter += next.Sub(corner).Len()
	}
	s := Shape{kind: Polygon, flat: true, detail: mass.finish(corners[0], true)}
	for _, corner := range corners {
		s.corners = append(s.corners, corner.Sub(s.centre))
	}
	pieces := convexPieces(s.corners)
	if len(pieces) == 1 {
		s.polytope = flatPolytope(s.corners)
		s.thickness = s.polytope.halfWidth()
	} else {
		s.thickness = mass.mass / perimeter // half the width of a long strip
		for _, piece := range pieces {
			s.pieces = append(s.pieces, polygonPiece(piece))
		}
	}
	s.bound()
	return s, nil
}

func polygonPiece(corners []vec.Vec3) Piece {
	piece := Piece{Shape: Shape{kind: Polygon, flat: true, detail: &detail{}}, Axes: vec.Identity()}
	for _, corner := range corners {
		piece.Pos = piece.Pos.AddScaled(1/float64(len(corners)), corner)
	}
	for _, corner := range corners {
		piece.corners = append(piece.corners, corner.Sub(piece.Pos))
	}
	piece.polytope = flatPolytope(piece.corners)
	piece.thickness = piece.polytope.halfWidth()
	piece.bound()
	return piece
}

// extentOf checks some points, and returns the diagonal of their bounds.
func extentOf(what string, points []vec.Vec3, least, most int) (float64, error) {
	if len(points) < least || len(points) > most {
		return 0, fmt.Errorf("a %s needs from %d to %d corners, not %d", what, least, most, len(points))
	}
	low, high := points[0], points[0]
	for i, point := range points {
		if !point.Finite() {
			return 0, fmt.Errorf("corner %d of the %s must be finite, not %v", i+1, what, point)
		}
		low, high = low.Min(point), high.Max(point)
	}
	return high.Sub(low).Len(), nil
}

// simpleOutline is the corners anticlockwise, without those that repeat or lie on a straight side.
func simpleOutline(given []vec.Vec3) ([]vec.Vec3, error) {
	extent, err := extentOf("polygon", given, 3, MostCorners)
	if err != nil {
		return nil, err
	}
	slack := negligible * extent
	var corners []vec.Vec3
	var numbers []int // as the user counts them
	for i, corner := range given {
		if math.Abs(corner.Z) > slack {
			return nil, fmt.Errorf("corner %d of the polygon is %v, but a polygon lies in the x-y plane", i+1, corner)
		}
		if corner.Sub(given[(i+1)%len(given)]).Len() > slack {
			corners, numbers = append(corners, corner.With(2, 0)), append(numbers, i+1)
		}
	}
	if !slices.ContainsFunc(corners, func(c vec.Vec3) bool { return math.Abs(turn(corners[0], corners[1], c)) > slack*extent }) {
		return nil, errors.New("the polygon has no area, since its corners lie on one line; move one off it, or use a wall for a line")
	}
	if i, j := firstCrossing(corners, slack); i != j {
		return nil, fmt.Errorf("the polygon crosses itself: its side from corner %d to %d meets that from %d to %d; list the corners in order round the outline",
			numbers[i], numbers[(i+1)%len(numbers)], numbers[j], numbers[(j+1)%len(numbers)])
	}
	corners = withoutStraightCorners(corners, slack)
	area := 0.0
	for i := range corners[2:] {
		area += turn(corners[0], corners[i+1], corners[i+2])
	}
	if area < 0 {
		slices.Reverse(corners)
	}
	return corners, nil
}

// turn is twice the area of a triangle, and is positive if its corners go anticlockwise.
func turn(a, b, c vec.Vec3) float64 { return b.Sub(a).Cross(c.Sub(a)).Z }

func distanceToSide(point, from, to vec.Vec3) float64 {
	along, offset := to.Sub(from), point.Sub(from)
	return offset.AddScaled(-min(max(offset.Dot(along)/along.Len2(), 0), 1), along).Len()
}

// firstCrossing gives two sides that cross or touch, or the same one twice if there are none.
func firstCrossing(corners []vec.Vec3, slack float64) (first, second int) {
	count := len(corners)
	for i := range count {
		a, b := corners[i], corners[(i+1)%count]
		for j := range count {
			c, d := corners[j], corners[(j+1)%count]
			touches := i != j && i != (j+1)%count && distanceToSide(a, c, d) <= slack
			least := slack * b.Sub(a).Len()
			straddles := min(turn(a, b, c), turn(a, b, d)) < -least && max(turn(a, b, c), turn(a, b, d)) > least
			if touches || straddles && turn(c, d, a)*turn(c, d, b) < 0 {
				return min(i, j), max(i, j)
			}
		}
	}
	return 0, 0
}

func withoutStraightCorners(corners []vec.Vec3, slack float64) []vec.Vec3 {
	for i := len(corners) - 1; i >= 0 && len(corners) > 3; i-- {
		if before, after := neighbours(corners, i); distanceToSide(corners[i], before, after) <= slack {
			corners = slices.Delete(corners, i, i+1)
		}
	}
	return corners
}

func neighbours(corners []vec.Vec3, i int) (before, after vec.Vec3) {
	return corners[(i+len(corners)-1)%len(corners)], corners[(i+1)%len(corners)]
}
