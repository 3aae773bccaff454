package bindings

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// declareMotionFunction declares a driven body's `motion`. The result makes the engine's form of the function, which may be nil.
func declareMotionFunction(w *Workbench, class *declare.Class[*world.Body], rotationType declare.Type[vec.Rotation],
) (*declare.Setting[*glua.LFunction], func(*world.World, *glua.LFunction) *world.Motion) {
	convert := func(m *world.World, fn *glua.LFunction) *world.Motion {
		if fn == nil {
			return nil
		}
		return &world.Motion{Source: fn, At: func(t float64) (pos vec.Vec3, rotation vec.Rotation, err error) {
			var first, second glua.LValue
			if err = w.runInModel(m, func(L *glua.LState) {
				L.Push(fn)
				L.Push(glua.LNumber(t))
				L.Call(1, 2)
				first, second = L.Get(-2), L.Get(-1)
				L.Pop(2)
			}); err != nil {
				return pos, rotation, err
			}
			pos, err = anyVec.Described("a vec, the body's position").Convert(w.registry, "what the motion function returns", first)
			if err == nil && second != glua.LNil {
				rotation, err = rotationType.Convert(w.registry, "the rotation that the motion function returns", second)
			}
			if err != nil {
				err = w.host.Blame(fn, missingReturn(first, err))
			}
			return pos, rotation, err
		}}
	}
	option := declare.Field(class, "motion", nilAs(declare.Callback("fun(t: number): Vec, (Rotation|number|table)?"), nil),
		"Makes it a driven body: `motion(t)` gives its position, and may give its rotation. It follows that path whatever pushes back, "+
			"and the ledger has its work. Setting it to nil lets the body go.",
		func(b *world.Body) *glua.LFunction {
			if motion := b.Traits().Motion; motion != nil {
				fn, _ := motion.Source.(*glua.LFunction)
				return fn
			}
			return nil
		},
		func(b *world.Body, fn *glua.LFunction) error {
			traits := b.Traits()
			traits.Motion = convert(b.World(), fn)
			return b.SetTraits(traits)
		}).DefaultText("none")
	return option, convert
}
