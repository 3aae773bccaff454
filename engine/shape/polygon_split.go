package shape

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/vec"
)

// convexPieces cuts a simple anticlockwise polygon along diagonals. Each cut starts at a reflex corner, and is
// the one that leaves the widest angles, since a thin piece would be easy to push through.
func convexPieces(corners []vec.Vec3) [][]vec.Vec3 {
	from, to, widest := 0, 0, 0.0
	for i := range corners {
		if before, after := neighbours(corners, i); turn(before, corners[i], after) >= 0 {
			continue
		}
		for j := range corners {
			if angle := min(narrowestAngle(corners, i, j), narrowestAngle(corners, j, i)); angle > widest && isClear(corners, i, j) {
				from, to, widest = min(i, j), max(i, j), angle
			}
		}
		break
	}
	if widest == 0 {
		return [][]vec.Vec3{corners}
	}
	slack := negligible * corners[to].Sub(corners[from]).Len()
	return append(convexPieces(withoutStraightCorners(slices.Clone(corners[from:to+1]), slack)),
		convexPieces(withoutStraightCorners(slices.Concat(corners[to:], corners[:from+1]), slack))...)
}

// narrowestAngle is the lesser of the two into which a diagonal splits corner i. It is 0 or less if the diagonal starts outside.
func narrowestAngle(corners []vec.Vec3, i, j int) float64 {
	if i == j {
		return 0
	}
	before, after := neighbours(corners, i)
	side := after.Sub(corners[i])
	angleTo := func(point vec.Vec3) float64 {
		offset := point.Sub(corners[i])
		return math.Mod(vec.XY(side.Dot(offset), side.Cross(offset).Z).Angle()+2*math.Pi, 2*math.Pi)
	}
	return min(angleTo(corners[j]), angleTo(before)-angleTo(corners[j]))
}

// isClear reports whether a diagonal meets no other corner and crosses no side.
func isClear(corners []vec.Vec3, i, j int) bool {
	a, b := corners[i], corners[j]
	for k, c := range corners {
		d := corners[(k+1)%len(corners)]
		crosses := c != a && c != b && d != a && d != b && turn(a, b, c)*turn(a, b, d) < 0 && turn(c, d, a)*turn(c, d, b) < 0
		if crosses || k != i && k != j && distanceToSide(c, a, b) <= negligible*b.Sub(a).Len() {
			return false
		}
	}
	return true
}
