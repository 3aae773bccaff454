package shape

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

func newSphere(radius float64, flat bool) (Shape, error) {
	if !positive(radius) {
		return Shape{}, fmt.Errorf("radius must be a finite number above 0, not %g", radius)
	}
	return Shape{kind: Sphere, flat: flat, box: geometry.RoundedBox{Radius: radius}}, nil
}

func newCapsule(radius, length float64, flat bool) (Shape, error) {
	if !positive(radius) || !positive(length) {
		return Shape{}, fmt.Errorf("a capsule needs a finite radius and length above 0, not %g and %g", radius, length)
	}
	return Shape{kind: Capsule, flat: flat, box: geometry.RoundedBox{Half: vec.XY(0, length/2), Radius: radius}}, nil
}

// capsuleInertia serves for a sphere too, which is a capsule of no length.
func capsuleInertia(s Shape, mass float64) vec.Vec3 {
	r, l := s.box.Radius, 2*s.box.Half.Y
	if s.flat {
		strip := 2 * l / (2*l + math.Pi*r) // the share of the mass between the two half discs
		along := strip*r*r/3 + (1-strip)*r*r/4
		across := strip*l*l/12 + (1-strip)*(r*r/4+l*l/4+4*l*r/(3*math.Pi))
		return vec.XYZ(across, along, across+along).Scale(mass)
	}
	tube := l / (l + 4*r/3) // the share between the two half spheres
	along := tube*r*r/2 + (1-tube)*2*r*r/5
	across := tube*(l*l/12+r*r/4) + (1-tube)*(2*r*r/5+l*l/4+3*l*r/8)
	return vec.XYZ(across, along, across).Scale(mass)
}

func sphereVertices(Shape) []vec.Vec3 { return []vec.Vec3{{}} }

func capsuleVertices(s Shape) []vec.Vec3 { return []vec.Vec3{s.box.Half, s.box.Half.Neg()} }
