package surface

import (
	"math"

	"github.com/simsh/simsh/plots/internal/geom"
)

// Marker is the shape drawn at a point.
type Marker string

// The markers.
const (
	Circle       Marker = "circle"
	Square       Marker = "square"
	Triangle     Marker = "triangle"
	Diamond      Marker = "diamond"
	TriangleDown Marker = "triangle_down"
	Plus         Marker = "plus"
	Cross        Marker = "cross"
	Star         Marker = "star"
	Ring         Marker = "ring"
	// CrossHairs is a fine Plus, for scenes.
	CrossHairs Marker = "cross_hairs"
)

// Outline returns a marker's shape about the origin. The shapes are sized to look equally heavy.
func (m Marker) Outline(size float64) []geom.Point {
	star := func(corners int, start float64, radii ...float64) []geom.Point {
		shape := make([]geom.Point, corners)
		for i := range shape {
			sin, cos := math.Sincos(2 * math.Pi * (start + float64(i)/float64(corners)))
			shape[i] = geom.Pt(sin, -cos).Scale(size / 2 * radii[i%len(radii)])
		}
		return shape
	}
	round := 12 + 4*int(size/3)
	switch m {
	case Square:
		return star(4, 1./8, 1.25)
	case Diamond:
		return star(4, 0, 1.28)
	case Triangle:
		return star(3, 0, 1.38)
	case TriangleDown:
		return star(3, 0.5, 1.38)
	case Star:
		return star(10, 0, 1.5, 0.62)
	case Plus, Cross, CrossHairs:
		const arm = 0.62
		half := 0.14
		if m == CrossHairs {
			half = 0.03
		}
		along := geom.Pt(size, 0)
		if m == Cross {
			along = geom.Pt(size, size).Scale(math.Sqrt2 / 2)
		}
		var shape []geom.Point
		for range 4 {
			across := geom.Pt(-along.Y, along.X)
			tip, side := along.Scale(arm), across.Scale(half)
			shape = append(shape, tip.Sub(side), tip.Add(side), along.Scale(half).Add(side))
			along = across
		}
		return shape
	case Ring:
		// The inner circle runs the other way, which makes it a hole.
		shape := star(round, 0, 1.1)
		shape = append(shape, shape[0])
		for i := round; i >= 0; i-- {
			shape = append(shape, shape[i].Scale(0.66))
		}
		return shape
	}
	return star(round, 0, 1)
}
