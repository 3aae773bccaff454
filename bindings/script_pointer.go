package bindings

import (
	"fmt"

	"github.com/simsh/simsh/bindings/internal/live"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

func declarePointer(w *Workbench) {
	class := declare.NewClass[*live.Pointer](w.registry, "Pointer",
		"The mouse or a finger on the live page, as `sim.pointer`. It changes only between frames.").
		Print(func(p *live.Pointer) string { return fmt.Sprintf("Pointer at %v", p.Pos) }).Example(`
		local world = sim.world{ dims = 2 }
		world:body{ pos = vec(3, 1), trail = 2 }
		world:thrust{ force = 5, toward = sim.pointer }
		world:run(1)
		print(sim.pointer.active, sim.pointer.pos)`)
	declare.Field(class, "pos", vecType,
		"Where it is or last was, in the model's own coordinates; in 3D, as far away as the middle of the picture. "+
			"It is `vec(0, 0)` at first, and a script can set it.",
		func(*live.Pointer) vec.Vec3 { return w.live.ReadPointer().Pos }, func(p *live.Pointer, pos vec.Vec3) error { p.Pos = pos; return nil })
	for axis, name := range []string{"x", "y", "z"} {
		declare.Getter(class, name, declare.Number, "A component of `pos`.",
			func(*live.Pointer) float64 { return w.live.ReadPointer().Pos.At(axis) })
	}
	declare.Getter(class, "down", declare.Boolean, "Whether the button is held.",
		func(*live.Pointer) bool { return w.live.ReadPointer().Down })
	declare.Getter(class, "active", declare.Boolean, "Whether it is over the picture. With no page it never is.",
		func(*live.Pointer) bool { return w.live.ReadPointer().Active })
	w.namespace("sim").Constant("pointer", &w.live.Pointer, "The mouse or a finger on the live page: see `help(\"Pointer\")`.")
}

// pointerTarget lets a thrust aim at sim.pointer.
func (w *Workbench) pointerTarget() declare.Type[world.Target] {
	return declare.Map(declare.Instance[*live.Pointer]("Pointer"), func(p *live.Pointer) (world.Target, error) {
		return world.Target{Source: p, Moving: func(*world.World, float64) (vec.Vec3, error) { return w.live.ReadPointer().Pos, nil }}, nil
	})
}
