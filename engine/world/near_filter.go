package world

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/internal/portable"
)

// Filter narrows what Near has found. The zero value keeps all.
type Filter struct {
	Group string
	// Cone, if not 0, is the full angle about the way that the body faces. Its edge and its tip are inside it.
	Cone float64
}

// Heading is that trait.
func (b *Body) Heading() vec.Vec3 { return b.traits.Heading }

// lookingDirection is the body's heading if it has one, and else its velocity.
func (b *Body) lookingDirection() vec.Vec3 {
	if heading := b.traits.Heading; heading != (vec.Vec3{}) {
		return b.world.inPlane(heading)
	}
	return b.Vel()
}

func checkHeading(w *World, heading vec.Vec3) error {
	if !heading.Finite() || heading != (vec.Vec3{}) && w.inPlane(heading) == (vec.Vec3{}) {
		return fmt.Errorf("heading must be a finite direction, in the x-y plane if dims is 2, not %v", heading)
	}
	return nil
}

// Apply drops, in place, those neighbours of a place that the filter does not keep.
func (f Filter) Apply(place Place, found []Neighbor) ([]Neighbor, error) {
	if f.Group != "" {
		found = slices.DeleteFunc(found, func(n Neighbor) bool { return n.Body.traits.Group != f.Group })
	}
	switch {
	case !(f.Cone >= 0 && f.Cone <= 2*math.Pi):
		return found, fmt.Errorf("cone is an angle in radians up to 2π, not %g", f.Cone)
	case f.Cone == 0 || f.Cone == 2*math.Pi:
		return found, nil
	case place.Body == nil:
		return found, errors.New("a cone needs a body as its centre, since a point faces no way")
	}
	facing := place.Body.lookingDirection().Unit()
	if facing == (vec.Vec3{}) {
		return found, fmt.Errorf("%v is at rest and has no heading, so its cone faces no way; give it one, as in heading = vec(1, 0)", place.Body)
	}
	// A neighbour at the angle θ is inside if sin(cone/2 − θ) ≥ 0, which unlike a test of cos θ is accurate for a narrow cone.
	const roundOff = 1e-14
	sin, cos := portable.Sin(f.Cone/2), portable.Cos(f.Cone/2)
	return slices.DeleteFunc(found, func(n Neighbor) bool {
		along, across := n.Offset.Dot(facing), n.Offset.Cross(facing).Len()
		return sin*along-cos*across < -roundOff*(math.Abs(along)+across) || along < 0 && cos > roundOff
	}), nil
}
