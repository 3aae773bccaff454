package live

import (
	"math"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/plots/web"
)

// drag is the body that is being dragged, if any.
type drag struct {
	body   *world.Body
	target vec.Vec3
}

// paintable is a grid or a field.
type paintable interface {
	Paint(from, to vec.Vec3, radius int, value float64)
}

// click selects a body, and tells the script. On a grid the point is the middle of a cell.
func (l *Loop) click(v *view, command web.Command) error {
	at, b := vecOf(command.At), v.body(command.ID)
	if _, hasCells := v.model.(paintable); hasCells {
		at = vec.XY(math.Round(at.X), math.Round(at.Y))
	}
	l.selected = selection{v, b}
	l.interactive = l.interactive || l.reads().Clicks
	return l.notify([]*view{v}, ClickEvent, at, b)
}

// gesture drags, throws or paints. What the model refuses does nothing.
func (l *Loop) gesture(v *view, command web.Command) {
	l.interactive = true
	switch b := v.body(command.ID); {
	case command.Verb == web.Paint:
		if cells, ok := v.model.(paintable); ok {
			cells.Paint(vecOf(command.At), vecOf(command.To), command.Radius, command.Value)
		}
	case b == nil:
		v.drag.body = nil
	case command.Verb == web.Drag:
		v.drag = drag{b, clampToWorld(b, vecOf(command.At))}
		if !l.moving() || b.Traits().Fixed {
			_ = b.SetPos(v.drag.target)
		}
	case command.Verb == web.Throw:
		v.drag.body = nil
		if !b.Traits().Fixed {
			_ = b.SetVel(vecOf(command.To).Scale(1 / l.rate(v)))
		}
	}
}

// body finds a body of a world, or returns nil.
func (v *view) body(id int) *world.Body {
	m, isWorld := v.model.(*world.World)
	if !isWorld {
		return nil
	}
	return xslices.Find(m.Bodies(), func(b *world.Body) bool { return b.ID() == id })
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
