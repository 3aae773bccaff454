package live

import (
	"cmp"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/plots/web"
)

// roundOff is the fraction of a world's size below which a length is taken for round-off, and shown as 0.
const roundOff = 1e-14

// selection is the body that the viewer is inspecting, if any.
type selection struct {
	view *view
	body *world.Body
}

// describe is what the page lists for it, or nil.
func (s selection) describe() *web.Selected {
	b := s.body
	if b == nil || !b.Alive() || !s.view.shown {
		return nil
	}
	m := b.World()
	leastLength := roundOff * sizeOf(m)
	pos := withoutRoundOff(b.Pos(), leastLength)
	vel := withoutRoundOff(b.Vel(), leastLength/m.Core().DT()+roundOff*b.Vel().Len())
	vector := func(v vec.Vec3) string {
		if m.Dims() == 2 {
			return fmt.Sprintf("(%.4g, %.4g)", v.X, v.Y)
		}
		return fmt.Sprintf("(%.4g, %.4g, %.4g)", v.X, v.Y, v.Z)
	}
	traits := b.Traits()
	facts := [][2]string{
		{"position", vector(pos) + " m"}, {"velocity", vector(vel) + " m/s"},
		{"speed", fmt.Sprintf("%.5g m/s", vel.Len())}, {"mass", fmt.Sprintf("%.5g kg", traits.Mass)},
	}
	if b.Turns() {
		facts = append(facts, [2]string{"spin", fmt.Sprintf("%.5g rad/s", withoutRoundOff(b.Spin(), roundOff/m.Core().DT()).Len())})
	}
	if traits.Charge != 0 {
		facts = append(facts, [2]string{"charge", fmt.Sprintf("%.5g C", traits.Charge)})
	}
	if traits.Group != "" {
		facts = append(facts, [2]string{"group", traits.Group})
	}
	return &web.Selected{Model: s.view.id, ID: b.ID(), Name: cmp.Or(traits.Name, b.String()), Facts: facts}
}

// sizeOf is how far a world's bodies reach from the origin.
func sizeOf(m *world.World) (size float64) {
	for _, b := range m.Bodies() {
		size = max(size, b.Pos().Len()+b.Support(vec.XY(1, 0)))
	}
	return size
}

func withoutRoundOff(v vec.Vec3, least float64) vec.Vec3 {
	for axis := range 3 {
		if math.Abs(v.At(axis)) <= least {
			v = v.With(axis, 0)
		}
	}
	return v
}
