package bindings

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots/web"
)

// pointer is the mouse or a finger on the page. It changes only between frames.
type pointer struct {
	pos          vec.Vec3
	down, active bool
	followed     bool // by the script
}

func (p *pointer) follow(command web.Command) {
	if p.active, p.down = command.Verb == web.Point, command.Down; p.active {
		p.pos = vecOf(command.At)
	}
}

func vecOf(v [3]float64) vec.Vec3 { return vec.XYZ(v[0], v[1], v[2]) }

// pointed is the pointer, for a script that follows it. Such a script is being played with, and is not hurried.
func (l *live) pointed() *pointer {
	l.attended, l.pointer.followed = true, true
	return &l.pointer
}

func declarePointer(w *Workbench) {
	class := declare.NewClass[*pointer](w.registry, "Pointer", "The mouse or a finger on the live page, as `sim.pointer`. It changes only between frames.").
		Print(func(p *pointer) string { return fmt.Sprintf("Pointer at %v", p.pos) }).Example(`
		local world = sim.world{ dims = 2 }
		world:body{ pos = vec(3, 1), trail = 2 }
		world:thrust{ force = 5, toward = sim.pointer }
		world:run(1)
		print(sim.pointer.active, sim.pointer.pos)`)
	declare.Field(class, "pos", vecType, "Where it is or last was, in the model's own coordinates; in 3D, as far away as the middle of the picture. "+
		"It is `vec(0, 0)` at first, and a script can set it.",
		func(*pointer) vec.Vec3 { return w.live.pointed().pos }, func(p *pointer, pos vec.Vec3) error { p.pos = pos; return nil })
	for axis, name := range []string{"x", "y", "z"} {
		declare.Getter(class, name, declare.Number, "A component of `pos`.", func(*pointer) float64 { return w.live.pointed().pos.At(axis) })
	}
	declare.Getter(class, "down", declare.Boolean, "Whether the button is held.", func(*pointer) bool { return w.live.pointed().down })
	declare.Getter(class, "active", declare.Boolean, "Whether it is over the picture. With no page it never is.",
		func(*pointer) bool { return w.live.pointed().active })
	w.namespace("sim").Constant("pointer", &w.live.pointer, "The mouse or a finger on the live page: see `help(\"Pointer\")`.")
}

// pointerTarget lets a thrust aim at sim.pointer.
func (w *Workbench) pointerTarget() declare.Type[world.Target] {
	return declare.Map(declare.Instance[*pointer]("Pointer"), func(p *pointer) (world.Target, error) {
		return world.Target{Source: p, Moving: func(*world.World, float64) (vec.Vec3, error) { return w.live.pointed().pos, nil }}, nil
	})
}

// hand is what the viewer has chosen and holds.
type hand struct {
	selected int // a body's ID, or −1
	holds    *world.Body
	at       vec.Vec3
}

func (l *live) body(id int) *world.Body {
	if l.subject == nil || id < 0 {
		return nil
	}
	if m, isWorld := l.subject.m.(*world.World); isWorld {
		if i := slices.IndexFunc(m.Bodies(), func(b *world.Body) bool { return b.ID() == id }); i >= 0 {
			return m.Bodies()[i]
		}
	}
	return nil
}

// handle carries out a gesture. One that the model refuses, such as painting past an edge, does nothing.
func (l *live) handle(command web.Command) {
	l.attended = l.attended || command.Verb != web.Select
	switch b := l.body(command.ID); {
	case command.Verb == web.Paint:
		if m, isLattice := l.subject.m.(lattice); isLattice {
			paint(m.cells(), command)
		}
	case command.Verb == web.Select:
		l.hand.selected = command.ID
	case b == nil:
		l.hand.holds = nil
	case command.Verb == web.Drag:
		l.hand.holds, l.hand.at = b, reachable(b, vecOf(command.At))
		if !l.moving() || b.Traits().Fixed {
			_ = b.SetPos(l.hand.at)
		}
	case command.Verb == web.Throw:
		if l.hand.holds = nil; !b.Traits().Fixed {
			_ = b.SetVel(vecOf(command.To).Scale(1 / l.rate()))
		}
	}
}

// steer moves the body in the hand by its velocity, so that it still collides and its rods still hold.
func (l *live) steer() {
	const lag = 0.04 // seconds by which it follows the pointer
	if b := l.hand.holds; b != nil && b.Alive() && !b.Traits().Fixed {
		_ = b.SetVel(l.hand.at.Sub(b.Pos()).Scale(1 / max(lag*l.rate(), 2*b.World().DT())))
	}
}

// reachable keeps a place within the walls and above the planes.
func reachable(b *world.Body, at vec.Vec3) vec.Vec3 {
	m, reach := b.World(), b.Support
	for _, plane := range m.Planes() {
		n := plane.Def().Normal
		at = at.AddScaled(max(reach(n)-n.Dot(at.Sub(plane.Def().Point)), 0), n)
	}
	for axis := range m.Dims() {
		if low, high := m.Bounds().Min.At(axis), m.Bounds().Max.At(axis); low != high {
			margin := reach(vec.Vec3{}.With(axis, 1))
			at = at.With(axis, min(max(at.At(axis), low+margin), high-margin))
		}
	}
	return at
}

func paint(cells *cellModel, stroke web.Command) {
	from, to, radius := vecOf(stroke.At), vecOf(stroke.To), stroke.Radius
	shape := cells.Shape()
	if shape.Height == 1 {
		from.Y, to.Y = 1, 1
	}
	dabs := math.Ceil(math.Hypot(to.X-from.X, to.Y-from.Y) / float64(max(radius, 1)))
	for dab := 0.0; dab <= dabs; dab++ {
		center := from.AddScaled(dab/max(dabs, 1), to.Sub(from))
		for dy := -radius; dy <= radius; dy++ {
			for dx := -radius; dx <= radius; dx++ {
				x, y := int(math.Round(center.X))+dx, int(math.Round(center.Y))+dy
				// A grid that wraps would take a cell beyond its edge, and paint the far side.
				outside := shape.Width > 0 && (x < 1 || x > shape.Width) || shape.Height > 0 && (y < 1 || y > shape.Height)
				if dx*dx+dy*dy <= radius*radius && !outside {
					_ = cells.Set(x, y, stroke.Value)
				}
			}
		}
	}
}

func (l *live) inspection() *web.Selected {
	b := l.body(l.hand.selected)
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
