package shape

import (
	"fmt"

	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

func newBox(size vec.Vec3, flat bool) (Shape, error) {
	if !positive(size.X) || !positive(size.Y) || !flat && !positive(size.Z) {
		return Shape{}, fmt.Errorf("size must have three sides above 0, not %v; two will do in a world with dims = 2", size)
	}
	if flat {
		size.Z = 0
	}
	return Shape{kind: Box, flat: flat, box: geometry.RoundedBox{Half: size.Scale(0.5)}}, nil
}

func boxInertia(s Shape, mass float64) vec.Vec3 {
	size := s.box.Half.Scale(2)
	x, y, z := size.X*size.X, size.Y*size.Y, size.Z*size.Z
	return vec.XYZ(y+z, x+z, x+y).Scale(mass / 12)
}

func boxVertices(s Shape) (vertices []vec.Vec3) {
	for corner := range 8 {
		side := func(axis int) float64 { return s.box.Half.At(axis) * float64(corner>>axis&1*2-1) }
		vertices = append(vertices, vec.XYZ(side(0), side(1), side(2)))
	}
	return vertices
}
