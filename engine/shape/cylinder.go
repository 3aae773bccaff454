package shape

import (
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

// A cylinder's bounds are (radius, length/2, radius).
func newCylinder(radius, length float64, flat bool) (Shape, error) {
	switch {
	case flat:
		return Shape{}, errors.New("a cylinder needs dims = 3; in a flat world use radius for one that rolls, which has a cylinder's inertia, " +
			"or size for one that stands")
	case !positive(radius) || !positive(length):
		return Shape{}, fmt.Errorf("a cylinder needs a finite radius and length above 0, not %g and %g", radius, length)
	}
	return Shape{kind: Cylinder, box: geometry.RoundedBox{Half: vec.XYZ(radius, length/2, radius)}}, nil
}

func cylinderInertia(s Shape, mass float64) vec.Vec3 {
	r, l := s.box.Half.X, 2*s.box.Half.Y
	across := r*r/4 + l*l/12
	return vec.XYZ(across, r*r/2, across).Scale(mass)
}

func cylinderVertices(s Shape) (vertices []vec.Vec3) {
	const sides = 32
	for i := range sides {
		rim := vec.Polar(s.box.Half.X/vec.Polar(1, math.Pi/sides).X, math.Pi*float64(2*i+1)/sides)
		vertices = append(vertices, vec.XYZ(rim.X, s.box.Half.Y, rim.Y), vec.XYZ(rim.X, -s.box.Half.Y, rim.Y))
	}
	return vertices
}

func (s *Shape) cylinderSupport(direction vec.Vec3) float64 {
	return s.box.Half.X*direction.With(1, 0).Len() + s.box.Half.Y*math.Abs(direction.Y)
}

func (s *Shape) cylinderGap(point vec.Vec3) geometry.Gap {
	outward, up := point.With(1, 0).Unit(), vec.XY(0, math.Copysign(1, point.Y))
	if outward == (vec.Vec3{}) {
		outward = vec.XY(1, 0)
	}
	beside, above := point.Dot(outward)-s.box.Half.X, math.Abs(point.Y)-s.box.Half.Y
	switch curved := (vec.Vec3{X: 1}); {
	case beside > 0 && above > 0:
		offset := outward.Scale(beside).AddScaled(above, up)
		return geometry.Gap{Width: offset.Len(), Normal: offset.Unit(), Curl: curved}
	case beside > above:
		return geometry.Gap{Width: beside, Normal: outward, Curl: curved}
	}
	return geometry.Gap{Width: above, Normal: up}
}
