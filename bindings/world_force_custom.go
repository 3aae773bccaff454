package bindings

import (
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/natives"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// forceCaller is a script's function as a force or a torque.
type forceCaller struct {
	*Workbench
	world    *world.World
	kind     string
	fn       *glua.LFunction
	compiled *natives.Force
}

func (f *forceCaller) apply(batch *world.Batch) error {
	if done := f.compiled.Run(batch); done < len(batch.Bodies) {
		return f.interpret(batch, done)
	}
	return nil
}

func (f *forceCaller) interpret(batch *world.Batch, first int) (refusal error) {
	bodies := declare.ClassOf[*world.Body](f.registry)
	err := f.within(f.world, func(L *glua.LState) {
		t := glua.LValue(glua.LNumber(batch.Time))
		for i := first; i < len(batch.Bodies) && refusal == nil; i++ {
			b := batch.Bodies[i]
			batch.Focus(b)
			value := callOnce(L, f.fn, bodies.Wrap(b), t)
			force, ok := asVec(value)
			if !ok {
				result := anyVec.Described("a vec (return vec(0, 0) for no " + f.kind + ")")
				force, refusal = result.Convert(f.registry, fmt.Sprintf("what the %s function returns for %v", f.kind, b), value)
				refusal = missingReturn(value, refusal)
			}
			batch.Forces[i] = force
		}
	})
	if err == nil && refusal != nil {
		return f.host.Blame(f.fn, refusal)
	}
	return err
}

// callOnce gives a function's first result. It is for use inside Protect.
func callOnce(L *glua.LState, fn *glua.LFunction, first, second glua.LValue) glua.LValue {
	L.Push(fn)
	L.Push(first)
	L.Push(second)
	L.Call(2, 1)
	result := L.Get(-1)
	L.Pop(1)
	return result
}

// pairForce joins a script's function to a world.PairForce. interpret calls it for one pair.
func pairForce(w *Workbench, m *world.World, fn *glua.LFunction, interpret pairFunction) func([]world.Pair) error {
	compiled := w.compiler.PairForce(m.Core(), fn)
	return func(pairs []world.Pair) (err error) {
		for i := compiled(pairs); i < len(pairs) && err == nil; i++ {
			pairs[i].Focus()
			pairs[i].Size, err = interpret(pairs[i].Distance, pairs[i].A, pairs[i].B)
		}
		return err
	}
}

type pairFunction = func(distance float64, a, b *world.Body) (float64, error)
