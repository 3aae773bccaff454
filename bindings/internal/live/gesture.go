package live

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/plots/web"
)

// noBody is the ID that the page sends when nothing is under the pointer.
const noBody = -1

// drag is the body that the viewer has selected, and the one being dragged.
type drag struct {
	selected int // a body's ID
	body     *world.Body
	target   vec.Vec3
}

// paintable is a grid or a field.
type paintable interface {
	Paint(from, to vec.Vec3, radius int, value float64)
}

// gesture selects, drags, throws or paints. What the model refuses does nothing.
func (l *Loop) gesture(command web.Command) {
	l.interactive = l.interactive || command.Verb != web.Select
	switch b := l.body(command.ID); {
	case command.Verb == web.Paint:
		if cells, ok := l.model.(paintable); ok {
			cells.Paint(vecOf(command.At), vecOf(command.To), command.Radius, command.Value)
		}
	case command.Verb == web.Select:
		l.drag.selected = command.ID
	case b == nil:
		l.drag.body = nil
	case command.Verb == web.Drag:
		l.drag.body = b
		l.drag.target = clampToWorld(b, vecOf(command.At))
		if !l.moving() || b.Traits().Fixed {
			_ = b.SetPos(l.drag.target)
		}
	case command.Verb == web.Throw:
		l.drag.body = nil
		if !b.Traits().Fixed {
			_ = b.SetVel(vecOf(command.To).Scale(1 / l.rate()))
		}
	}
}

// body finds a body of the world in view, or returns nil.
func (l *Loop) body(id int) *world.Body {
	m, isWorld := l.model.(*world.World)
	if !isWorld || id == noBody {
		return nil
	}
	if i := slices.IndexFunc(m.Bodies(), func(b *world.Body) bool { return b.ID() == id }); i >= 0 {
		return m.Bodies()[i]
	}
	return nil
}

// pull moves the dragged body by its velocity, so that it still collides and its rods still hold. rate is Loop.rate.
func (d *drag) pull(rate float64) {
	const lag = 0.04 // seconds by which it follows the pointer
	if b := d.body; b != nil && b.Alive() && !b.Traits().Fixed {
		_ = b.SetVel(d.target.Sub(b.Pos()).Scale(1 / max(lag*rate, 2*b.World().Core().DT())))
	}
}

// clampToWorld keeps a position for a body within the walls and above the planes.
func clampToWorld(b *world.Body, at vec.Vec3) vec.Vec3 {
	m := b.World()
	for _, plane := range m.Planes() {
		n := plane.Def().Normal
		at = at.AddScaled(max(b.Support(n.Neg())-n.Dot(at.Sub(plane.Def().Point)), 0), n)
	}
	for axis := range m.Dims() {
		if low, high := m.Bounds().Min.At(axis), m.Bounds().Max.At(axis); low != high {
			along := vec.Vec3{}.With(axis, 1)
			at = at.With(axis, min(max(at.At(axis), low+b.Support(along.Neg())), high-b.Support(along)))
		}
	}
	return at
}

// describeBody is what the page lists for the selected body, which may be nil.
func describeBody(b *world.Body) *web.Selected {
	if b == nil {
		return nil
	}
	vector := func(v vec.Vec3) string {
		if b.World().Dims() == 2 {
			return fmt.Sprintf("(%.4g, %.4g)", v.X, v.Y)
		}
		return fmt.Sprintf("(%.4g, %.4g, %.4g)", v.X, v.Y, v.Z)
	}
	traits := b.Traits()
	facts := [][2]string{
		{"position", vector(b.Pos()) + " m"}, {"velocity", vector(b.Vel()) + " m/s"},
		{"speed", fmt.Sprintf("%.5g m/s", b.Vel().Len())}, {"mass", fmt.Sprintf("%.5g kg", traits.Mass)},
	}
	if b.Turns() {
		facts = append(facts, [2]string{"spin", fmt.Sprintf("%.5g rad/s", b.Spin().Len())})
	}
	if traits.Charge != 0 {
		facts = append(facts, [2]string{"charge", fmt.Sprintf("%.5g C", traits.Charge)})
	}
	if traits.Group != "" {
		facts = append(facts, [2]string{"group", traits.Group})
	}
	return &web.Selected{ID: b.ID(), Name: cmp.Or(traits.Name, b.String()), Facts: facts}
}
